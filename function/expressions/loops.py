"""Compiles the macros that loop over a list or a map, with one variable or with two."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from operator import itemgetter

from function.expressions.access import look_up
from function.expressions.comparing import sorted_by
from function.expressions.kinds import Optional, a_kind, kind, ordered_keys, stored_key, whole_map
from function.expressions.model import CompileError, EvaluationError, LazyList, LazyMap, PendingError
from function.expressions.scope import Code, Frame, Scope
from function.expressions.tree import Node
from function.expressions.waiting import ERROR_WORK, decide, each, not_bool, truth
from function.values import Json
from function.values.document import ABSENT
from function.values.work import spend, spend_on_text

_Visit = Callable[[Json], Json]
"""Runs a loop's body with a value for its first variable. It gives ABSENT if the loop's condition is false."""


def has_two_variables(node: Node) -> bool:
    """`items.macro(x, [condition,] body)`, where `x` is an item or a key, has one.

    `items.macro(i, x, [condition,] body)`, where `i` is an index or a key and `x` is what it leads to, has two.
    """
    return node.name != "map" and len(node.parts) > 3


def compile_loop(scope: Scope, node: Node) -> Code:
    paired = has_two_variables(node)
    source, slot, source_slot = scope.compile(node.parts[0]), scope.new_slot(), scope.new_slot()
    rest = node.parts[2 + paired :]
    with ExitStack() as names:
        names.enter_context(scope.binding(node.parts[1], itemgetter(slot)))
        if paired:
            # Read on use, so that a value which waits holds up only a body that needs it.
            names.enter_context(scope.binding(node.parts[2], lambda frame: _value_at(frame[source_slot], frame[slot])))
            if node.parts[1].name == node.parts[2].name:
                raise CompileError(f"the two variables of {node.name}() need different names", node.parts[2].offset)
        *conditions, body = map(scope.compile, rest)
    weight = 1 + sum(part.size() for part in rest)
    finish, where = _FINISHES[node.name], f"the condition of {node.name}()"

    def run(frame: Frame) -> Json:
        def visit(item: Json) -> Json:
            spend(weight)
            frame[slot] = item
            if conditions and not truth(where, conditions[0](frame)):
                return ABSENT
            return body(frame)

        items = looped = frame[source_slot] = source(frame)
        if kind(items) == "map" and node.name != "sortBy":
            items = ordered_keys(items)
        elif kind(items) != "list":
            advice = " Use x.orValue([])." if type(items) is Optional else ""
            raise EvaluationError(f"{node.name}() cannot loop over {node.parts[0].text()}, {a_kind(items)}.{advice}")
        elif paired:
            items = range(len(items))
        result = finish(visit, items)
        return _awaited_as(looped, result) if type(result) is list else result

    return run


def _value_at(source: Json, key: Json) -> Json:
    if isinstance(source, list):
        return source[key]
    value = look_up(source, key)
    if value is ABSENT:
        raise source.missing(key, computed=True)
    return value


def _awaited_as(source: Json, made: list[Json]) -> list[Json]:
    """If more items may come to the source, so may they to a list made from it."""
    error = source.missing("", computed=True) if isinstance(source, LazyList | LazyMap) else None
    if not isinstance(error, PendingError):
        return made
    spend(ERROR_WORK)
    awaited = LazyList(made)
    awaited.missing = lambda *_, **__: error.with_traceback(None)
    return awaited


def _all(visit: _Visit, items: Sequence[Json]) -> bool:
    return decide(False, visit, items, partial(not_bool, "all()"))


def _exists(visit: _Visit, items: Sequence[Json]) -> bool:
    return decide(True, visit, items, partial(not_bool, "exists()"))


def _exists_one(name: str, visit: _Visit, items: Sequence[Json]) -> bool:
    return each(lambda item: truth(name, visit(item)), items).count(True) == 1


def _map(visit: _Visit, items: list[Json]) -> list[Json]:
    return [result for result in each(visit, items) if result is not ABSENT]


def _filter(visit: _Visit, items: list[Json]) -> list[Json]:
    kept = each(lambda item: truth("filter()", visit(item)), items)
    return [item for item, keep in zip(items, kept, strict=True) if keep]


def _sort_by(visit: _Visit, items: list[Json]) -> list[Json]:
    return sorted_by(items, each(visit, items))


def _transform_map(visit: _Visit, keys: Sequence[Json]) -> dict[Json, Json]:
    return {stored_key(key): value for key, value in zip(keys, each(visit, keys), strict=True) if value is not ABSENT}


def _transform_entries(visit: _Visit, keys: Sequence[Json]) -> dict[Json, Json]:
    made: dict[Json, Json] = {}

    def add(key: Json) -> None:
        result = visit(key)
        if result is ABSENT:
            return
        if kind(result) != "map":
            raise EvaluationError(f"transformMapEntry() needs maps, not {a_kind(result)}. Write {{k: v}}.")
        entries = whole_map(result)
        spend(len(entries))
        spend_on_text(sum(len(name) for name in entries if type(name) is str))
        if not made.keys().isdisjoint(entries.keys()):
            raise EvaluationError("two items of transformMapEntry() give the same key")
        made.update(entries)

    each(add, keys)
    return made


_FINISHES: dict[str, Callable[[_Visit, Json], Json]] = {
    "all": _all,
    "exists": _exists,
    "exists_one": partial(_exists_one, "exists_one()"),
    "existsOne": partial(_exists_one, "existsOne()"),
    "map": _map,
    "filter": _filter,
    "sortBy": _sort_by,
    "transformList": _map,
    "transformMap": _transform_map,
    "transformMapEntry": _transform_entries,
}
