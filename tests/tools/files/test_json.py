"""Files that are nearly JSON."""

import pytest

from function.tools.files.documents import Source
from function.tools.report.problems import UnusableError
from function.tools.schemas.skimming import read_quickly


@pytest.mark.parametrize("word", ["NaN", "Infinity", "-Infinity"])
def test_the_quick_reader_takes_no_word_for_a_number(word):
    source = Source("api.json", f'{{"maximum": {word}}}')
    assert [each.value for each in read_quickly(source)] == [{"maximum": word}]


@pytest.mark.parametrize(("text", "line"), [('// exported\n{\n  "a": 1\n}', 1), ('{\n  // why\n  "a": 1\n}', 2)])
def test_a_comment_is_named_as_the_cause(text, line):
    with pytest.raises(UnusableError) as caught:
        Source("api.json", text).documents()
    assert caught.value.problems[0].message.endswith(f"JSON has no comments: remove the one on line {line}.")


def test_slashes_in_a_yaml_string_are_not_blamed():
    with pytest.raises(UnusableError) as caught:
        Source("a.yaml", "a: |\n  // code\nb: c: d").documents()
    assert "comments" not in caught.value.problems[0].message
