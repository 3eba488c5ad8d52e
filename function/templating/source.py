"""A template's text, and where each part of it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from function.step.notices import Code, FatalError, Place, placed
from function.values.hints import printable

_SEPARATOR = "\n---\n"


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    place: Place
    origin: str = ""
    """The file or environment key that holds the text. Empty if the text is the string at the place."""


@dataclass(frozen=True, slots=True)
class Position:
    """Lines and columns count from 1, within one part."""

    place: Place
    origin: str
    line: int
    column: int
    offset: int | None
    """In the string at the place, if that is where the text is."""

    def __str__(self) -> str:
        return f"{printable(self.origin)}{', ' * bool(self.origin)}line {self.line}, column {self.column}"

    def fatal(self, message: str, resource: str = "") -> FatalError:
        return FatalError(self.place, placed(self.place, f"{self}: {message}"), Code.FAILED, resource, self.offset)


class Source:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.text = _SEPARATOR.join(part.text for part in parts)

    def position(self, offset: int) -> Position:
        """Of an offset in the whole text."""
        for part in self.parts:
            if offset < len(part.text) + len(_SEPARATOR):
                break
            offset -= len(part.text) + len(_SEPARATOR)
        before = part.text[:offset]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        return Position(part.place, part.origin, line, column, None if part.origin else len(before))
