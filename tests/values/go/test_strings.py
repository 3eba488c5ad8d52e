"""Strings as bytes, against what Go gives."""

import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadValueError, LimitError
from function.values.go.strings import decode_base64, from_bytes, lower, to_bytes, upper, valid_utf8
from function.values.limits import STRING_BYTES

UPPER = [("a-b", "A-B"), ("straße é", "STRAßE É"), ("\u1f80\ufb01", "\u1f88\ufb01"), ("a\udcff", "A\ufffd")]
LOWER = [("A-B", "a-b"), ("\u0130", "i"), ("\u0394\u03a3", "\u03b4\u03c3"), ("A\udcff", "a\ufffd")]
BASE64 = [("", ""), ("Zm9v", "foo"), ("Zm\r\n8=\n", "fo"), ("QR==", "A"), ("/w==", "\udcff")]
NOT_BASE64 = ["Zm8", "Zm 8=", "Q===", "QQ==QQ==", "-_-_", "====", "éééé"]


@pytest.mark.parametrize(("text", "expected"), UPPER)
def test_upper_maps_one_character_to_one(text, expected):
    assert upper(text) == expected


@pytest.mark.parametrize(("text", "expected"), LOWER)
def test_lower_maps_one_character_to_one(text, expected):
    assert lower(text) == expected


def test_a_change_of_case_that_takes_more_bytes_is_limited():
    with pytest.raises(LimitError):
        upper("\u0250" * (STRING_BYTES // 2))


@pytest.mark.parametrize(
    ("text", "expected"), [("é", "é"), ("\udce4\udcb8a", "\ufffd\ufffda"), ("\udcc3\udca9", "é"), ("\ud800", "\ufffd")]
)
def test_valid_utf8_replaces_each_bad_byte(text, expected):
    assert valid_utf8(text) == expected


@pytest.mark.parametrize(("text", "expected"), BASE64)
def test_decode_base64(text, expected):
    assert decode_base64(text) == expected


@pytest.mark.parametrize("text", NOT_BASE64)
def test_decode_base64_is_as_strict_as_go(text):
    with pytest.raises(BadValueError, match="is not valid base64"):
        decode_base64(text)


@given(st.binary())
def test_any_bytes_survive(data):
    assert to_bytes(from_bytes(data)) == data
    assert to_bytes(decode_base64(base64.b64encode(data).decode())) == data
