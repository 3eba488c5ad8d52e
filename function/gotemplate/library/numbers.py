"""Sprig's arithmetic. It takes any value for a number, and whatever is none counts as 0."""

import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import Int, Ints, Value
from function.gotemplate.printing import text
from function.gotemplate.times import Duration
from function.values.errors import BadValueError
from function.values.go.strconv import INT64_MAX, INT64_MIN, parse_float, parse_prefixed_int, to_int64, wrap_int64
from function.values.work import spend, spend_on_text

_ZERO_FRACTION = re.compile(r"\.0++\Z")
_OCTAL = re.compile("[-+]?[0-7]{1,200}")
_DIVISION_PLACES = 10**16
_DECIMAL_WORK = 10


def whole(value: Value) -> int:
    if type(value) is str:
        spend_on_text(len(value))
        return _if_int64(parse_prefixed_int(_ZERO_FRACTION.sub("", value)))
    if isinstance(value, int):
        return 0 if isinstance(value, Duration) else wrap_int64(value)
    return to_int64(value) if isinstance(value, float) else 0


def _if_int64(number: int | None) -> int:
    return number if number is not None and INT64_MIN <= number <= INT64_MAX else 0


def _real(value: Value) -> float:
    if type(value) is str:
        spend_on_text(len(value))
        try:
            return parse_float(value)
        except BadValueError:
            return 0.0
    return float(value) if isinstance(value, int | float) and not isinstance(value, Duration) else 0.0


@define("atoi", "string")
def clamped_int(written: str) -> Int:
    digits = written[1:] if written.startswith(("+", "-")) else written
    if not (digits.isascii() and digits.isdigit()):
        return Int(0)
    size = int(digits.lstrip("0")[:20] or "0")
    return Int(max(-size, INT64_MIN) if written[0] == "-" else min(size, INT64_MAX))


@define("toDecimal", "any")
def _from_octal(value: Value) -> int:
    written = text(value)
    return _if_int64(int(written, 8)) if _OCTAL.fullmatch(written) else 0


def _divide(left: Value, right: Value) -> tuple[int, int]:
    """The quotient, rounded toward zero, and the remainder."""
    dividend, divisor = whole(left), whole(right)
    if not divisor:
        raise CallError("cannot divide by zero")
    quotient = abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)
    return wrap_int64(quotient), dividend - quotient * divisor


define("int64", "any")(whole)
define("int", "any")(lambda value: Int(whole(value)))
define("float64", "any")(_real)
define("add1", "any")(lambda value: wrap_int64(whole(value) + 1))
define("add", "any...")(lambda *values: wrap_int64(sum(map(whole, values))))
define("sub", "any any")(lambda left, right: wrap_int64(whole(left) - whole(right)))
define("mul", "any any...")(lambda *values: reduce(lambda left, right: wrap_int64(left * right), map(whole, values)))
define("div", "any any")(lambda left, right: _divide(left, right)[0])
define("mod", "any any")(lambda left, right: _divide(left, right)[1])
define("max biggest", "any any...")(lambda *values: max(map(whole, values)))
define("min", "any any...")(lambda *values: min(map(whole, values)))


def _in_decimal(operation: Callable[[Fraction, Fraction], Fraction], *values: Value) -> float:
    """Works on the numbers as they are written, so that 0.1 + 0.2 is 0.3."""
    numbers = [_real(each) for each in values]
    if not all(map(math.isfinite, numbers)):
        raise CallError("is given a number that is not finite")
    result = Fraction(repr(numbers[0]))
    for number in numbers[1:]:
        spend(_DECIMAL_WORK + (result.numerator.bit_length() + result.denominator.bit_length()) // 64)
        result = operation(result, Fraction(repr(number)))
    try:
        return float(result)
    except OverflowError:
        return math.inf if result > 0 else -math.inf


def _decimal_quotient(left: Fraction, right: Fraction) -> Fraction:
    if not right:
        raise CallError("cannot divide by zero")
    scaled = left / right * _DIVISION_PLACES
    return Fraction(math.floor(abs(scaled) + Fraction(1, 2)) * (-1 if scaled < 0 else 1), _DIVISION_PLACES)


def _extreme(choose: Callable[..., float], winner: float, values: tuple[Value, ...]) -> float:
    numbers = [_real(each) for each in values]
    if winner not in numbers and any(map(math.isnan, numbers)):
        return math.nan
    return winner if winner in numbers else choose(numbers, key=lambda number: (number, math.copysign(1, number)))


def _to_whole(rounding: Callable[[float], int], number: float) -> float:
    return math.copysign(rounding(number), number) if math.isfinite(number) else number


define("add1f", "any")(lambda value: _in_decimal(operator.add, value, 1))
define("addf", "any...")(lambda *values: _in_decimal(operator.add, 0, *values))
define("subf", "any any...")(lambda *values: _in_decimal(operator.sub, *values))
define("mulf", "any any...")(lambda *values: _in_decimal(operator.mul, *values))
define("divf", "any any...")(lambda *values: _in_decimal(_decimal_quotient, *values))
define("maxf", "any any...")(lambda *values: _extreme(max, math.inf, values))
define("minf", "any any...")(lambda *values: _extreme(min, -math.inf, values))
define("floor", "any")(lambda value: _to_whole(math.floor, _real(value)))
define("ceil", "any")(lambda value: _to_whole(math.ceil, _real(value)))


@define("round", "any int float...")
def _round(value: Value, places: int, up_from: float = 0.5, *_: float) -> float:
    if not -323 <= places <= 308:
        return math.nan
    scale = 10.0**places
    scaled = _real(value) * scale
    return _to_whole(math.ceil if math.modf(scaled)[0] >= up_from else math.floor, scaled) / scale


@define("untilStep", "int int int")
def _steps(start: int, stop: int, step: int) -> Ints:
    if not step:
        return Ints()
    spend(max(0, (stop - start) // step))
    return Ints(map(Int, range(start, stop, step)))


define("until", "int")(lambda count: _steps(0, count, -1 if count < 0 else 1))


@define("seq", "int...")
def _sequence(*numbers: int) -> str:
    if not 1 <= len(numbers) <= 3:
        return ""
    start, end = numbers[0] if len(numbers) > 1 else 1, numbers[-1]
    direction = -1 if end < start else 1
    return " ".join(map(str, _steps(start, end + direction, numbers[1] if len(numbers) == 3 else direction)))
