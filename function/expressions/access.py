"""Compiles names and the chains of fields and indexes below them: `xr.spec.?zones[0]`, and `has()`."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from function.expressions.kinds import NONE, NUMBERS, TYPES, Optional, a_kind, kind, stored_key
from function.expressions.model import (
    WAIT_IN_RESULT,
    CompileError,
    EvaluationError,
    LazyList,
    LazyMap,
    MissingError,
    PendingError,
    Reference,
)
from function.expressions.scope import Code, Frame, Scope, run_all
from function.expressions.tree import Node
from function.values import Json
from function.values.document import ABSENT
from function.values.hints import quote, suggest
from function.values.work import SHORT_TEXT, spend_on_text


@dataclass(frozen=True, slots=True)
class _Step:
    key: Json
    compute: Code | None
    optional: bool
    node: Node
    reads: list[Reference]
    """What the start of its chain reads."""

    @property
    def text(self) -> str:
        return self.node.text()

    @property
    def operand_text(self) -> str:
        return self.node.parts[0].text()


def compile_access(scope: Scope, node: Node, *, testing: bool = False) -> Code:
    """With `testing`, the code tells whether the last step finds anything."""
    if _names_a_type(scope, node):
        named = TYPES[node.text()]
        return lambda _: named
    nodes: list[Node] = []
    while node.form == "step":
        nodes.insert(0, node)
        node = node.parts[0]
    first = len(scope.references)
    start = _name(scope, node, nodes) if node.form == "name" else scope.compile(node)
    if not nodes:
        return start
    # A name that a macro binds may stand for anything that the expression reads.
    reads = scope.references if scope.bound else scope.references[first:]
    steps = [_step(scope, step, reads, testing and step is nodes[-1]) for step in nodes]
    walk = _quick_walk(start, steps) if _is_plain(steps) else partial(_full_walk, start, steps)
    return (lambda frame: walk(frame) is not NONE) if testing else walk


def _names_a_type(scope: Scope, node: Node) -> bool:
    if node.form != "step" or node.parts[1].value not in ("Timestamp", "Duration", "IP", "CIDR"):
        return False
    # In `networks.map(net, net.CIDR)`, it is a field.
    return node.text() in TYPES and node.parts[0].name not in scope.bound


def _name(scope: Scope, node: Node, steps: list[Node]) -> Code:
    if node.name in scope.bound:
        return scope.bound[node.name]
    name = node.name.removeprefix(".")
    if name not in scope.variables:
        if name in TYPES:
            return lambda _: TYPES[name]
        known = [*sorted(scope.variables), *(each for each in scope.bound if each.isidentifier())]
        raise CompileError(f"there is no variable {quote(name)} here.{suggest(name, known)}", node.offset)
    keys = takewhile(lambda key: type(key.value) in (str, int), (step.parts[1] for step in steps))
    scope.references.append(Reference(name, tuple(key.value for key in keys), node.offset))

    def read(frame: Frame) -> Json:
        value = frame[0].get(name, ABSENT)
        if value is ABSENT:
            raise MissingError(f"{name} is not set")
        return value

    return read


def _step(scope: Scope, node: Node, reads: list[Reference], testing: bool) -> _Step:
    key = node.parts[1]
    compute = None if key.form == "literal" else scope.compile(key)
    return _Step(key.value, compute, node.optional or testing, node, reads)


def _is_plain(steps: list[_Step]) -> bool:
    return all(type(step.key) is str for step in steps)


def _quick_walk(start: Code, steps: list[_Step]) -> Code:
    """Through maps that remember, for as long as it finds values. `_walk` takes over at anything else."""
    keys = tuple(enumerate(step.key for step in steps))
    optional = any(step.optional for step in steps)

    def walk(frame: Frame) -> Json:
        value = start(frame)
        for done, key in keys:
            known = getattr(value, "known", None)
            found = None if known is None else known.get(key) or value.get(key)
            if found is None or found is ABSENT:
                return _walk(value, steps[done:], frame, optional and any(step.optional for step in steps[:done]))
            value = found
        return Optional(value) if optional else value

    return walk


def _full_walk(start: Code, steps: list[_Step], frame: Frame) -> Json:
    try:
        value = start(frame)
    except PendingError:
        run_all([step.compute for step in steps if step.compute], frame)
        raise
    return _walk(value, steps, frame, False)


def _walk(value: Json, steps: list[_Step], frame: Frame, optional: bool) -> Json:
    remaining = iter(steps)
    above = None
    try:
        for step in remaining:
            if type(value) is Optional:
                if value is NONE:
                    return NONE
                optional, value = True, value.value
            optional = optional or step.optional
            key = step.key if step.compute is None else _computed(step.compute(frame))
            found = _find(value, key, step)
            if found is ABSENT:
                if optional:
                    return NONE
                raise _missing(value, key, step, above, frame)
            above = (value, key, step) if found is None else None
            value = found
    except PendingError:
        run_all([step.compute for step in remaining if step.compute], frame)
        raise
    return Optional(value) if optional else value


def _computed(key: Json) -> Json:
    if type(key) is str and len(key) > SHORT_TEXT:
        spend_on_text(len(key))
    return key


def _find(value: Json, key: Json, step: _Step) -> Json:
    holder = kind(value)
    if holder == "map":
        if type(key) is str:
            return value.get(key, ABSENT) if isinstance(value, dict) else value.get(key)
        return look_up(value, key)
    if holder == "list":
        if kind(key) not in NUMBERS or (type(key) is float and not key.is_integer()):
            advice = " Use map() to read a field of every item." if type(key) is str else ""
            raise EvaluationError(f"{step.operand_text} is a list, so its index must be a whole number.{advice}")
        return value[int(key)] if 0 <= key < len(value) else ABSENT
    if value is None:
        return ABSENT
    raise EvaluationError(f"cannot read {step.text}: {step.operand_text} is {a_kind(value)}, not a map or a list")


def look_up(holder: Json, key: Json) -> Json:
    """A map's value for any key, or ABSENT."""
    if kind(key) not in ("string", "int", "uint", "bool", "double"):
        raise EvaluationError(f"a map's key must be a string, an int, a uint or a bool, not {a_kind(key)}")
    if isinstance(holder, dict):
        return holder.get(stored_key(key), ABSENT)
    return holder.get(key) if type(key) is str else ABSENT


def _missing(
    value: Json, key: Json, step: _Step, above: tuple[Json, Json, _Step] | None, frame: Frame
) -> EvaluationError:
    computed = step.compute is not None
    if isinstance(value, LazyMap) and type(key) is not str:
        # No wait would end: JSON has no such key.
        return MissingError(f"{step.text} is not there: the map's keys are strings. Use string(x) as the key.")
    if isinstance(value, LazyMap | LazyList):
        return value.missing(_segment(key), computed=computed)
    if above and isinstance(above[0], LazyMap | LazyList):
        holder, null_key, null_step = above
        if null_step.compute:
            # Only a path's last key can be kept out of the message.
            return above[0].missing(_segment(null_key), computed=True)
        error: MissingError = holder.missing(_segment(null_key), _segment(key), computed=computed)
        return error
    wait: PendingError | None = None
    if WAIT_IN_RESULT in frame[0]:
        wait = frame[0][WAIT_IN_RESULT](frame[0], step.reads, step.text)
    return wait or MissingError(
        f"{step.text} is not there" + (f": {step.operand_text} is null" if value is None else "")
    )


def _segment(key: Json) -> str | int:
    if isinstance(key, int) or (type(key) is float and key.is_integer()):
        return int(key)
    return key if type(key) is str else kind(key)
