import pytest

from function.values.errors import BadSyntaxError
from function.values.globs import compile_glob


@pytest.mark.parametrize(
    ("glob", "matching", "other"),
    [
        ("Bucket", ["Bucket"], ["bucket", "BucketPolicy", "MyBucket", "Bucket\n"]),
        ("*", ["", "a/b.c", "a\nb"], []),
        ("*.aws*.upbound.io/*", ["s3.aws.upbound.io/v1", "s3.aws.m.upbound.io/v1"], ["s3.aws.upboundXio/v1"]),
        ("a?", ["ab", "a/"], ["a", "abc"]),
        ("[a-c][!0-9]", ["ax"], ["dx", "a1"]),
        ("[*]+(a)", ["*+(a)"], ["x+(a)", "*a"]),
        ("*a" * 100 + "b", ["a" * 100 + "b"], ["a" * 300]),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_a_glob_matches_whole_strings(glob, matching, other):
    assert list(filter(compile_glob(glob), matching + other)) == matching


@pytest.mark.parametrize(
    ("glob", "problem"),
    [
        ("", "is empty"),
        ("a" * 257, "too long"),
        ("[^a]", "negated with"),
        ("[z-a]", "backwards"),
        *((glob, "bracket") for glob in ("[a", "a]", "[]", "[!]", "[[a]]")),
        *((glob, "are special") for glob in ("{a,b}", "a|b", r"a\.b", "^a$")),
    ],
)
def test_what_would_match_nothing_is_refused(glob, problem):
    with pytest.raises(BadSyntaxError, match=problem):
        compile_glob(glob)
