"""Compiles what does not simply evaluate its arguments: macros, `&&`, `||`, `?:`, `or` and `orValue`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from function.expressions import loops
from function.expressions.access import compile_access
from function.expressions.kinds import NONE, Optional, a_kind
from function.expressions.model import CompileError, EvaluationError, PendingError
from function.expressions.scope import Code, Frame, Scope, run_all
from function.expressions.tree import Node
from function.expressions.waiting import decide, not_bool, truth
from function.values import Json
from function.values.document import ABSENT


@dataclass(frozen=True, slots=True)
class Macro:
    usage: str
    counts: tuple[int, ...]
    """How many parts it may have, a receiver included."""
    compile: Callable[[Scope, Node], Code]


def _logic(scope: Scope, node: Node) -> Code:
    operands = [scope.compile(part) for part in node.parts]
    deciding, complain = node.name == "_||_", partial(not_bool, node.name.strip("_"))
    return lambda frame: decide(deciding, lambda code: code(frame), operands, complain)


def _choice(scope: Scope, node: Node) -> Code:
    # While the condition waits, neither branch is tried: the condition may be what keeps one from failing.
    condition, then, otherwise = map(scope.compile, node.parts)
    return lambda frame: (then if truth("the condition of ? :", condition(frame)) else otherwise)(frame)


def _when(scope: Scope, node: Node) -> Code:
    condition, body = map(scope.compile, node.parts)

    def run(frame: Frame) -> Json:
        value = body(frame) if truth("the condition of when()", condition(frame)) else NONE
        return value if type(value) is Optional else Optional(value)

    return run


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


MACROS: dict[tuple[str, str], Macro] = {
    ("call", "_&&_"): Macro("a && b", (2,), _logic),
    ("call", "_||_"): Macro("a || b", (2,), _logic),
    ("call", "_?_:_"): Macro("a ? b : c", (3,), _choice),
    ("call", "has"): Macro("has(a.b)", (1,), _has),
    ("call", "cel.bind"): Macro("cel.bind(name, value, expression)", (3,), _bind),
    ("method", "or"): Macro("optional.or(optional)", (2,), _fallback),
    ("method", "orValue"): Macro("optional.orValue(value)", (2,), _fallback),
    ("call", "when"): Macro("when(condition, value)", (2,), _when),
    ("method", "all"): Macro("list.all(x, condition)", (3, 4), loops.compile_loop),
    ("method", "exists"): Macro("list.exists(x, condition)", (3, 4), loops.compile_loop),
    ("method", "exists_one"): Macro("list.exists_one(x, condition)", (3, 4), loops.compile_loop),
    ("method", "existsOne"): Macro("list.existsOne(i, x, condition)", (3, 4), loops.compile_loop),
    ("method", "map"): Macro("list.map(x, value) or list.map(x, condition, value)", (3, 4), loops.compile_loop),
    ("method", "filter"): Macro("list.filter(x, condition)", (3,), loops.compile_loop),
    ("method", "sortBy"): Macro("list.sortBy(x, key)", (3,), loops.compile_loop),
    ("method", "transformList"): Macro("list.transformList(i, x, value)", (4, 5), loops.compile_loop),
    ("method", "transformMap"): Macro("map.transformMap(key, x, value)", (4, 5), loops.compile_loop),
    ("method", "transformMapEntry"): Macro("list.transformMapEntry(i, x, {key: value})", (4, 5), loops.compile_loop),
    # The parser expands these two when they are well formed.
    ("method", "optMap"): Macro("optional.optMap(x, value)", (), _bind),
    ("method", "optFlatMap"): Macro("optional.optFlatMap(x, optional)", (), _bind),
}
