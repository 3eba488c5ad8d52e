"""Finds where a character of a YAML string is written, whatever the string's style."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

import yaml

from function.values.yaml import events as yamlevents

Position = tuple[int, int]
"""A line and a column, counted from 0."""

LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")
_ESCAPE = r"\\u[dD][89abAB]\w\w\\u\w{4}|\\(?:x\w\w|u\w{4}|U\w{8}|\S)"
_CHARACTER = {'"': re.compile(rf"{_ESCAPE}|[^\s\\]"), "'": re.compile(r"''|\S")}
_VISIBLE = re.compile(r"\S")


class Strings:
    """Indenting, folding and escaping change only the space in a string. So its nth visible character is the nth
    that is written, if an escape counts as the character that it stands for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]
        self._scalars = dict(_scalars(text))

    def position(self, entry: Position, offset: int) -> Position | None:
        """`entry` is that of the string's key, or of the string in a list. An offset in space means what follows."""
        if (scalar := self._scalars.get(entry)) is None:
            return None
        visible = len(_VISIBLE.findall(scalar.value))
        if not visible:
            return None
        before = min(len(_VISIBLE.findall(scalar.value, 0, offset)), visible - 1)
        index = next(islice(self._visible(scalar), before, None), None)
        if index is None:
            return None
        line = bisect_right(self._line_starts, index) - 1
        return line, index - self._line_starts[line]

    def _visible(self, scalar: Any) -> Iterator[int]:
        start = self._line_starts[scalar.start_mark.line] + scalar.start_mark.column
        properties = _PROPERTIES.match(self._text, start)
        start = properties.end() if properties else start
        if scalar.style in ("|", ">"):
            start = self._line_starts[bisect_right(self._line_starts, start)]
        elif scalar.style:
            start += 1
        for match in _CHARACTER.get(scalar.style, _VISIBLE).finditer(self._text, start):
            if not _is_escaped_space(match[0]):
                yield match.start()


def _is_escaped_space(written: str) -> bool:
    if not written.startswith("\\") or len(written) == 1:
        return False
    return written[1] in "tnvfrN_LP" if len(written) == 2 else chr(int(written[2:10].partition("\\")[0], 16)).isspace()


def _scalars(text: str) -> Iterator[tuple[Position, Any]]:
    """Each scalar that is not a key, by the position of its entry."""
    anchors: dict[str, Any] = {}
    # For each open map, the key that awaits its value, or None. A list has False.
    keys: list[Any] = [False]
    event: Any
    for event in yamlevents.parse(text):
        if isinstance(event, yaml.CollectionEndEvent):
            keys.pop()
        if not isinstance(event, yaml.NodeEvent):
            continue
        if isinstance(event, yaml.ScalarEvent) and event.anchor:
            anchors[event.anchor] = event
        key = keys[-1]
        if key is not False:
            keys[-1] = event if key is None else None
        value = anchors.get(event.anchor or "") if isinstance(event, yaml.AliasEvent) else event
        if key is not None and isinstance(value, yaml.ScalarEvent):
            mark: Any = (key or event).start_mark
            yield (mark.line, mark.column), value
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(None if isinstance(event, yaml.MappingStartEvent) else False)
