"""Every transform, and where the two headers differ."""

import hashlib

import pytest

from tests.compose.harness import GO, OURS, both_headers, convert, string, through, transform

PATTERNS = [{"type": "literal", "literal": "a", "result": 1}, {"type": "regexp", "regexp": "^a", "result": [2]}]


@both_headers
@pytest.mark.parametrize(
    ("value", "step", "expected"),
    [
        ("a", transform("map", a={"b": 1}), {"b": 1}),
        ("a", transform("match", patterns=PATTERNS), 1),
        ("ab", transform("match", patterns=PATTERNS), [2]),
        ("z", transform("match", patterns=PATTERNS), None),
        ("z", transform("match", patterns=PATTERNS, fallbackValue="other"), "other"),
        ("z", transform("match", patterns=PATTERNS, fallbackTo="Input"), "z"),
        (1.5, transform("math", type="Multiply", multiply=3), 4.5),
        (1, transform("math", type="ClampMin", clampMin=3), 3),
        (4, transform("math", type="ClampMin", clampMin=3), 4),
        (9, transform("math", type="ClampMax", clampMax=3), 3),
        ("a", string("Format", fmt="%s-data"), "a-data"),
        ("aé", string("Convert", convert="ToUpper"), "AÉ"),
        ("AÉ", string("Convert", convert="ToLower"), "aé"),
        ("hi", string("Convert", convert="ToBase64"), "aGk="),
        ("aGk=", string("Convert", convert="FromBase64"), "hi"),
        ({"b": 1, "a": "<"}, string("Convert", convert="ToJson"), '{"a":"\\u003c","b":1}'),
        ("a", string("Convert", convert="ToSha1"), hashlib.sha1(b"a").hexdigest()),
        ([1], string("Convert", convert="ToSha256"), hashlib.sha256(b"[1]").hexdigest()),
        ("a", string("Convert", convert="ToSha512"), hashlib.sha512(b"a").hexdigest()),
        ("a", string("Convert", convert="ToAdler32"), "6422626"),
        ("aaba", string("TrimPrefix", trim="a"), "aba"),
        ("abaa", string("TrimSuffix", trim="a"), "aba"),
        ("id-42", string("Regexp", regexp={"match": r"-(\d+)"}), "-42"),
        ("id-42", string("Regexp", regexp={"match": r"-(\d+)", "group": 1}), "42"),
        (["a", 1, True], string("Join", join={"separator": ","}), "a,1,true"),
        ("a.b.c", string("Replace", replace={"search": ".", "replace": ""}), "abc"),
        (80, convert("string"), "80"),
        ("80", convert("int"), 80),
        (5.9, convert("int64"), 5),
        ("1.5", convert("float64"), 1.5),
        ("true", convert("bool"), True),
        (2, convert("bool"), False),
        ("1Ki", convert("float64", "quantity"), 1024),
        ('{"a":1}', convert("object", "json"), {"a": 1}),
        ("[1]", convert("array", "json"), [1]),
        # function-patch-and-transform refuses these for want of a type.
        ("a", transform("string", fmt="<%s>"), "<a>"),
        (2, transform("math", multiply=3), 6),
        ("a", transform("match", patterns=[{"literal": "a", "result": 1}]), 1),
    ],
)
def test_transform(header, value, step, expected):
    result = through(value, step, header=header).spec["out"]
    assert (result, type(result)) == (expected, type(expected))


def test_transforms_run_in_order_and_pass_on_ints():
    steps = convert("float64", "quantity"), convert("int"), transform("math", multiply=2), string("Format", fmt="%dB")
    assert through("1Ki", *steps).spec == {"out": "2048B"}


@both_headers
@pytest.mark.parametrize(
    ("value", "step", "said"),
    [
        ("z", transform("map", a=1), '"z" is not in the map, which has "a"'),
        ([1], transform("map", a=1), "[1.0] is a list"),
        ("2", transform("math", multiply=2), '"2" is a string, not a number'),
        ("a", string("Regexp", regexp={"match": "b"}), '"a" does not match'),
        ("a", string("Regexp", regexp={"match": "a", "group": -1}), "no group -1"),
        ("a", string("Join", join={"separator": ","}), '"a" is not a list'),
        ("!", string("Convert", convert="FromBase64"), '"!"'),
        ("x", convert("int"), '"x"'),
        ("[]", convert("object", "json"), "is the JSON of a list"),
        ("NaN", convert("float64"), "not a number that JSON can hold"),
    ],
)
def test_a_value_that_does_not_fit_is_fatal(header, value, step, said):
    assert said in through(value, step, header=header).fatal


def test_an_operand_past_53_bits_is_read_from_its_shortest_digits():
    clamp = transform("math", type="ClampMin", clampMin=1234567890123456789)
    assert through(0, clamp, convert("string")).spec == {"out": "1234567890123456800"}


def test_a_string_that_keeps_doubling_meets_the_limit():
    assert "the limit is 4 MiB" in through("a", *[string("Format", fmt="%[1]s%[1]s")] * 40).fatal


FATAL = object()


@pytest.mark.parametrize(
    ("value", "step", "as_go", "corrected"),
    [
        (80, string("Format", fmt="%d"), "%!d(float64=80)", "80"),
        (80, string("Format", fmt="%s"), "%!s(float64=80)", "80"),
        (1000000, string("Format", fmt="%v"), "1e+06", "1000000"),
        (80, string("Format", fmt="%.0f"), "80", "80"),
        ("a", string("Format", fmt="%s%s"), "a%!s(MISSING)", FATAL),
        ("a", string("Format", fmt="%d"), "%!d(string=a)", FATAL),
        (["a", "b"], string("Join", join={"separator": ", "}), "a, b,", "a, b"),
        (5.9, transform("math", type="ClampMax", clampMax=5), 5.9, 5),
        (3, transform("math", type="Multiply", multiply=0.5), FATAL, 1.5),
        (80, transform("map", **{"80": "http"}), FATAL, "http"),
        (True, transform("match", patterns=[{"literal": "true", "result": "on"}]), FATAL, "on"),
    ],
)
def test_the_header_chooses_whether_a_fault_is_kept(value, step, as_go, corrected):
    outcomes = [through(value, step, header=header) for header in (GO, "any.org/v1", OURS)]
    assert [FATAL if out.fatal else out.spec["out"] for out in outcomes] == [as_go, as_go, corrected]
