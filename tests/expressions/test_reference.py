"""The examples in docs/reference/functions.md."""

import json
import re

import pytest

from function.expressions.library import FUNCTIONS
from function.expressions.macros import MACROS
from tests.expressions.evaluating import evaluate
from tests.paths import ROOT

PAGE = (ROOT / "docs/reference/functions.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", PAGE, re.MULTILINE)


@pytest.mark.parametrize(("source", "shown"), EXAMPLES)
def test_an_example_gives_what_it_shows(source, shown):
    assert json.dumps(evaluate(source.replace(r"\|", "|"))) == json.dumps(json.loads(shown))


def test_every_function_is_named():
    names = {name for _, name in (*FUNCTIONS, *MACROS) if name[0].isalpha()}
    assert {name for name in names if not re.search(rf"\b{re.escape(name)}[(`]", PAGE)} == set()
