"""JSON, against what Go's encoding/json gives."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadValueError, LimitError
from function.values.go.json import dumps, loads, whole_as_int
from function.values.limits import MIB, NESTING

DUMPS = [
    ({"b": [1.0, 2, True, None], "a": {}}, '{"a":{},"b":[1,2,true,null]}'),
    ("<a&b>\u2028é\x7f", '"\\u003ca\\u0026b\\u003e\\u2028é\x7f"'),
    ('"\\\b\f\n\x01', r'"\"\\\b\f\n\u0001"'),
    ({"é": 1, "\udc80": "\ufffd"}, '{"\\ufffd":"\ufffd","é":1}'),
    ([1e20, 1e21, 1e-6, 1.5e-7, 1e-10, -0.0], "[100000000000000000000,1e+21,0.000001,1.5e-7,1e-10,-0]"),
]
LOADS = [
    (' {"a": 1, "a": [2, null]}\n', {"a": [2.0, None]}),
    ("1e-999", 0.0),
    (r'"\ud83d\ude00 \ud83d \udc80 \\ud800"', "😀 \ufffd \ufffd \\ud800"),
    ('"\udcff"', "\ufffd"),
]
NOT_JSON = ["", "NaN", "-Infinity", "1e999", "01", "1.", "[1,]", "{'a':1}", '"\t"', "1 2", "\ufeff1", r'"\x41"']


@pytest.mark.parametrize(("value", "expected"), DUMPS)
def test_dumps(value, expected):
    assert dumps(value) == expected


@pytest.mark.parametrize("number", [math.nan, math.inf, -math.inf])
def test_dumps_refuses_what_is_not_finite(number):
    with pytest.raises(BadValueError):
        dumps([number])


def test_dumps_counts_escapes_towards_the_size_limit():
    with pytest.raises(LimitError):
        dumps("\0" * MIB)


@pytest.mark.parametrize(("text", "expected"), LOADS)
def test_loads(text, expected):
    assert repr(loads(text)) == repr(expected)


@pytest.mark.parametrize("text", NOT_JSON)
def test_loads_is_as_strict_as_go(text):
    with pytest.raises(BadValueError, match="is not valid JSON"):
        loads(text)


def test_nesting_is_limited():
    deepest = "[" * NESTING + "]" * NESTING
    assert dumps(loads(deepest)) == deepest
    with pytest.raises(LimitError):
        loads(f"[{deepest}]")
    with pytest.raises(LimitError):
        dumps([loads(deepest)])


def test_brackets_in_strings_are_not_nesting():
    value = ["\\", '"' + "[" * 1000]
    assert loads(dumps(value)) == value


def test_whole_as_int():
    value = {"a": [1.0, 1.5, -0.0, 2.0**62, 2.0**63, True, "1"]}
    assert repr(whole_as_int(value)) == repr({"a": [1, 1.5, 0, 4611686018427388000, 2.0**63, True, "1"]})


@given(
    st.recursive(
        st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_a_value_survives_a_round_trip(value):
    assert loads(dumps(value)) == value


@given(st.text(st.sampled_from('a"\\/<&\n\x7f\x00é\u2028\udcc3\udca9\U0001f600'), max_size=6))
def test_a_short_string_is_written_as_it_is_within_a_long_one(text):
    padding = "x" * 300
    assert dumps(text + padding) == dumps(text)[:-1] + padding + '"'
