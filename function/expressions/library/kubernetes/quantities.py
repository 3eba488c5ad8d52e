"""Kubernetes' quantities, such as `500m` and `2Gi`, with exact sums."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from function.expressions.kinds import Opaque
from function.expressions.library.kubernetes.parsed import define_order, define_parser
from function.expressions.model import EvaluationError, RefusedValueError
from function.expressions.overloads import define
from function.values.errors import BadValueError
from function.values.go.quantity import POWERS_OF_TEN, Notation, parse_quantity, read_quantity
from function.values.go.strconv import INT64_MAX, INT64_MIN
from function.values.work import spend

LONGEST, LARGEST_EXPONENT = 100, 100

_DECIMAL = {exponent: suffix for suffix, exponent in POWERS_OF_TEN.items()}
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_ONE = 10**9
_WORK = 15


@dataclass(frozen=True)
class Quantity(Opaque):
    KIND = "quantity"
    TYPE = "kubernetes.Quantity"

    nanos: int
    notation: Notation
    scale: int | None
    """The power of ten that Kubernetes counts it in, or None if it does not use 64 bits for it.

    Whether it is an integer goes by this and not by its value: `1000m` and `1.5Gi` are not.
    """

    def text(self) -> str:
        """With the largest suffix of its notation that leaves a whole number, as an API server stores it."""
        spend(_WORK + self.nanos.bit_length() // 10)
        if not self.nanos:
            return "0"
        whole, rest = divmod(self.nanos, _ONE)
        if self.notation == "binary" and not rest and abs(whole) >= 1024:
            power = max(power for power in range(len(_BINARY)) if not whole % 1024**power)
            return f"{whole // 1024**power}{_BINARY[power]}"
        number, exponent = self.nanos, -9
        while not number % 1000:
            number, exponent = number // 1000, exponent + 3
        has_suffix = exponent in _DECIMAL and (self.notation != "exponent" or not exponent)
        return f"{number}{_DECIMAL[exponent]}" if has_suffix else f"{number}e{exponent}"

    def identity(self) -> str:
        return str(self.nanos)

    def is_integer(self) -> bool:
        return self.scale is not None and self.scale >= 0 and INT64_MIN <= self.nanos // _ONE <= INT64_MAX

    def units(self, scale: int) -> int:
        return int(self.nanos // 10 ** (scale + 9))


def _parse(text: str) -> Quantity | None:
    spend(_WORK)
    try:
        is_negative, digits, scale, twos, exponent, notation, as_int64 = read_quantity(text)
    except BadValueError:
        return None
    if len(text) > LONGEST or abs(exponent) > LARGEST_EXPONENT:
        raise EvaluationError(f"a quantity may have {LONGEST} characters, and an exponent up to {LARGEST_EXPONENT}")
    nanos = math.ceil((int(digits) << twos) * Fraction(10) ** (scale + 9))
    if twos:
        nanos = min(nanos, INT64_MAX * _ONE)
    return Quantity(-nanos if is_negative else nanos, notation, scale if as_int64 else None)


@define("<quantity>.add(quantity|int) -> quantity")
def _add(left: Quantity, added: Quantity | int) -> Quantity:
    spend(_WORK)
    right = added if isinstance(added, Quantity) else Quantity(added * _ONE, "decimal", 0)
    total = Quantity(left.nanos + right.nanos, left.notation if left.nanos else right.notation, None)
    if left.scale is None or right.scale is None:
        return total
    scale = min((scale for each, scale in ((left, left.scale), (right, right.scale)) if each.nanos), default=left.scale)
    fits = all(INT64_MIN <= each.units(scale) <= INT64_MAX for each in (left, right, total))
    return replace(total, scale=scale) if fits else total


@define("<quantity>.sub(quantity|int) -> quantity")
def _sub(left: Quantity, right: Quantity | int) -> Quantity:
    return _add(left, replace(right, nanos=-right.nanos) if isinstance(right, Quantity) else -right)


@define("<quantity>.asInteger() -> int")
def _as_integer(quantity: Quantity) -> int:
    if not quantity.is_integer():
        raise RefusedValueError(
            "asInteger() needs a quantity that is written with no fraction and is not too large. "
            "Use int(x.asApproximateFloat())."
        )
    return quantity.units(0)


@define("<quantity>.asApproximateFloat() -> double")
def _as_float(quantity: Quantity) -> float:
    # The last bit depends on the scale. With no 64-bit form, Kubernetes counts in nanos.
    scale = -9 if quantity.scale is None else quantity.scale
    return float(quantity.units(scale)) * parse_quantity(f"1e{scale}")


define_parser("quantity", "isQuantity", Quantity, _parse, "a Kubernetes quantity such as 500m or 2Gi")
define_order("quantity", lambda quantity: quantity.nanos)
define("<quantity>.isInteger() -> bool")(Quantity.is_integer)
# Kubernetes documents the method, and has the function.
define("sign(quantity) -> int", "<quantity>.sign() -> int")(
    lambda quantity: (quantity.nanos > 0) - (quantity.nanos < 0)
)
