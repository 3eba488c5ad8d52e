"""Field paths, in Crossplane's notation: `spec.rules[0].port`, `metadata.labels[example.org/team]`, `items[*]`."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from function.values import limits
from function.values.errors import BadSyntaxError
from function.values.hints import printable, quote
from function.values.work import SHORT_TEXT, spend, spend_on_text

Segment: TypeAlias = str | int

WILDCARD = "*"

# A dot stands only before a name, and not first. After a bracket it is optional.
_SEGMENT = re.compile(r"(?:(?!^)\.)?(?P<name>[^.\[\]]+)|\[(?P<bracketed>[^\[\]]+)\]")
_INDEX = re.compile(r"0*([0-9]{1,10})")
_BARE_NAME = re.compile(r"""[^.\[\]*'"\s]+""")
_LARGEST_INDEX = 2**32 - 1
# A path that parses is paid for by whoever keeps it.
_FAILING_WORK = 4


class FieldPath:
    """A parsed path. It is linked to its parent, so that a Document can remember the containers it has opened."""

    __slots__ = ("key", "last", "map_key", "parent", "segments")

    def __init__(self, parent: "FieldPath | None" = None, last: Segment = "") -> None:
        self.parent: FieldPath = parent or self
        self.last = last
        self.segments: tuple[Segment, ...] = (*parent.segments, last) if parent else ()
        # A string keeps its hash, which a tuple does not.
        self.key: str = f"{parent.key}{last!r}," if parent else ""
        self.map_key = parent.key if parent and isinstance(last, str) else None
        """The key of the map that holds this field; None for a list item, and for the root."""

    @classmethod
    def of(cls, *segments: Segment) -> "FieldPath":
        path = ROOT
        for segment in segments:
            path = cls(path, segment)
        return path

    def child(self, segment: Segment) -> "FieldPath":
        path = FieldPath(self, segment)
        if len(path.key) > SHORT_TEXT:
            spend_on_text(len(path.key))
        return path

    def __str__(self) -> str:
        return format_path(self.segments)

    def __repr__(self) -> str:
        return f"FieldPath({self})"


ROOT = FieldPath()


def parse_path(text: str) -> FieldPath:
    if len(text) > limits.PATH_CHARACTERS:
        raise BadSyntaxError(f"the path {quote(text)} is too long: the limit is {limits.PATH_CHARACTERS:,} characters")
    path, position = ROOT, 0
    while position < len(text):
        match = _SEGMENT.match(text, position)
        if not match:
            spend(_FAILING_WORK * (1 + len(path.segments)))
            raise BadSyntaxError(_describe_mistake(text, position))
        name, bracketed = match.groups()
        index = _INDEX.fullmatch(bracketed) if bracketed else None
        if index and int(index[1]) <= _LARGEST_INDEX:
            path = path.child(int(index[1]))
        else:
            path = path.child((name or bracketed).strip("'\""))
        if len(path.segments) > limits.NESTING:
            spend(_FAILING_WORK * len(path.segments))
            raise BadSyntaxError(f"the path {quote(text)} is too deep: the limit is {limits.NESTING} levels")
        position = match.end()
    return path


def _describe_mistake(text: str, position: int) -> str:
    if text[position] == "[" and "]" not in text[position:]:
        return f'the path {quote(text)} has a "[" at character {position + 1} that is never closed. Add the "]"'
    advice = {
        ".": "A dot goes between two names; write a list index as a[0], and a key with dots as a[b.c]",
        "[": 'Brackets hold one index or key, and end with "]"',
        "]": 'It has no "[" before it',
    }[text[position]]
    return f'the path {quote(text)} has an unexpected "{text[position]}" at character {position + 1}. {advice}'


def format_path(segments: Iterable[Segment]) -> str:
    """The path as a user would write it. A key that could be misread goes in brackets."""
    return printable("".join(map(_format_segment, segments)).removeprefix("."))


def _format_segment(segment: Segment) -> str:
    if isinstance(segment, str) and len(segment) > limits.PATH_CHARACTERS:
        return f"[{quote(segment)}]"
    if isinstance(segment, str) and _BARE_NAME.fullmatch(segment):
        return f".{segment}"
    return f"[{segment}]" if segment != "" else '[""]'
