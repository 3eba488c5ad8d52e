import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadSyntaxError
from function.values.fieldpath import format_path, parse_path


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("", ()),
        ("a.b[0].c", ("a", "b", 0, "c")),
        ("a.0", ("a", "0")),
        ("a[007]", ("a", 7)),
        ("a[-1]", ("a", "-1")),
        ("a[4294967296]", ("a", "4294967296")),
        ("a[b.c/d]", ("a", "b.c/d")),
        ("a['0'][\"b\"]", ("a", "0", "b")),
        ("a[*]b", ("a", "*", "b")),
    ],
)
def test_parsing(text, segments):
    assert parse_path(text).segments == segments


@pytest.mark.parametrize(("text", "at"), [(".a", 1), ("a.", 2), ("a..b", 2), ("a.[0]", 2), ("a[", 2), ("a]", 2)])
def test_a_mistake_is_pointed_at(text, at):
    with pytest.raises(BadSyntaxError, match=f"at character {at}"):
        parse_path(text)


@pytest.mark.parametrize("text", ["a" * 5000, "a" + ".a" * 300], ids=["long", "deep"])
def test_limits(text):
    with pytest.raises(BadSyntaxError, match="the limit is"):
        parse_path(text)


@given(st.lists(st.integers(0, 2000) | st.text("ab0./-* é", max_size=4), max_size=5))
def test_a_formatted_path_parses_back(segments):
    assert parse_path(format_path(segments)).segments == tuple(segments)


@given(st.text("a0.[]*", max_size=8))
def test_any_text_is_refused_by_name_or_has_a_stable_form(text):
    try:
        path = parse_path(text)
    except BadSyntaxError as error:
        assert text in str(error)
    else:
        assert parse_path(str(path)).key == path.key
