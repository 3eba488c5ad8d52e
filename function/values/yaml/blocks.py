"""A quick reader for the YAML that templates mostly write: block maps and lists, one scalar to a line.

It takes a line at a time from one regexp, which is several times faster than libyaml's events. It gives up on anything
else, mistakes included, and leaves that to `GoBuilder`. A test holds the two to the same answers.
"""

import math
import re
from typing import Any

from function.values import Json
from function.values.work import spend
from function.values.yaml.reader import GoBuilder, YamlError
from function.values.yaml.scalars import MAY_NOT_BE_TEXT, read_plain

_START = r"""(?:[^-?:,\[\]{}#&*!|>'"%@`\s]|-(?=\S))"""
_PLAIN = rf"{_START}[^\s:]*+(?::(?=\S)[^\s:]*+| ++(?=[^\s#:])[^\s:]*+)*+"
_END = r"(?: ++(?:#.*+)?)?\n"
# The margin with any dashes; then a key; then a plain scalar, a simple quoted one, or anything else.
_LINE = re.compile(
    rf"""(?: *+(?:#.*+)?\n)*+( *+)((?:-(?: ++|(?=\n)))*+)(?:({_PLAIN}|"[^"\\\n]*+"|'[^'\n]*+') *+:(?: ++|(?=\n)))?"""
    rf"""(?:({_PLAIN}){_END}|("[^"\\\n]*+"|'[^'\n]*+'){_END}|(?:#.*+)?\n|\Z"""
    r"""|(\|-?) *+\n((?:\1 .*+\n| *+\n)*+)|(.++)\n)"""
)
_UNUSUAL = re.compile(r"[^\n -~\xa1-\u167f\u2010-\u2027\u3001-\ud7ff]|^(?:---|\.\.\.)", re.MULTILINE)
_USUAL_BYTES = bytes(range(32, 127)) + b"\n"
_DEEPEST, _LONGEST_KEY = 100, 256
_LINE_WORK = 2


class UnusualError(Exception):
    """The text is not of the simple kind."""


def read_blocks(text: str) -> Json:
    """The one document in the text, which ends with a line break."""
    spend(_LINE_WORK * text.count("\n") + len(text) // 64)
    is_usual = text.isascii() and not text.encode().translate(None, _USUAL_BYTES) and "..." not in text
    if (not is_usual or "---" in text) and _UNUSUAL.search(text):
        raise UnusualError
    root: list[Json] = [None]
    # The open map or list, and its column; and those around it.
    current: Any = None
    column = -1
    outer: list[tuple[Any, int]] = []
    # Where a value goes that starts on a later line, if one may.
    holder: Any = root
    slot: Any = 0
    for margin, dashes, key, plain, quoted, header, block, other in _LINE.findall(text):
        at = len(margin)
        if dashes:
            current, column, holder, slot = _items(dashes, at, current, column, outer, holder, slot)
            at += len(dashes)
        if key:
            if holder is not None and at > column:
                outer.append((current, column))
                holder[slot] = current = {}
                column = at
            elif at != column or type(current) is list:
                current, column = _closed_to(at, dict, current, column, outer)
            holder, slot = current, _key(key) if key[0] in _ODD_KEY_STARTS and (len(key) < 6 or key[0] < "A") else key
            if len(key) > _LONGEST_KEY:
                raise UnusualError
            holder[slot] = None
        if plain:
            value = _plain(plain) if plain[0] in MAY_NOT_BE_TEXT else plain
        elif quoted or header or other:
            value = quoted[1:-1] if quoted else _literal(header, block, at) if header and key else _flow(other)
        else:
            continue
        if holder is None or not (key or dashes or at > column >= 0):
            raise UnusualError
        holder[slot], holder = value, None
    return root[0]


_ODD_KEY_STARTS = MAY_NOT_BE_TEXT | set("\"'<")


def _items(
    dashes: str, at: int, current: Any, column: int, outer: list[tuple[Any, int]], holder: Any, slot: Any
) -> tuple[Any, int, Any, Any]:
    """Starts a list item for each dash."""
    for offset in (0,) if len(dashes) < 3 else [offset for offset, each in enumerate(dashes) if each == "-"]:
        if holder is not None and (at + offset > column or (at + offset == column and type(current) is dict)):
            outer.append((current, column))
            holder[slot] = current = []
            column = at + offset
        else:
            current, column = _closed_to(at + offset, list, current, column, outer)
        holder, slot = current, len(current)
        current.append(None)
    if len(outer) > _DEEPEST:
        raise UnusualError
    return current, column, holder, slot


def _closed_to(at: int, kind: type, current: Any, column: int, outer: list[tuple[Any, int]]) -> tuple[Any, int]:
    """The open map or list at that column, once those within it are closed."""
    while column > at or (column == at and kind is dict and type(current) is list):
        current, column = outer.pop()
    if column != at or type(current) is not kind:
        raise UnusualError
    return current, column


def _key(written: str) -> str:
    if written[0] in "\"'":
        return written[1:-1]
    if written == "<<" or read_plain(written) != written:
        raise UnusualError
    return written


def _plain(written: str) -> Json:
    value = read_plain(written)
    if type(value) is float and not math.isfinite(value):
        raise UnusualError
    return value


def _literal(header: str, block: str, column: int) -> str:
    margin = block[: len(block) - len(block.lstrip(" "))]
    lines = block.split("\n")[:-1]
    if len(margin) <= column or lines[0] == margin:
        raise UnusualError
    if not all(line.startswith(margin) or not line.strip(" ") for line in lines):
        raise UnusualError
    return "\n".join([line[len(margin) :] for line in lines]).rstrip("\n") + ("\n" if header == "|" else "")


def _flow(written: str) -> Json:
    """A value in brackets or quotes, if it ends on its line."""
    if written in ("{}", "[]"):
        return {} if written == "{}" else []
    if written[:1] not in ("[", "{", '"', "'") or "&" in written or written.count("[") + written.count("{") > _DEEPEST:
        raise UnusualError
    try:
        return GoBuilder().first(f"k: {written}\n")["k"]
    except YamlError:
        raise UnusualError from None
