"""Arithmetic, comparison, `in` and `size`."""

import math
import operator
from collections.abc import Callable

from function.expressions.access import look_up
from function.expressions.comparing import ORDERED, equal, holds_only_plain_values
from function.expressions.kinds import Duration, Timestamp, checked_int, checked_uint
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values import Json
from function.values.document import ABSENT
from function.values.go.strings import byte_length
from function.values.limits import check_string_size
from function.values.work import spend

_Binary = Callable[[Json, Json], Json]


def quotient(left: int, right: int) -> int:
    """Rounded towards zero."""
    if not right:
        raise EvaluationError("division by zero")
    size = abs(left) // abs(right)
    return size if (left < 0) == (right < 0) else -size


def _remainder(left: int, right: int) -> int:
    if right == -1:
        checked_int(-left)
    return left - right * quotient(left, right)


def _define_integer(sign: str, apply: _Binary) -> None:
    define(f"_{sign}_(int, int) -> int")(lambda left, right: checked_int(apply(left, right)))
    define(f"_{sign}_(uint, uint) -> uint")(lambda left, right: checked_uint(apply(left, right)))


def _with_a_double(sign: str) -> list[str]:
    """CEL has only the first. A number in JSON has no type, so a field that holds 1.5 today may hold 2 tomorrow."""
    return [
        f"_{sign}_(double, double) -> double",
        f"_{sign}_(int, double) -> double",
        f"_{sign}_(double, int) -> double",
    ]


def _define_shift(sign: str, apply: _Binary) -> None:
    define(f"_{sign}_(duration, duration) -> duration")(lambda a, b: Duration(apply(a.nanoseconds, b.nanoseconds)))
    define(f"_{sign}_(timestamp, duration) -> timestamp")(lambda a, b: Timestamp(apply(a.nanoseconds, b.nanoseconds)))


def _define_comparison(sign: str, apply: _Binary) -> None:
    define(*(f"_{sign}_({each}, {each}) -> bool" for each in ORDERED), f"_{sign}_(int|uint, int|uint) -> bool")(apply)
    define(f"_{sign}_(int|uint|double, int|uint|double) -> bool")(lambda left, right: apply(float(left), float(right)))


for _sign, _apply in (("+", operator.add), ("-", operator.sub), ("*", operator.mul)):
    _define_integer(_sign, _apply)
    define(*_with_a_double(_sign))(_apply)
_define_integer("/", quotient)
_define_integer("%", _remainder)
_define_shift("+", operator.add)
_define_shift("-", operator.sub)
for _sign, _apply in (("<", operator.lt), ("<=", operator.le), (">", operator.gt), (">=", operator.ge)):
    _define_comparison(_sign, _apply)

define("_+_(duration, timestamp) -> timestamp")(lambda left, right: Timestamp(left.nanoseconds + right.nanoseconds))
define("_-_(timestamp, timestamp) -> duration")(lambda left, right: Duration(left.nanoseconds - right.nanoseconds))
define("-_(int) -> same")(lambda number: checked_int(-number))
define("-_(double) -> same")(operator.neg)
define("!_(bool) -> bool")(operator.not_)
define("_==_(any, any) -> bool", reads_text=False)(equal)
define("_!=_(any, any) -> bool", reads_text=False)(lambda left, right: not equal(left, right))
define("size(string|bytes|list) -> int", "<string|bytes|list>.size() -> int", reads_text=False)(len)
define("@in(any, map) -> bool")(lambda key, holder: look_up(holder, key) is not ABSENT)


@define(*_with_a_double("/"))
def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


@define("_+_(string, string) -> string")
def _join_strings(left: str, right: str) -> str:
    check_string_size(byte_length(left) + byte_length(right))
    return left + right


@define("_+_(bytes, bytes) -> bytes")
def _join_bytes(left: bytes, right: bytes) -> bytes:
    check_string_size(len(left) + len(right))
    return left + right


@define("_+_(list, list) -> list<item>")
def _join_lists(left: list[Json], right: list[Json]) -> list[Json]:
    spend((len(left) + len(right)) // 4)
    return [*left, *right]


@define("@in(any, list) -> bool")
def _contains(wanted: Json, items: list[Json]) -> bool:
    if type(wanted) is str:
        # No other type equals a string, so Python's own scan is right.
        spend(len(items) * (1 + len(wanted) // 256) // 12)
        if holds_only_plain_values(items):
            return wanted in items
    spend(len(items))
    return any(equal(wanted, item) for item in items)


@define("size(map) -> int", "<map>.size() -> int")
def _map_size(holder: Json) -> int:
    if isinstance(holder, dict):
        return len(holder)
    size = len(holder.keys())
    spend(size)
    return size
