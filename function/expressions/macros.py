"""Compiles what does not simply evaluate its arguments: macros, `&&`, `||`, `?:`, `or` and `orValue`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from function.expressions.access import compile_access
from function.expressions.comparing import sorted_by
from function.expressions.kinds import NONE, Optional, a_kind, kind, ordered_keys
from function.expressions.model import CompileError, EvaluationError, LazyList, LazyMap, PendingError
from function.expressions.scope import Code, Frame, Scope, run_all
from function.expressions.tree import Node
from function.expressions.waiting import decide, each
from function.values import Json
from function.values.document import ABSENT
from function.values.work import spend

_Visit = Callable[[Json], Json]


@dataclass(frozen=True, slots=True)
class Macro:
    usage: str
    counts: tuple[int, ...]
    """How many parts it may have, a receiver included."""
    compile: Callable[[Scope, Node], Code]


def _not_bool(where: str, value: Json) -> EvaluationError:
    advice = "Use x.orValue(false) or x.hasValue()." if type(value) is Optional else "Compare it, as in x != ''."
    return EvaluationError(f"{where} needs a bool, not {a_kind(value)}. {advice}")


def _truth(where: str, value: Json) -> bool:
    if type(value) is not bool:
        raise _not_bool(where, value)
    return value


def _logic(scope: Scope, node: Node) -> Code:
    operands = [scope.compile(part) for part in node.parts]
    deciding, complain = node.name == "_||_", partial(_not_bool, node.name.strip("_"))
    return lambda frame: decide(deciding, lambda code: code(frame), operands, complain)


def _choice(scope: Scope, node: Node) -> Code:
    # While the condition waits, neither branch is tried: the condition may be what keeps one from failing.
    condition, then, otherwise = map(scope.compile, node.parts)
    return lambda frame: (then if _truth("the condition of ? :", condition(frame)) else otherwise)(frame)


def _fallback(scope: Scope, node: Node) -> Code:
    first, second = map(scope.compile, node.parts)
    unwrapping = node.name == "orValue"

    def run(frame: Frame) -> Json:
        try:
            value = first(frame)
        except PendingError:
            run_all([second], frame)
            raise
        if type(value) is not Optional:
            raise EvaluationError(f"{node.name}() needs an optional, not {a_kind(value)}. Write a.?b in place of a.b.")
        if value is not NONE:
            return value.value if unwrapping else value
        value = second(frame)
        if not unwrapping and type(value) is not Optional:
            raise EvaluationError(f"or() takes an optional, not {a_kind(value)}. Use orValue().")
        return value

    return run


def _has(scope: Scope, node: Node) -> Code:
    if not node.parts[0].dotted:
        raise CompileError("has() takes a field, as in has(a.b). For a key, write 'b' in a.", node.offset)
    return compile_access(scope, node.parts[0], testing=True)


def _bind(scope: Scope, node: Node) -> Code:
    name, definition, body_node = node.parts
    define, slot = scope.compile(definition), scope.new_slot()

    def read(frame: Frame) -> Json:
        # On first use, so that the body can guard it, and is tried even when it waits.
        if frame[slot] is ABSENT:
            try:
                frame[slot] = define(frame)
            except EvaluationError as error:
                frame[slot] = error
        if isinstance(frame[slot], EvaluationError):
            raise frame[slot].with_traceback(None)
        return frame[slot]

    with scope.binding(name, read):
        body = scope.compile(body_node)

    def run(frame: Frame) -> Json:
        frame[slot] = ABSENT
        return body(frame)

    return run


def _loop(finish: Callable[[_Visit, list[Json]], Json], scope: Scope, node: Node) -> Code:
    """Compiles `items.macro(name, [condition,] body)`. A visit gives ABSENT for an item that fails the condition."""
    source, slot = scope.compile(node.parts[0]), scope.new_slot()
    with scope.binding(node.parts[1], itemgetter(slot)):
        *conditions, body = map(scope.compile, node.parts[2:])
    weight = 1 + sum(part.size() for part in node.parts[2:])

    def run(frame: Frame) -> Json:
        def visit(item: Json) -> Json:
            spend(weight)
            frame[slot] = item
            if conditions and not _truth("the condition of map()", conditions[0](frame)):
                return ABSENT
            return body(frame)

        items = looped = source(frame)
        if kind(items) == "map" and node.name != "sortBy":
            items = ordered_keys(items)
        elif kind(items) != "list":
            advice = " Use x.orValue([])." if type(items) is Optional else ""
            raise EvaluationError(f"{node.name}() cannot loop over {node.parts[0].text()}, {a_kind(items)}.{advice}")
        result = finish(visit, items)
        return _awaited_as(looped, result) if type(result) is list else result

    return run


def _awaited_as(source: Json, made: list[Json]) -> list[Json]:
    """If more items may come to the source, so may they to a list made from it."""
    error = source.missing("", computed=True) if isinstance(source, LazyList | LazyMap) else None
    if not isinstance(error, PendingError):
        return made
    awaited = LazyList(made)
    awaited.missing = lambda *_, **__: error.with_traceback(None)
    return awaited


def _all(visit: _Visit, items: list[Json]) -> bool:
    return decide(False, visit, items, partial(_not_bool, "all()"))


def _exists(visit: _Visit, items: list[Json]) -> bool:
    return decide(True, visit, items, partial(_not_bool, "exists()"))


def _exists_one(visit: _Visit, items: list[Json]) -> bool:
    return each(lambda item: _truth("exists_one()", visit(item)), items).count(True) == 1


def _map(visit: _Visit, items: list[Json]) -> list[Json]:
    return [result for result in each(visit, items) if result is not ABSENT]


def _filter(visit: _Visit, items: list[Json]) -> list[Json]:
    kept = each(lambda item: _truth("filter()", visit(item)), items)
    return [item for item, keep in zip(items, kept, strict=True) if keep]


def _sort_by(visit: _Visit, items: list[Json]) -> list[Json]:
    return sorted_by(items, each(visit, items))


MACROS: dict[tuple[str, str], Macro] = {
    ("call", "_&&_"): Macro("a && b", (2,), _logic),
    ("call", "_||_"): Macro("a || b", (2,), _logic),
    ("call", "_?_:_"): Macro("a ? b : c", (3,), _choice),
    ("call", "has"): Macro("has(a.b)", (1,), _has),
    ("call", "cel.bind"): Macro("cel.bind(name, value, expression)", (3,), _bind),
    ("method", "or"): Macro("optional.or(optional)", (2,), _fallback),
    ("method", "orValue"): Macro("optional.orValue(value)", (2,), _fallback),
    ("method", "all"): Macro("list.all(x, condition)", (3,), partial(_loop, _all)),
    ("method", "exists"): Macro("list.exists(x, condition)", (3,), partial(_loop, _exists)),
    ("method", "exists_one"): Macro("list.exists_one(x, condition)", (3,), partial(_loop, _exists_one)),
    ("method", "map"): Macro("list.map(x, value) or list.map(x, condition, value)", (3, 4), partial(_loop, _map)),
    ("method", "filter"): Macro("list.filter(x, condition)", (3,), partial(_loop, _filter)),
    ("method", "sortBy"): Macro("list.sortBy(x, key)", (3,), partial(_loop, _sort_by)),
    # The parser expands these two when they are well formed.
    ("method", "optMap"): Macro("optional.optMap(x, value)", (), _bind),
    ("method", "optFlatMap"): Macro("optional.optFlatMap(x, optional)", (), _bind),
}
