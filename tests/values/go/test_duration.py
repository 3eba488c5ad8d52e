import pytest

from function.values.errors import BadValueError
from function.values.go.duration import SECOND, parse_duration


@pytest.mark.parametrize(
    ("text", "nanoseconds"),
    [
        ("0", 0),
        ("-0", 0),
        ("+90s", 90 * SECOND),
        ("1h30m", 5400 * SECOND),
        ("-1m1ms", -60 * SECOND - 10**6),
        ("1.5s", 1_500_000_000),
        (".5s", 500_000_000),
        ("1.s", SECOND),
        ("1us1\u00b5s1\u03bcs", 3000),
        ("1.9ns", 1),
        ("9223372036.854775807s", 2**63 - 1),
    ],
)
def test_a_duration(text, nanoseconds):
    assert parse_duration(text) == nanoseconds


@pytest.mark.parametrize("text", ["", "5", "s", ".s", "1d", "1S", "1 s", "1s\n", "1m-1s", "1e3s", "\u0661s", "1s" * 51])
def test_what_is_no_duration(text):
    with pytest.raises(BadValueError):
        parse_duration(text)
