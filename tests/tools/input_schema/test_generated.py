"""The files that `make generate` writes."""

import pytest

from function.tools.input_schema.generate import GENERATED
from tests.paths import ROOT
from tests.picture import PICTURE, picture


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_current(path):
    assert (ROOT / path).read_text(encoding="utf-8") == GENERATED[path](), "run `make generate`"


def test_the_picture_in_the_readme_is_current():
    assert PICTURE.read_text(encoding="utf-8") == picture(), "run `make generate`"
