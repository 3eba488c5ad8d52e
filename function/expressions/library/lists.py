"""The lists and sets extensions, and `merge`."""

from function.expressions.comparing import OPTIONAL_COMPARED, fingerprint, sorted_by
from function.expressions.kinds import NONE, Optional, kind, whole_map
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values import Json
from function.values.work import enter, spend, spend_on_text


def _as_set(items: list[Json]) -> set[object]:
    if Optional in map(type, items):
        raise EvaluationError(OPTIONAL_COMPARED)
    return set(map(fingerprint, items))


define("sets.contains(list, list) -> bool")(lambda left, right: _as_set(left) >= _as_set(right))
define("sets.equivalent(list, list) -> bool")(lambda left, right: _as_set(left) == _as_set(right))
define("sets.intersects(list, list) -> bool")(lambda left, right: not _as_set(left).isdisjoint(_as_set(right)))
define("<list>.sort() -> same")(lambda items: sorted_by(items, items))


@define("lists.range(int) -> list<int>")
def _range(size: int) -> list[int]:
    if size < 0:
        raise EvaluationError("lists.range() needs a size that is not negative")
    spend(size)
    return list(range(size))


@define("<list>.distinct() -> same")
def _distinct(items: list[Json]) -> list[Json]:
    first: dict[object, Json] = {}
    for item in items:
        first.setdefault(fingerprint(item), item)
    return list(first.values())


@define("<list>.flatten() -> list", "<list>.flatten(int) -> list")
def _flatten(items: list[Json], levels: int = 1) -> list[Json]:
    if levels < 0:
        raise EvaluationError("flatten() needs a depth that is not negative")
    flat: list[Json] = []
    _flatten_into(flat, items, levels, 1)
    return flat


def _flatten_into(flat: list[Json], items: list[Json], levels: int, depth: int) -> None:
    enter(depth, len(items))
    for item in items:
        if depth <= levels and isinstance(item, list):
            _flatten_into(flat, item, levels, depth + 1)
        else:
            flat.append(item)


@define("<list>.reverse() -> same")
def _reverse(items: list[Json]) -> list[Json]:
    spend(len(items) // 4)
    return items[::-1]


@define("<list>.slice(int, int) -> same")
def _slice(items: list[Json], start: int, end: int) -> list[Json]:
    if not 0 <= start <= end <= len(items):
        raise EvaluationError("slice(start, end) needs 0 <= start <= end <= size()")
    spend((end - start) // 4)
    return items[start:end]


@define("merge(map, map) -> map")
def _merge(base: Json, over: Json, depth: int = 1) -> dict[Json, Json]:
    base, over = whole_map(base), whole_map(over)
    enter(depth, len(base) // 4 + len(over) + 5)
    spend_on_text(sum(len(key) for key in over if type(key) is str))
    merged: dict[Json, Json] = dict(base)
    for key, written in over.items():
        if written is not NONE:
            below, value = _held(base.get(key)), _held(written)
            merged[key] = _merge(below, value, depth + 1) if kind(below) == "map" == kind(value) else written
    return merged


def _held(value: Json) -> Json:
    return value.value if type(value) is Optional else value
