"""A quick reader for the YAML that templates and people mostly write: block maps and lists, one scalar to a line.

It takes a line at a time from one regexp, which is several times faster than libyaml's events. It gives up on anything
else, mistakes included, and leaves that to `reader.py`. A test holds the two to the same answers.
"""

import json
import math
import re
from contextlib import suppress
from typing import Any

from function.values import Json
from function.values.work import spend
from function.values.yaml.reader import Builder, GoBuilder, YamlError
from function.values.yaml.scalars import KEYWORDS, NUMBER_STARTS, read_plain

# `_UNUSUAL` leaves no white space but spaces and line breaks, and naming them is quicker than \s.
_START = r"""(?!-[ \n])[^?:,\[\]{}#&*!|>'"%@` \n]"""
_PLAIN = rf"{_START}[^ \n:]*+(?::(?=[^ \n])[^ \n:]*+| ++(?=[^ \n#:])[^ \n:]*+)*+"
# Matches no more than `_PLAIN` does, and most of what it does in fewer steps.
_WORD = r"[a-zA-Z0-9][^ \n:]*+"
_QUOTED = r"""(?:"[^"\\\n]*+"|'[^'\n]*+')"""
_END = r"(?: ++(?:#.*+)?)?\n"
# The margin with any dashes; then a key; then a plain scalar, a simple quoted one, or anything else.
_LINE = re.compile(
    rf"""(?: *+(?:#.*+)?\n)*+( *+)((?:-(?: ++|(?=\n)))*+)"""
    rf"""(?:({_WORD}(?=:[ \n])|{_PLAIN}|{_QUOTED}) *+:(?: ++|(?=\n))|)"""
    rf"""(?:\n|({_WORD}(?=\n)|{_PLAIN})(?:\n|{_END})|({_QUOTED}){_END}|#.*+\n|\Z"""
    r"""|(\|-?) *+\n((?:\1 .*+\n| *+\n)*+)|(.++)\n)"""
)
_UNUSUAL = re.compile(r"[^\n -~\xa1-\u167f\u2010-\u2027\u2060-\u2fff\u3001-\ud7ff]|^(?:---|\.\.\.)", re.MULTILINE)
_DOCUMENT_START = re.compile(r"\n--- *(?=\n)")
_USUAL_BYTES = bytes(range(32, 127)) + b"\n"
_DEEPEST, _LONGEST_KEY = 100, 256
_LINE_WORK = 2
_ODD_KEY_STARTS = NUMBER_STARTS | set("\"'<")
# go-yaml has no escape for a slash, or for half a surrogate pair.
_ONLY_JSON = re.compile(r"\\(?:/|u[dD])")


class UnusualError(Exception):
    """The text is not of the simple kind."""


def read_file(text: str) -> list[Json]:
    """Every document, as `Builder` reads them. Raises YamlError."""
    if text.endswith("\n"):
        with suppress(UnusualError):
            first, *rest = (read_blocks(f"{each}\n", strict=True) for each in _DOCUMENT_START.split(f"\n{text[:-1]}"))
            return rest if first is None else [first, *rest]
    return Builder().build(text)


def read_blocks(text: str, *, strict: bool = False) -> Json:
    """The one document in the text, which ends with a line break. As `GoBuilder` reads it, or `Builder` if `strict`."""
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
    # `findall` is quicker, but a file may be a large CRD, whose first folded description ends the reading.
    lines = (each.groups("") for each in _LINE.finditer(text)) if strict else _LINE.findall(text)
    for margin, dashes, key, plain, quoted, header, block, other in lines:
        at = len(margin)
        if dashes:
            current, column, holder, slot = _items(dashes, at, current, column, outer, holder, slot)
            at += len(dashes)
        if key:
            if holder is not None and at > column:
                outer.append((current, column))
                holder[slot] = current = {}
                column = at
            while column > at or (column == at and type(current) is list):
                current, column = outer.pop()
            if column != at or len(key) > _LONGEST_KEY:
                raise UnusualError
            holder, slot = current, _key(key) if key[0] in _ODD_KEY_STARTS or key in KEYWORDS else key
            if strict and (slot in holder or len(outer) > _DEEPEST):
                raise UnusualError
            holder[slot] = None
        if plain:
            value = _plain(plain) if plain[0] in NUMBER_STARTS or plain in KEYWORDS else plain
        elif quoted or header or other:
            value = quoted[1:-1] if quoted else _literal(header, block, at) if header and key else _flow(other, strict)
        else:
            continue
        if holder is None or not (key or dashes or at > column >= 0):
            raise UnusualError
        holder[slot], holder = value, None
    return root[0]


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
            while column > at + offset:
                current, column = outer.pop()
            if column != at + offset or type(current) is not list:
                raise UnusualError
        holder, slot = current, len(current)
        current.append(None)
    if len(outer) > _DEEPEST:
        raise UnusualError
    return current, column, holder, slot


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
    # The first line with text sets the margin, unless a blank line before it is longer.
    blank, _, margin = block[: len(block) - len(block.lstrip(" \n"))].rpartition("\n")
    if len(margin) <= column or margin + " " in blank:
        raise UnusualError
    lines = block.split("\n")[:-1]
    if not all(line.startswith(margin) or not line.strip(" ") for line in lines):
        raise UnusualError
    return "\n".join([line[len(margin) :] for line in lines]).rstrip("\n") + ("\n" if header == "|" else "")


def _with_short_keys(mapping: dict[str, Json]) -> dict[str, Json]:
    # YAML looks 1,024 characters ahead for a key's colon, and an escape takes up to six.
    if max(map(len, mapping), default=0) > _LONGEST_KEY // 2:
        raise UnusualError
    return mapping


_JSON = json.JSONDecoder(object_hook=_with_short_keys, parse_int=_plain, parse_float=_plain, parse_constant=_plain)


def _flow(written: str, strict: bool) -> Json:
    """A value in brackets or quotes, if it ends on its line."""
    if written in ("{}", "[]"):
        return {} if written == "{}" else []
    if written[:1] not in ("[", "{", '"', "'") or "&" in written or written.count("[") + written.count("{") > _DEEPEST:
        raise UnusualError
    if not strict and " :" not in written and not _ONLY_JSON.search(written):
        # What `toJson` and `quote` write.
        spend(_LINE_WORK * sum(map(written.count, ",[{")) if written[0] in "[{" else 0)
        with suppress(ValueError):
            return _JSON.decode(written)
    try:
        return (Builder() if strict else GoBuilder()).build(f"k: {written}\n")[0]["k"]
    except YamlError:
        raise UnusualError from None
