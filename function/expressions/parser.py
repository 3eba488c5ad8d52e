"""From source to a tree. This is the only use of cel-expr-python, whose evaluator can kill the process."""

import functools
import re
from typing import Any

from cel.expr import syntax_pb2  # type: ignore[import-untyped]
from cel_expr_python import cel  # type: ignore[import-untyped]
from google.protobuf import any_pb2
from google.protobuf.message import DecodeError

from function.expressions.kinds import UInt
from function.expressions.model import CompileError
from function.expressions.tree import Form, Node
from function.values.hints import printable

SOURCE_CHARACTERS = 16_384
DEPTH = 32
"""The library's own limit, which it has no option for."""

_TOO_DEEP = (
    f"the expression is nested too deeply: the limit is {DEPTH} levels, and each link of a chain such as a.b.c or "
    "a + b + c is a level. Move a part of it into a variable."
)
_ERROR = re.compile(r"<input>:(-?\d+):(-?\d+): (?:Syntax error: )?(.*)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STEPS = {"_[_]": (False, False), "_[?_]": (True, False), "_?._": (True, True)}


def parse(source: str) -> Node:
    if len(source) > SOURCE_CHARACTERS:
        message = f"the expression is too long: the limit is {SOURCE_CHARACTERS:,} characters. Split it into variables."
        raise CompileError(message, SOURCE_CHARACTERS)
    if stray := _SURROGATE.search(source):
        raise CompileError("the expression is not valid UTF-8", stray.start())
    if not source.strip():
        raise CompileError("the expression is empty", 0)
    try:
        serialized = _environment().compile(source, disable_check=True).serialize()
        parsed = syntax_pb2.ParsedExpr.FromString(any_pb2.Any.FromString(serialized).value)
    except DecodeError:
        raise CompileError(_TOO_DEEP, 0) from None
    except (RuntimeError, UnicodeError) as error:
        raise _syntax_error(str(error), source) from None
    return _node(parsed.expr, parsed.source_info.positions)


@functools.cache
def _environment() -> Any:
    config = cel.NewEnvConfigFromYaml("stdlib:\n  disable_macros: true\nextensions:\n- name: optional\n")
    return cel.NewEnv(config=config, options=cel.Options(enable_pratt_parser=True))


def _syntax_error(report: str, source: str) -> CompileError:
    if "recursion limit" in report.partition("\n")[0]:
        return CompileError(_TOO_DEEP, 0)
    found = _ERROR.search(report)
    if not found:
        return CompileError("syntax error", 0)
    line_start = sum(len(line) + 1 for line in source.split("\n")[: max(int(found[1]) - 1, 0)])
    offset = min(max(line_start + int(found[2]) - 1, 0), len(source))
    reason = found[3].removesuffix(" [INVALID_ARGUMENT]")[:200]
    return CompileError(f"syntax error: {printable(reason)}", offset)


def _node(expr: Any, positions: Any) -> Node:
    offset = positions.get(expr.id, 0)
    match expr.WhichOneof("expr_kind"):
        case "const_expr":
            kind = expr.const_expr.WhichOneof("constant_kind")
            value: Any = None if kind == "null_value" else getattr(expr.const_expr, kind)
            return Node("literal", offset, value=UInt(value) if kind == "uint64_value" else value)
        case "ident_expr":
            return Node("name", offset, expr.ident_expr.name)
        case "select_expr":
            key = Node("literal", offset, value=expr.select_expr.field)
            return Node("step", offset, parts=(_node(expr.select_expr.operand, positions), key), dotted=True)
        case "call_expr":
            return _call(expr.call_expr, offset, positions)
        case "list_expr":
            items = tuple(_node(item, positions) for item in expr.list_expr.elements)
            return Node("list", offset, parts=items, marked=frozenset(expr.list_expr.optional_indices))
        case "struct_expr":
            return _map(expr.struct_expr, offset, positions)
        case "comprehension_expr":
            # Only optMap and optFlatMap are expanded, and to loops over nothing that just bind a name.
            loop = expr.comprehension_expr
            name = Node("name", offset, loop.accu_var)
            bound = (name, _node(loop.accu_init, positions), _node(loop.result, positions))
            return Node("call", offset, "cel.bind", bound)
    raise CompileError("syntax error", offset)


def _call(call: Any, offset: int, positions: Any) -> Node:
    parts = tuple(_node(argument, positions) for argument in call.args)
    name = call.function
    if name in _STEPS:
        optional, dotted = _STEPS[name]
        return Node("step", offset, parts=parts, optional=optional, dotted=dotted)
    form: Form = "call"
    if call.HasField("target"):
        form, parts = "method", (_node(call.target, positions), *parts)
    return Node(form, offset, name.removeprefix("."), parts)


def _map(struct: Any, offset: int, positions: Any) -> Node:
    if struct.message_name:
        raise CompileError("there are no message types. Write a map as {'key': value}, with no name before it.", offset)
    parts = tuple(_node(part, positions) for entry in struct.entries for part in (entry.map_key, entry.value))
    marked = frozenset(2 * index + 1 for index, entry in enumerate(struct.entries) if entry.optional_entry)
    return Node("map", offset, parts=parts, marked=marked)
