"""The files that `make generate` writes."""

import pytest

from function.tools.input_schema.generate import GENERATED
from tests.paths import ROOT
from tests.picture import PICTURES


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_current(path):
    assert (ROOT / path).read_text(encoding="utf-8") == GENERATED[path](), "run `make generate`"


@pytest.mark.parametrize("path", PICTURES, ids=lambda path: path.name)
def test_a_picture_in_the_readme_is_current(path):
    assert path.read_text(encoding="utf-8") == PICTURES[path](), "run `make generate`"
