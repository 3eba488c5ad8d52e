"""Kubernetes quantities such as `500m` and `2Gi`, as the float that apimachinery makes of them.

That float is a whole number of units times a power of ten, each rounded before they are multiplied. Its last bit
therefore depends on the unit that Kubernetes would have stored, and most of this module chooses the same one.
"""

import decimal
import math
import re
from typing import Literal, NamedTuple

from function.values.errors import BadValueError
from function.values.go.strconv import INT64_MAX, parse_int
from function.values.work import spend

_QUANTITY = re.compile(r"([+-]?)([0-9]*+)(?:\.([0-9]*+))?(?:([KMGTPE]i)|([numkMGTPE]?)|[eE]([+-]?[0-9]++))")
POWERS_OF_TEN = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_POWERS_OF_TWO = {"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}
_NANO = -9
_INT64_DIGITS = 18
_PARSING_WORK = 8
_NOT_A_QUANTITY = "is not a Kubernetes quantity such as 500m or 2Gi"

# Decimal, unlike int, reads a long run of digits in linear time and never expands an exponent.
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, rounding=decimal.ROUND_UP)


Notation = Literal["binary", "decimal", "exponent"]


class Written(NamedTuple):
    """A quantity's text, taken apart. Its size is digits * 10**scale * 2**twos."""

    is_negative: bool
    digits: str
    scale: int
    twos: int
    exponent: int
    """The power of ten that its suffix stands for."""
    notation: Notation
    stored_as_int64: bool


def read_quantity(text: str) -> Written:
    spend(_PARSING_WORK)
    match = _QUANTITY.fullmatch(text)
    if not text or not match:
        raise BadValueError(text, _NOT_A_QUANTITY)
    sign, written_whole, fraction, binary_suffix, decimal_suffix, exponent = match.groups("")
    try:
        tens = parse_int(exponent) if exponent else POWERS_OF_TEN[decimal_suffix]
    except BadValueError:
        raise BadValueError(text, _NOT_A_QUANTITY) from None
    twos = _POWERS_OF_TWO.get(binary_suffix, 0)
    whole = written_whole.lstrip("0") or "0"
    digits = whole + fraction
    scale = _wrap_int32(tens - len(fraction))

    if twos:
        stored_as_int64 = not fraction and len(whole) + twos * 3 // 10 <= 14
    else:
        stored_as_int64 = len(digits) <= _INT64_DIGITS and scale >= _NANO
    if not (stored_as_int64 or written_whole or fraction):
        raise BadValueError(text, _NOT_A_QUANTITY)
    notation: Notation = "binary" if twos else "exponent" if exponent else "decimal"
    return Written(sign == "-", digits, scale, twos, tens, notation, stored_as_int64)


def parse_quantity(text: str) -> float:
    """resource.ParseQuantity(text), then AsApproximateFloat64."""
    is_negative, digits, scale, twos, _, _, as_int64 = read_quantity(text)
    units, scale = (float(int(digits) << twos), scale) if as_int64 else _stored_as_decimal(digits, scale, twos)
    return (-units if is_negative and units else units) * _power_of_ten(scale)


def _stored_as_decimal(digits: str, scale: int, twos: int) -> tuple[float, int]:
    """The units and their scale: nanos, rounded up, with binary quantities capped at the highest int64."""
    amount = _EXACT.multiply(decimal.Decimal(f"{digits}e{scale}"), 1 << twos)
    if not amount:
        return 0.0, scale
    if twos and amount > INT64_MAX:
        return float(INT64_MAX), 0
    return float(_EXACT.to_integral_value(_EXACT.scaleb(amount, -_NANO))), _NANO


def _power_of_ten(exponent: int) -> float:
    """math.Pow10, which combines two table entries and so is not always the nearest float."""
    if exponent > 308:
        return math.inf
    small = abs(exponent) % 32
    large = abs(exponent) - small
    if exponent < 0:
        return float(f"1e-{large}") / float(f"1e{small}")
    return float(f"1e{large}") * float(f"1e{small}")


def _wrap_int32(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31
