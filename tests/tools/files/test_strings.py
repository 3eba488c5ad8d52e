import json

import pytest
import yaml

from function.tools.files.documents import Source

TEXT = "a: \"é\" 'it'\t\\ 😀\n\n  b: {{ X }} " + "long words " * 12 + "\nc: Y\n"
WRITTEN = [
    *(
        yaml.dump({"k": TEXT.replace("\t", " ").replace(" \n", "\n")}, default_style=s, allow_unicode=True)
        for s in "|>'"
    ),
    yaml.dump({"k": TEXT}, default_style='"', width=30),
    json.dumps({"k": TEXT}, indent=2),
    json.dumps({"k": TEXT}, ensure_ascii=False),
    "k: |2- # a comment\n    one\n  X\n\n  Y",
    "k: one\n  two X\n\n  Y # comment\n",
    "k:\n  !!str &a\n  >\n  one X\n  Y\n",
    "j: &a |\n  one X\n  Y\nk: *a\n",
    "j: &a {k: 'X Y'}\n<<: *a\n",
    'k: "\\x20\\u00a0\\ a\\\\ X \\U0001F600\\N Y"',
]


def written_at(text, location):
    return text.splitlines()[location.line - 1][location.column - 1]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize("text", WRITTEN)
def test_a_character_is_found_in_every_style_of_string(text, line_break):
    text = text.replace("\n", line_break)
    string = Source("f", text).documents()[0].at("k")
    assert [written_at(text, string.location_at(string.value.index(each))) for each in "XY"] == ["X", "Y"]


def test_items_of_lists_and_later_documents_are_found():
    text = "a: b\n---\n- k: [one, 'a X']\n- |\n  a Y\n"
    document = Source("f", text).documents()[1]
    assert written_at(text, document.at(0, "k", 1).location_at(2)) == "X"
    assert written_at(text, document.at(1).location_at(2)) == "Y"


def test_the_end_is_the_last_character_and_what_has_none_is_its_key():
    document = Source("f", "a: |\n  one\n\nb: ''\nc: [1]\n").documents()[0]
    assert str(document.at("a").location_at(4)) == "f:2:5"
    for key in "bcd":
        assert document.at(key).location_at(0) == document.at(key).location
