"""Cuts a template into text and actions, and each action into tokens. Comments and trimmed space end here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from function.gotemplate.errors import TemplateError
from function.gotemplate.syntax.tree import Text
from function.values.hints import quote
from function.values.work import spend

_SPACE = " \t\r\n"
_TRIMS_LEFT = tuple(f"-{space}" for space in _SPACE)
_NUMBER = (
    r"(?:0[xX][0-9a-fA-F_]*+(?:\.[0-9a-fA-F_]*+)?(?:[pP][-+]?[0-9_]*+)?|0[oObB][0-9_]*+"
    r"|[0-9_]*+(?:\.[0-9_]*+)?(?:[eE][-+]?[0-9_]*+)?)i?"
)
_TOKEN = re.compile(
    r'(?P<string>"(?:[^"\\\n]|\\.)*+"|`[^`]*+`)'
    r"|(?P<character>'(?:[^'\\\n]|\\.)*+')"
    rf"|(?P<number>(?=[-+0-9]|\.[0-9])[-+]?{_NUMBER}(?:[-+]{_NUMBER})?\w*+)"
    r"|(?P<field>\.\w++)|(?P<dot>\.)|(?P<variable>\$\w*+)|(?P<word>\w++)"
    r"|(?P<sign>:=|[=|(),])"
)
_SPACES = re.compile(r"[ \t\r\n]*+")
_NAMES = ("field", "dot", "variable", "word")
_AFTER_NAME = _SPACE + ".,|:)("
_TOKEN_WORK = 10


class Token(NamedTuple):
    kind: str
    """A group of the pattern above; the sign itself for a sign; or "end", which closes every action."""
    text: str
    offset: int
    spaced: bool
    """Whether space stands before it."""


def scan(source: str, left: str, right: str) -> Iterator[Text | list[Token]]:
    position = 0
    while (opening := source.find(left, position)) >= 0:
        text, inside = source[position:opening], opening + len(left)
        if source.startswith(_TRIMS_LEFT, inside):
            text, inside = text.rstrip(_SPACE), inside + 2
        if text:
            yield Text(position, text)
        if source.startswith("/*", inside):
            spend(_TOKEN_WORK)
            position = _after_comment(source, inside, right)
        else:
            tokens, position = _action(source, opening, inside, right)
            yield tokens
    if position < len(source):
        yield Text(position, source[position:])


def _skip_space(source: str, position: int) -> int:
    spaces = _SPACES.match(source, position)
    return spaces.end() if spaces else position


def _after_closing(source: str, position: int, right: str) -> int | None:
    """Where text starts again, if the action closes at this position."""
    if source.startswith(right, position):
        return position + len(right)
    if source.startswith("-" + right, position) and source[position - 1] in _SPACE:
        return _skip_space(source, position + 1 + len(right))
    return None


def _after_comment(source: str, start: int, right: str) -> int:
    end = source.find("*/", start + 2) + 2
    if end == 1:
        raise TemplateError('this comment is never closed. Add "*/"', start)
    trims = source.startswith("-" + right, end + 1) and source[end] in _SPACE
    after = _after_closing(source, end + trims, right)
    if after is None:
        raise TemplateError(f"a comment must be followed at once by {quote(right)}", end)
    return after


def _action(source: str, opening: int, position: int, right: str) -> tuple[list[Token], int]:
    tokens: list[Token] = []
    while True:
        spend(_TOKEN_WORK)
        start = _skip_space(source, position)
        if (after := _after_closing(source, start, right)) is not None:
            return [*tokens, Token("end", right, start, True)], after
        if start == len(source):
            raise TemplateError(f"this action is never closed. Add {quote(right)}", opening)
        match = _TOKEN.match(source, start)
        if not match or not match.lastgroup:
            unclosed = source[start] in "\"'`"
            raise TemplateError(
                "this quote is never closed" if unclosed else f"unexpected {quote(source[start])}", start
            )
        kind = match[0] if match.lastgroup == "sign" else match.lastgroup
        tokens.append(Token(kind, match[0], start, start > position))
        position = match.end()
        following = source[position : position + 1]
        if kind in _NAMES and following not in _AFTER_NAME and not source.startswith(right, position):
            advice = '. Read a key that has a "-" with index, as in (index .labels "a-b")' if following == "-" else ""
            raise TemplateError(f"unexpected {quote(following)} after {quote(match[0])}{advice}", position)
