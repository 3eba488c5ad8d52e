"""Compiles an expression's tree to closures. `compile_program` is the package's entry point."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from function.expressions.access import compile_access
from function.expressions.comparing import OPTIONAL_COMPARED
from function.expressions.kinds import NONE, Optional, a_kind, kind, stored_key
from function.expressions.library import FUNCTIONS
from function.expressions.library.regex import PATTERN_TAKERS, LiteralPattern
from function.expressions.macros import MACROS
from function.expressions.model import CompileError, EvaluationError, Program
from function.expressions.parser import parse
from function.expressions.result import to_json
from function.expressions.scope import Code, Frame, Scope, run_all
from function.expressions.tree import Node
from function.values import Json
from function.values.errors import BadSyntaxError, LimitError
from function.values.hints import did_you_mean, quote
from function.values.work import SHORT_TEXT, spend, spend_on_text

_CALLABLE = [key for key in (*MACROS, *FUNCTIONS) if key[1][0].isalpha()]
_NAMESPACES = {name.partition(".")[0] for _, name in _CALLABLE if "." in name}
_VARIADIC = ("math.greatest", "math.least")
_COMPARISONS = ("_==_", "_!=_", "@in")
_PARSING_WORK, _NODE_WORK = 40, 12


def compile_program(source: str, variables: Collection[str]) -> Program:
    """Raises CompileError, or LimitError when the step has done too much work."""
    scope = Scope(variables, _compile)
    try:
        tree = parse(source)
        weight = tree.size()
        spend(_PARSING_WORK + _NODE_WORK * weight + len(source) // 8)
        code = scope.compile(tree)
    except RecursionError:
        raise CompileError("the expression is nested too deeply. Move a part of it into a variable.", 0) from None
    slots = [None] * scope.slots

    def evaluate(values: Mapping[str, Json], *, lazily: bool = False) -> Json:
        spend(weight)
        try:
            value = code([values, *slots])
            if lazily or (type(value) is str and len(value) <= SHORT_TEXT) or type(value) in (int, bool):
                return value
            return to_json(value)
        except RecursionError:
            raise LimitError("an expression, with the variables and values that it reads, nests too deeply") from None

    references = sorted(set(scope.references), key=lambda reference: (reference.offset, -len(reference.path)))
    return Program(source, tuple(references), evaluate, partial(evaluate, lazily=True), tree.may_give_optional())


def _compile(scope: Scope, node: Node) -> Code:
    if node.form == "literal":
        value = node.value
        return lambda _: value
    if node.form in ("name", "step"):
        return compile_access(scope, node)
    if node.form in ("list", "map"):
        parts = [scope.compile(part) for part in node.parts]
        build = _list if node.form == "list" else _map
        if _is_constant(node):
            constant: Json = build([part.value for part in node.parts], node.marked)
            return lambda _: constant.copy()
        return lambda frame: build(run_all(parts, frame), node.marked)
    return _call(scope, as_called(node, scope.bound, scope.variables))


def _is_constant(node: Node) -> bool:
    """Whether a list or map is of literals alone, and building it can neither fail nor count as work."""
    keys = [part.value for part in node.parts[::2]] if node.form == "map" else []
    return (
        not node.marked
        and all(part.form == "literal" for part in node.parts)
        and all(type(key) is str and len(key) <= SHORT_TEXT for key in keys)
        and len(set(keys)) == len(keys)
    )


def as_called(node: Node, bound: Collection[str], variables: Collection[str]) -> Node:
    """A call, with the name and the arguments by which the tables of functions and macros know it."""
    node = _qualified(node, bound, variables)
    if node.name in _VARIADIC and len(node.parts) > 1:
        return replace(node, parts=(Node("list", node.offset, parts=node.parts),))
    return node


def _qualified(node: Node, bound: Collection[str], variables: Collection[str]) -> Node:
    """To the parser, `math.abs(x)` is a method of a variable `math`."""
    if node.form != "method" or node.parts[0].form != "name" or node.parts[0].name not in _NAMESPACES:
        return node
    space = node.parts[0].name
    name = f"{space}.{node.name}"
    if ("call", name) not in _CALLABLE and (space in bound or space in variables):
        return node
    return Node("call", node.parts[0].offset, name, node.parts[1:])


def _call(scope: Scope, node: Node) -> Code:
    key = (node.form, node.name)
    callee = MACROS.get(key) or FUNCTIONS.get(key)
    if callee is None:
        raise CompileError(_unknown(node), _name_offset(node))
    if len(node.parts) not in callee.counts:
        given = len(node.parts) - (node.form == "method")
        message = f"{node.name}() cannot take {given} argument{'' if given == 1 else 's'}. Write {callee.usage}."
        raise CompileError(message, _name_offset(node))
    if key in MACROS:
        return MACROS[key].compile(scope, node)
    if node.name in _COMPARISONS:
        _refuse_optional_beside_constant(node)
    arguments = [scope.compile(part) for part in node.parts]
    if node.name in PATTERN_TAKERS and type(node.parts[1].value) is str:
        arguments[1] = _pattern(node.parts[1])
    call = FUNCTIONS[key].call

    def run(frame: Frame) -> Json:
        return call(run_all(arguments, frame))

    return run


def _refuse_optional_beside_constant(comparison: Node) -> None:
    """The usual form of a mistake that evaluating would find, told early so that `check` sees it."""
    left, right = comparison.parts
    listed = right.parts if comparison.name == "@in" and right.form == "list" else (right,)
    if (left.gives_optional() and any(each.form == "literal" for each in listed)) or (
        right.gives_optional() and left.form == "literal"
    ):
        raise CompileError(OPTIONAL_COMPARED, comparison.offset)


def _name_offset(node: Node) -> int:
    # The parser places a call at its parenthesis; `_qualified` has already moved one with a namespace.
    return node.offset if "." in node.name else max(node.offset - len(node.name), 0)


def _unknown(node: Node) -> str:
    for key in _CALLABLE:
        # Whoever writes uuid() or date() is not looking for the format of that name.
        if key[1].rpartition(".")[2] == node.name and not key[1].startswith("format."):
            advice = f" Write {(MACROS.get(key) or FUNCTIONS[key]).usage}."
            break
    else:
        advice = did_you_mean(node.name, dict.fromkeys(name for _, name in _CALLABLE))
    return f"there is no {'method' if node.form == 'method' else 'function'} {quote(node.name)}.{advice}"


def _pattern(literal: Node) -> Code:
    try:
        pattern = LiteralPattern(literal.value)
    except BadSyntaxError as error:
        raise CompileError(str(error), literal.offset) from None
    return lambda _: pattern


def _list(items: list[Json], marked: frozenset[int]) -> list[Json]:
    if not marked:
        return items
    kept = ((index, item) for index, item in enumerate(items) if index not in marked or item is not NONE)
    return [_unwrapped(item) if index in marked else item for index, item in kept]


def _map(parts: list[Json], marked: frozenset[int]) -> dict[Json, Json]:
    entries: dict[Json, Json] = {}
    for index in range(1, len(parts), 2):
        key, value = parts[index - 1], parts[index]
        if kind(key) not in ("string", "int", "uint", "bool"):
            raise EvaluationError(f"a map's key cannot be {a_kind(key)}. Convert it with string(x).")
        if type(key) is str and len(key) > SHORT_TEXT:
            spend_on_text(len(key))
        if index in marked:
            if value is NONE:
                continue
            value = _unwrapped(value)
        key = stored_key(key)
        if key in entries:
            raise EvaluationError(f"entry {index // 2 + 1} of a map repeats an earlier key")
        entries[key] = value
    return entries


def _unwrapped(value: Json) -> Json:
    if type(value) is not Optional:
        raise EvaluationError(f"what is marked with ? must be an optional, not {a_kind(value)}. Remove the ?.")
    return value.value
