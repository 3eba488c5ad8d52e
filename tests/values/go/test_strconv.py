"""Numbers and booleans, against what Go's strconv gives."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadValueError
from function.values.go.strconv import (
    INT64_MAX,
    INT64_MIN,
    format_float,
    format_general,
    parse_bool,
    parse_float,
    parse_int,
    to_int64,
    wrap_int64,
)

INTS = [("+7", 7), ("-007", -7), ("9223372036854775807", INT64_MAX), ("-9223372036854775808", INT64_MIN)]
NOT_INTS = ["", "-", " 1", "1\n", "1_0", "1.0", "0x1", "\u0663", "9223372036854775808"]
FLOATS = [
    ("1.", 1.0),
    ("-.5E1", -5.0),
    ("1_000", 1000.0),
    ("0x1.8p1", 3.0),
    ("-Infinity", -math.inf),
    ("nan", math.nan),
    ("1e-99999999999", 0.0),
]
NOT_FLOATS = ["", ".", " 1", "1e", "1__0", "1_.0", "0x1", "+nan", "infinit", "1e309", "0x1p1024", "\u0663"]


@pytest.mark.parametrize(("text", "expected"), INTS)
def test_parse_int(text, expected):
    assert parse_int(text) == expected


@pytest.mark.parametrize(("text", "expected"), FLOATS)
def test_parse_float(text, expected):
    assert repr(parse_float(text)) == repr(expected)


def test_parse_bool():
    assert all(parse_bool(text) is True for text in ("1", "t", "T", "true", "True", "TRUE"))
    assert all(parse_bool(text) is False for text in ("0", "f", "F", "false", "False", "FALSE"))


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        *((parse_int, text) for text in NOT_INTS),
        *((parse_float, text) for text in NOT_FLOATS),
        *((parse_bool, text) for text in ("", "yes", "tRUE")),
    ],
)
def test_what_go_refuses_is_refused(parse, text):
    with pytest.raises(BadValueError):
        parse(text)


def test_long_runs_of_digits():
    assert parse_int("0" * 100_000 + "1") == 1
    assert parse_float("0." + "3" * 100_000) == 1 / 3
    with pytest.raises(BadValueError, match="64-bit"):
        parse_int("1" * 100_000)


@pytest.mark.parametrize(
    ("number", "expected"),
    [(80.0, "80"), (-0.0, "-0"), (1e23, "1" + "0" * 23), (1.5e-7, "0.00000015"), (-math.inf, "-Inf")],
)
def test_format_float(number, expected):
    assert format_float(number) == expected


@pytest.mark.parametrize(
    ("number", "expected"), [(1.9, 1), (-1.9, -1), (2.0**63, INT64_MIN), (math.inf, INT64_MIN), (math.nan, INT64_MIN)]
)
def test_to_int64(number, expected):
    assert to_int64(number) == expected


@given(st.floats(allow_nan=False))
def test_a_float_survives_a_round_trip(number):
    assert parse_float(format_float(number)) == number
    assert parse_float(format_general(number)) == number


@given(st.integers(INT64_MIN, INT64_MAX), st.integers(-3, 3))
def test_wrap_int64_drops_the_overflow(number, laps):
    assert wrap_int64(number + laps * 2**64) == number
