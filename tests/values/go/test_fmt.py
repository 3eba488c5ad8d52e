"""Formats. Every expected string for go_format and text is what Go's fmt prints."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadSyntaxError, BadValueError, LimitError
from function.values.go.fmt import compile_sprintf, plain_text, text
from function.values.limits import NESTING, STRING_BYTES

values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-(2**63), 2**63 - 1) | st.text("aé\n\udcff"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=5,
)
formats = st.lists(st.sampled_from([*"%%%%#0+- .*[]3svdfxqcUTw", "[1]", "[2]"]), max_size=6).map("".join)

TEXTS = [
    ("a", "a"),
    (80.0, "80"),
    (999999.0, "999999"),
    (1e6, "1e+06"),
    (1234567.5, "1.2345675e+06"),
    (0.0001, "0.0001"),
    (0.00001, "1e-05"),
    (-0.0, "-0"),
    (math.inf, "+Inf"),
    (math.nan, "NaN"),
    (1000000, "1000000"),
    (True, "true"),
    (None, "<nil>"),
    ({"b": [1e6, None, "x"], "a": {}}, "map[a:map[] b:[1e+06 <nil> x]]"),
]

SPRINTF = [
    ("%s-%v 100%%", ["a", "b"], "a-b 100%"),
    ("%[2]s%[1]s", ["a", "b", "c"], "ba"),
    ("%s%s", ["\udcc3", "\udca9"], "é"),
    ("%5s|%-5s|%05s|%.1s", ["é", "é", "é", "éa"], "    é|é    |0000é|é"),
    ("%q %+q %#q %#q", ['é"\n\udcff', "é😀", "a\\", "a`"], '"é\\"\\n\\xff" "\\u00e9\\U0001f600" `a\\` "a`"'),
    ("%q", ["\U0001fae8\u2ffc"], '"\U0001fae8\\u2ffc"'),
    ("%x % #X %.1x", ["é", "ab", "é"], "c3a9 0X61 0X62 c3"),
    ("%05d|%+d|% d|%-4d|%6.3d|%.0d", [-42, 1, 1, 1, 7, 0], "-0042|+1| 1|1   |   007|"),
    ("%b %#o %O %#x %#06X", [5, 8, 8, -255, 255], "101 010 0o10 -0xff 0X0000FF"),
    ("%c %q %#U %c", [233, 39, 233, -1], "é '\\'' U+00E9 'é' \ufffd"),
    (
        "%f %.0f %08.2f %E %g %.3g",
        [1.5, 2.5, -1.5, 1.5, 1e6, 1234.0],
        "1.500000 2 -0001.50 1.500000E+00 1e+06 1.23e+03",
    ),
    ("%#g %#.0f %b %x %.0x", [1.0, 1.0, 1.0, 1.5, 1.5], "1.00000 1. 4503599627370496p-52 0x1.8p+00 0x1p+01"),
    ("%06f|%+f|% f", [-math.inf, math.nan, math.inf], "  -Inf|+NaN| Inf"),
    ("%t %T %T %T %T", [True, 1.0, 1, [], None], "true float64 int64 []interface {} <nil>"),
    ("%#v", [{"a": [1.0, None]}], 'map[string]interface {}{"a":[]interface {}{1, interface {}(nil)}}'),
    ("%3v", [["a", None]], "[  a <nil>]"),
    ("%*d|%*d|%.*f", [3, 1, -3, 1, 1, 1.25], "  1|1  |1.2"),
    ("%d %s %s", [80.0, True, None], "%!d(float64=80) %!s(bool=true) %!s(<nil>)"),
    ("%03d", [7.0], "%!d(float64=007)"),
    ("%d", [{"a": 1}], "map[%!d(string=a):1]"),
    ("%w", [["a"]], "%!w([]interface {}=[a])"),
    ("%s %s", ["a"], "a %!s(MISSING)"),
    ("x", ["a", None, 1.0], "x%!(EXTRA string=a, <nil>, float64=1)"),
    ("%[2]s %[0]s %[x]s %[1]2s", ["a"], "%!s(BADINDEX) %!s(BADINDEX) %!s(BADINDEX) %!s(BADINDEX)"),
    ("%s%", ["a"], "a%!(NOVERB)"),
    ("%99999999999d tail", [], "%!(NOVERB)"),
    ("%*s %.*s", [3.0, "a", -1, "b"], "%!(BADWIDTH)a %!(BADPREC)b"),
]


def go_format(fmt):
    return lambda values: compile_sprintf(fmt, len(values), strict=False)(values)


def strict_format(fmt, count):
    return compile_sprintf(fmt, count, strict=True)


@pytest.mark.parametrize(("value", "expected"), TEXTS)
def test_text_is_percent_v(value, expected):
    assert text(value) == expected


@pytest.mark.parametrize(("fmt", "arguments", "expected"), SPRINTF)
def test_go_format_is_sprintf(fmt, arguments, expected):
    assert go_format(fmt)(arguments) == expected


def test_one_format_serves_any_number_of_values():
    fmt = go_format("%s")
    assert [fmt([]), fmt(["a"]), fmt(["a", "b"])] == ["%!s(MISSING)", "a", "a%!(EXTRA string=b)"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1e6, "1000000"),
        (1000000.5, "1000000.5"),
        (1e-7, "0.0000001"),
        (1e23, "1" + "0" * 23),
        (-0.0, "0"),
        (False, "false"),
        ({"a": [1e6, 1000000.5, None]}, "map[a:[1000000 1000000.5 <nil>]]"),
    ],
)
def test_plain_text_has_no_exponent(value, expected):
    assert plain_text(value) == expected


@pytest.mark.parametrize(
    ("fmt", "value", "expected"),
    [
        ("%d", 80.0, "80"),
        ("%s", 80.0, "80"),
        ("%v", 1e6, "1000000"),
        ("%x", 255.0, "ff"),
        ("%03d", 7.0, "007"),
        ("%.0f", 80.0, "80"),
        ("%.1f", 80, "80.0"),
        ("%e", 1, "1.000000e+00"),
        ("%q", 80, '"80"'),
        ("%s", True, "true"),
        ("%5s", 1.5, "  1.5"),
        ("%06v", -1.5, "-001.5"),
        ("%v", None, "<nil>"),
        ("%d", [1.0, 2.0], "[1 2]"),
    ],
)
def test_strict_format_gives_a_number_the_type_that_its_verb_wants(fmt, value, expected):
    assert strict_format(fmt, 1)([value]) == expected


def test_strict_format_takes_a_width_from_a_whole_float():
    assert strict_format("%*s", 2)([3.0, "a"]) == "  a"
    with pytest.raises(BadValueError, match=r"does not fit a \*"):
        strict_format("%*s", 2)([1.5, "a"])


@pytest.mark.parametrize(
    ("fmt", "value"),
    [("%d", "abc"), ("%d", 1.5), ("%d", True), ("%f", True), ("%f", "1"), ("%s", None), ("%T", None), ("%d", ["a"])],
)
def test_strict_format_refuses_a_value_that_does_not_fit(fmt, value):
    with pytest.raises(BadValueError, match=f"does not fit the format's {fmt}"):
        strict_format(fmt, 1)([value])


@pytest.mark.parametrize(
    ("fmt", "count", "advice"),
    [
        ("%s-%s", 1, "no value left for %s"),
        ("%s", 2, "given 2 values but uses 1"),
        ("%z", 1, "unknown verb %z"),
        ("%p", 1, "unknown verb %p"),
        ("%[3]s", 2, "from 1 to 2"),
        ("%s 100%", 1, "write %%"),
        ("%s%*d", 1, r"for a \*"),
    ],
)
def test_strict_format_refuses_a_format_that_cannot_fit(fmt, count, advice):
    with pytest.raises(BadSyntaxError, match=advice):
        strict_format(fmt, count)


@pytest.mark.parametrize(
    ("fmt", "value"),
    [
        ("%1000000d", [1] * 1000),
        ("%9999999s", "a"),
        ("%.9999999f", 1.0),
        ("%09999999d", 1),
        ("%[1]s" * 1000, "a" * 10_000),
        ("%s", "é" * (STRING_BYTES // 2 + 1)),
        ("%x", "a" * (STRING_BYTES // 2 + 1)),
        ("%q", "\0" * (STRING_BYTES // 2)),
    ],
    ids=["each item", "width", "precision", "zeros", "repeats", "bytes", "hex", "escapes"],
)
def test_a_result_past_the_size_limit_is_refused(fmt, value):
    for formatter in (go_format(fmt), strict_format(fmt, 1)):
        with pytest.raises(LimitError):
            formatter([value])


def test_a_result_of_exactly_the_size_limit_is_built():
    assert len(go_format("%s!")(["a" * (STRING_BYTES - 1)])) == STRING_BYTES


def test_nesting_is_limited():
    value = []
    for _ in range(NESTING - 1):
        value = [value]
    assert text(value) == "[" * NESTING + "]" * NESTING
    with pytest.raises(LimitError):
        text([value])


@given(values)
def test_the_shortcuts_agree_with_the_formats(value):
    assert text(value) == go_format("%v")([value])
    assert plain_text(value) == strict_format("%v", 1)([value])


@given(formats, st.lists(values, max_size=2))
def test_go_takes_anything_and_strict_never_prints_a_fault(fmt, arguments):
    assert isinstance(go_format(fmt)(arguments), str)
    try:
        printed = strict_format(fmt, len(arguments))(arguments)
    except (BadSyntaxError, BadValueError):
        return
    assert "%!" not in printed


@given(st.text("#0+- ", max_size=3), st.sampled_from(["d", "8v", ".3d", "6x", "o", "b"]), st.integers(-(2**53), 2**53))
def test_strict_prints_a_whole_float_as_go_prints_an_integer(flags, rest, number):
    fmt = f"%{flags}{rest}"
    assert strict_format(fmt, 1)([float(number)]) == go_format(fmt)([number])
