"""Regexps, against what Go's regexp gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadSyntaxError, LimitError
from function.values.go.regexp import Regexp
from function.values.go.strings import from_bytes
from function.values.limits import MIB

FINDS = [
    (r"iam::(\d+):(x)?", "arn:iam::42:y", ["iam::42:", "42", ""]),
    ("a$", "a\n", None),
    (r"\d", "\u0663", None),
    ("(?i)É(.)", "xé世", ["é世", "世"]),
    ("(?P<n>a)(?<n>b)", "ab", ["ab", "a", "b"]),
    ("a{,2}", "a{,2}", ["a{,2}"]),
    (r"\Q\C[", r"\C[", [r"\C["]),
    (r"[]\\C]+", r"]\C", [r"]\C"]),
    (r"\B", "aé1", None),
    (r"\B(b)\Q.", "ab.", ["b.", "b"]),
    ("é(.)(x)?", "\udcfeé\udcffz", ["é\udcff", "\udcff", ""]),
    (r"\x{fffd}", "a\udcff", ["\udcff"]),
    (r"\p{greek}\p{Uppercase_Letter}\pl", "λAb", ["λAb"]),
    (r"\p{ASCII}+[\P{ASCII}]", "abé", ["abé"]),
    (r"\pC\p{Cn}\p{Assigned}", "\u0378\u0378a", ["\u0378\u0378a"]),
    (r"[a\P{LC}]+", "ba1c", ["a1"]),
    (r"^[\pL\pN]{1,63}$", "é1", ["é1"]),
    ("(a+)+$", "a" * 50 + "b", None),
]
NOT_REGEXPS = [
    "(",
    r"\B)(",
    "a**",
    "(?=a)",
    r"(a)\1",
    r"\Z",
    r"\C",
    "(?P<é>a)",
    "a{1001}",
    "a{99999999999}",
    r"\p{Nope}",
    r"\p{L",
    r"[a-\p{ASCII}]",
    "\udcff",
]


@pytest.mark.parametrize(("pattern", "text", "expected"), FINDS)
def test_find(pattern, text, expected):
    regexp = Regexp(pattern)
    assert regexp.find(text) == expected
    assert regexp.matches(text) is (expected is not None)


@pytest.mark.parametrize("pattern", ["(a)(?:b)(c)", r"(a)\B(c)"])
def test_source_and_groups_are_as_written(pattern):
    regexp = Regexp(pattern)
    assert (regexp.source, regexp.groups) == (pattern, 2)


@pytest.mark.parametrize("pattern", NOT_REGEXPS)
def test_what_go_refuses_is_refused_without_logging(pattern, capfd):
    with pytest.raises(BadSyntaxError, match="does not parse"):
        Regexp(pattern)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "pattern", ["a" * 70_000, "(a)" * 256, r"\pL" * 257, r"\pL{1000}"], ids=["length", "groups", "classes", "program"]
)
def test_a_costly_pattern_is_refused(pattern):
    with pytest.raises(BadSyntaxError, match="the limit is"):
        Regexp(pattern)


def test_what_groups_capture_is_limited():
    with pytest.raises(LimitError):
        Regexp("^" + "(" * 40 + "a*" + ")" * 40 + "$").find("a" * MIB)


@given(st.binary().map(from_bytes))
def test_groups_keep_every_byte(text):
    assert Regexp("(?s)(.?)(.*)").find(text) == [text, text[:1], text[1:]]


@given(
    st.lists(st.sampled_from(["a", "ab", " ", "-", r"\.", r"\[", r"\\", ".", r"\b", "é"]), min_size=1, max_size=3),
    st.text("ab .-[\\é", max_size=12),
)
def test_a_literal_is_found_where_re2_finds_it(pieces, text):
    pattern, data = "".join(pieces), text.encode()
    assert list(Regexp(pattern).find_all(data)) == list(Regexp(f"(?:{pattern})").find_all(data))
