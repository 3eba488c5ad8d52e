"""The files that are made from the input's models."""

from pathlib import Path

import pytest

from function.tools.generate import GENERATED

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_current(path):
    assert (ROOT / path).read_text(encoding="utf-8") == GENERATED[path](), "run `make generate`"
