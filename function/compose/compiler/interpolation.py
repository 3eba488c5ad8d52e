"""Compiling a value with `${}` and `$if` in it."""

import re
from functools import partial

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import caret, compile_expression
from function.compose.plan.expressions import Constant, Expression, ListOf, MapOf, Node, Text
from function.step.notices import Place
from function.values import Json
from function.values.go.fmt import plain_text
from function.values.hints import describe_type
from function.values.work import spend, spend_on_text

IF = "$if"

_OPENING = re.compile(r"\$\$\{|\$\{")
# What an expression's end depends on: braces, and the strings and comments in which they do not count.
_TOKEN = re.compile(
    r"""(?<![\w])(?:[bB]?[rR]|[rR][bB])(?P<raw>'''|\"\"\"|'|").*?(?P=raw)"""
    r"""|(?P<quote>'''|\"\"\"|'|")(?:\\.|[^\\])*?(?P=quote)"""
    r"""|//[^\n]*\n|(?P<mark>[{}'"]|//)""",
    re.DOTALL,
)


def compile_node(compiler: Compiler, place: Place, value: Json) -> Node:
    # Each value has a copy of the place above it.
    spend(1 + len(place) // 8)
    if type(value) is str:
        return _string(compiler, place, value)
    if type(value) is list:
        items = tuple(compile_node(compiler, (*place, index), item) for index, item in enumerate(value))
        constants = [item.value for item in items if isinstance(item, Constant)]
        return Constant(constants) if len(constants) == len(items) else ListOf(items)
    return _map(compiler, place, value) if type(value) is dict else Constant(value)


def _map(compiler: Compiler, place: Place, mapping: dict[str, Json]) -> Node:
    fixed: dict[str, Json] = {}
    fields: list[tuple[str | Text, Node]] = []
    for written in sorted(mapping.keys() - {IF}):
        key = _text(compiler, (*place, written), written)
        node = compile_node(compiler, (*place, written), mapping[written])
        if isinstance(key, str) and isinstance(node, Constant):
            fixed[key] = node.value
        else:
            fields.append((key, node))
    condition = _if(compiler, (*place, IF), mapping[IF]) if IF in mapping else None
    return MapOf(fixed, tuple(fields), condition) if fields or condition else Constant(fixed)


def _if(compiler: Compiler, place: Place, written: Json) -> Expression | None:
    if type(written) not in (str, bool):
        compiler.invalid(place, f"must be an expression, not {describe_type(written)}.")
        return None
    return compile_expression(compiler, place, written if type(written) is str else str(written).lower())


def _string(compiler: Compiler, place: Place, written: str) -> Node:
    text = _text(compiler, place, written)
    if isinstance(text, str):
        return Constant(text)
    match text.parts:
        case (Expression() as alone,):
            return alone
        case (Expression(), str(end)) if not end.strip("\n"):
            return Text(text.parts, finish=partial(_finish_block, end))
    return text


def _finish_block(end: str, value: Json) -> Json:
    """An expression alone in a YAML block is followed by the block's newline, which only text can take."""
    return plain_text(value) + end if isinstance(value, str | int | float) else value


def compile_text(compiler: Compiler, place: Place, written: str) -> Constant | Text:
    """For a field that is always a string, even when it is one expression."""
    text = _text(compiler, place, written)
    return Constant(text) if isinstance(text, str) else text


def _text(compiler: Compiler, place: Place, written: str) -> str | Text:
    parts: list[str | Expression] = []
    position = 0
    while opening := _OPENING.search(written, position):
        spend(1)
        parts.append(written[position : opening.start()])
        if opening[0] == "$${":
            parts.append("${")
            position = opening.end()
        elif (end := _closing_brace(written, opening.end())) is not None:
            parts.append(compile_expression(compiler, place, written[opening.end() : end], in_text=True))
            position = end + 1
        else:
            message = 'this "${" is never closed. For the text itself, write "$${".'
            compiler.invalid(place, f"{message}\n{caret(written, opening.start())}")
            return written
    parts.append(written[position:])
    if all(isinstance(part, str) for part in parts):
        return "".join(map(str, parts))
    return Text(tuple(part for part in parts if part != ""))


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for token in _TOKEN.finditer(text, start):
        spend(1)
        if token["mark"] in ("'", '"'):
            return None
        if token["mark"] == "//":
            spend_on_text(len(text) - token.end())  # It is no comment, which took the rest of the text to tell.
        depth += {"{": 1, "}": -1}.get(token["mark"], 0)
        if not depth:
            return token.start()
    return None
