"""The math extension."""

import math
import operator
from collections.abc import Callable
from functools import partial

from function.expressions.kinds import NUMBERS, UINT64_MAX, UInt, a_kind, checked_int, kind
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values import Json
from function.values.go.strconv import wrap_int64
from function.values.work import spend


def _extreme(name: str, pick: Callable[[list[Json]], Json], numbers: list[Json]) -> Json:
    spend(len(numbers) // 2)
    if not numbers:
        raise EvaluationError(f"{name}() needs at least one number")
    for number in numbers:
        if kind(number) not in NUMBERS:
            raise EvaluationError(f"{name}() takes numbers, not {a_kind(number)}. Convert with int(x) or double(x).")
        if math.isnan(number):
            raise EvaluationError(f"{name}() cannot order NaN")
    return pick(numbers)


def _rounded(to_whole: Callable[[float], int], number: float) -> float:
    return math.copysign(to_whole(number), number) if math.isfinite(number) else number


def _half_away_from_zero(number: float) -> int:
    fraction, whole = math.modf(abs(number))
    return int(whole) + (fraction >= 0.5)


def _bitwise(apply: Callable[[int, int], int], left: int, right: int) -> int:
    return type(left)(apply(left, right))


def _shift(apply: Callable[[int, int], int], number: int, bits: int) -> int:
    if bits < 0:
        raise EvaluationError("a shift needs a number of bits that is not negative")
    shifted = apply(number & UINT64_MAX, min(bits, 64)) & UINT64_MAX
    return UInt(shifted) if type(number) is UInt else wrap_int64(shifted)


for _name, _pick in (("math.greatest", max), ("math.least", min)):
    define(f"{_name}(list) -> any")(partial(_extreme, _name, _pick))
    define(f"{_name}(int|uint|double) -> same")(lambda number: number)

# These take an int too, because a whole number in JSON arrives as one.
define("math.ceil(double|int) -> double")(partial(_rounded, math.ceil))
define("math.floor(double|int) -> double")(partial(_rounded, math.floor))
define("math.trunc(double|int) -> double")(partial(_rounded, math.trunc))
define("math.round(double|int) -> double")(partial(_rounded, _half_away_from_zero))
define("math.isInf(double|int) -> bool")(math.isinf)
define("math.isNaN(double|int) -> bool")(math.isnan)
define("math.isFinite(double|int) -> bool")(math.isfinite)

define("math.abs(int) -> same")(lambda number: checked_int(abs(number)))
define("math.abs(uint|double) -> same")(lambda number: type(number)(abs(number)))
define("math.sign(int|uint|double) -> same")(lambda x: x if math.isnan(x) else type(x)((x > 0) - (x < 0)))
define("math.sqrt(int|uint|double) -> double")(lambda number: math.sqrt(number) if number >= 0 else math.nan)

for _name, _apply in (("And", operator.and_), ("Or", operator.or_), ("Xor", operator.xor)):
    define(f"math.bit{_name}(int, int) -> same", f"math.bit{_name}(uint, uint) -> same")(partial(_bitwise, _apply))
define("math.bitNot(int) -> same")(operator.invert)
define("math.bitNot(uint) -> same")(lambda number: UInt(number ^ UINT64_MAX))
define("math.bitShiftLeft(int|uint, int) -> same")(partial(_shift, operator.lshift))
define("math.bitShiftRight(int|uint, int) -> same")(partial(_shift, operator.rshift))
