"""Quantities. Each expected float is apimachinery's, to the last bit."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadValueError
from function.values.go.quantity import parse_quantity

QUANTITIES = [
    ("0", 0.0),
    ("-0", 0.0),
    ("+", 0.0),
    (".", 0.0),
    ("Ki", 0.0),
    ("1", 1.0),
    ("1.", 1.0),
    ("-.5", -0.5),
    ("500m", 0.5),
    ("300m", 0.3),
    ("1100m", 1.1),
    ("3n", 3.0000000000000004e-09),
    ("0.1n", 1e-09),
    ("7u", 7e-06),
    ("2k", 2000.0),
    ("1.5G", 1500000000.0),
    ("1E", 1e18),
    ("1e3", 1000.0),
    ("1E-3", 0.001),
    ("1e45", 1.0000000000000001e45),
    ("1e400", math.inf),
    ("1e4294967298", 100.0),
    ("2Gi", 2147483648.0),
    ("1.5Gi", 1610612736.0),
    ("0.3Ki", 307.20000000000005),
    ("123Ti", 135239930216448.02),
    ("7Pi", 7881299347898368.0),
    ("1Ei", 1.152921504606847e18),
    ("9Ei", 9.223372036854776e18),
    ("-9Ei", -9.223372036854776e18),
    ("1234567890123456789", 1.234567890123457e18),
    ("0.1234567891", 0.12345679000000001),
]
NOT_QUANTITIES = ["", " 1", "1 Gi", "1K", "1ki", "1GB", "1e", "1e1.5", "1.2.3", "--1", "Ei", "1e99999999999999999999"]


@pytest.mark.parametrize(("text", "expected"), QUANTITIES)
def test_parse_quantity(text, expected):
    assert repr(parse_quantity(text)) == repr(expected)


@pytest.mark.parametrize("text", NOT_QUANTITIES)
def test_what_kubernetes_refuses_is_refused(text):
    with pytest.raises(BadValueError, match="is not a Kubernetes quantity"):
        parse_quantity(text)


def test_huge_numbers_are_never_expanded():
    assert parse_quantity("1e-2000000000") == 1e-9
    assert parse_quantity("1.0000000000000000001e2000000000") == math.inf
    assert parse_quantity("9" * 100_000 + "Ki") == 2.0**63


@given(st.integers(0, 10**6), st.sampled_from([("m", 1e-3), ("", 1), ("G", 1e9), ("Ki", 2**10), ("Ti", 2**40)]))
def test_a_suffix_multiplies(number, unit):
    suffix, factor = unit
    assert parse_quantity(f"{number}{suffix}") == pytest.approx(number * factor, rel=1e-15)
