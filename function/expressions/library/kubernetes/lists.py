"""Kubernetes' methods of lists."""

from collections.abc import Iterable
from functools import partial, reduce
from itertools import pairwise

from function.expressions.comparing import ORDERED, equal
from function.expressions.kinds import NUMBERS, a_kind, kind
from function.expressions.model import EvaluationError, RefusedValueError
from function.expressions.overloads import FUNCTIONS, define
from function.values import Json
from function.values.work import spend


def _apply(sign: str, left: Json, right: Json) -> Json:
    return FUNCTIONS["call", f"_{sign}_"].call([left, right])


def _check_items(name: str, items: list[Json], kinds: Iterable[str], needs: str) -> None:
    spend(3 * len(items))
    allowed = set(kinds)
    for item in items:
        if kind(item) not in allowed:
            raise EvaluationError(f"{name}() takes {needs}, not {a_kind(item)}. Convert the items with map() first.")
        if kind(item) != kind(items[0]) and not {kind(item), kind(items[0])} <= NUMBERS:
            raise EvaluationError(f"{name}() cannot take a mix of {kind(items[0])} and {kind(item)}")


def _check_ordered(name: str, items: list[Json]) -> None:
    _check_items(name, items, ORDERED, "values that have an order, such as numbers or strings")


@define("<list>.sum() -> any")
def _sum(items: list[Json]) -> Json:
    _check_items("sum", items, (*NUMBERS, "duration"), "numbers or durations")
    return reduce(partial(_apply, "+"), items) if items else 0


@define("<list>.isSorted() -> bool")
def _is_sorted(items: list[Json]) -> bool:
    _check_ordered("isSorted", items)
    return not any(_apply(">", left, right) for left, right in pairwise(items))


def _extreme(name: str, sign: str, items: list[Json]) -> Json:
    _check_ordered(name, items)
    if not items:
        raise RefusedValueError(f"{name}() needs a list with at least one item")
    return reduce(lambda best, item: item if _apply(sign, item, best) else best, items)


def _position(items: list[Json], wanted: Json, *, step: int) -> int:
    spend(len(items))
    return next((index for index in range(len(items))[::step] if equal(items[index], wanted)), -1)


define("<list>.min() -> item")(partial(_extreme, "min", "<"))
define("<list>.max() -> item")(partial(_extreme, "max", ">"))
define("<list>.indexOf(any) -> int", listed=False)(partial(_position, step=1))
define("<list>.lastIndexOf(any) -> int", listed=False)(partial(_position, step=-1))
