"""Reads a Go format string into text, fields and faults, with each field tied to its value. `gofmt` prints them."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from function.values.go.strings import valid_utf8

# The most that Go takes from a `*`. A written number may have one more digit.
MAX_WIDTH = 1_000_000

_FLAGS = re.compile(r"[#0+\- ]*")
_DIGITS = re.compile("[0-9]*")


@dataclass(frozen=True, slots=True)
class Style:
    """How to print a value: `%-8.3f` has the verb `f`, the flag `-`, width 8 and precision 3."""

    verb: str
    flags: str = ""
    width: int = 0
    precision: int | None = None
    # `%#v`, where `#` is no longer the flag that it is for other verbs.
    go_syntax: bool = False


@dataclass(frozen=True, slots=True)
class Star:
    """A `*`: the value at `index` is a width or precision. As a part, it prints only Go's complaint, if any."""

    index: int
    is_width: bool


@dataclass(frozen=True, slots=True)
class Field:
    """Print the value at `index`."""

    index: int
    style: Style
    stars: tuple[Star, ...]


@dataclass(frozen=True, slots=True)
class Fault:
    """A place where the format cannot be followed: what Go prints there, and what we would tell its author."""

    marker: str
    advice: str


@dataclass(frozen=True, slots=True)
class Unused:
    """The values from `index` on have no verb."""

    index: int


Part: TypeAlias = str | Field | Star | Fault | Unused


def parse(source: str, count: int) -> tuple[Part, ...]:
    """The parts of a format that is given `count` values."""
    return _Parser(source, count).parse()


def star_marker(is_width: bool) -> str:
    """What Go prints for a `*` that it has no integer for."""
    return "%!(BADWIDTH)" if is_width else "%!(BADPREC)"


def _number(digits: str) -> int | None:
    """None if Go would give up on it."""
    number = int(digits.lstrip("0")[:9] or "0")
    return number if number // 10 <= MAX_WIDTH else None


class _Parser:
    def __init__(self, source: str, count: int) -> None:
        self._source = source
        self._count = count
        self._last_bracket = source.rfind("]")
        self._position = 0
        self._parts: list[Part] = []
        self._next_value = 0
        self._any_index = False
        self._bad_index = False

    def parse(self) -> tuple[Part, ...]:
        while self._position < len(self._source):
            percent = self._source.find("%", self._position)
            end = len(self._source) if percent < 0 else percent
            if end > self._position:
                self._parts.append(self._source[self._position : end])
            self._position = end + 1
            if percent >= 0:
                self._directive()
        if not self._any_index and self._next_value < self._count:
            self._parts.append(Unused(self._next_value))
        return tuple(self._parts)

    def _directive(self) -> None:
        """What follows a `%`: flags, width, precision and verb. An index may stand only before a `*` or the verb."""
        self._bad_index = False
        start = len(self._parts)
        flags = "".join(sorted(set(self._take(_FLAGS))))
        width, indexed = self._size(is_width=True)
        precision = None
        if self._at(".") and self._position + 1 < len(self._source):
            self._position += 1
            self._bad_index |= indexed
            precision, indexed = self._size(is_width=False)
        if not indexed:
            self._index()
        verb = valid_utf8(self._source[self._position : self._position + 1])
        self._position += 1
        go_syntax = verb in ("v", "w") and "#" in flags
        if verb in ("v", "w"):
            flags = flags.replace("#", "").replace("+", "")
        stars = tuple(part for part in self._parts[start:] if isinstance(part, Star))
        self._parts.append(self._ending(Style(verb, flags, width or 0, precision, go_syntax), stars))

    def _ending(self, style: Style, stars: tuple[Star, ...]) -> Part:
        if not style.verb:
            return Fault("%!(NOVERB)", "ends in a % with no verb: add one, or write %% for a percent sign")
        if style.verb == "%":
            return "%"
        if self._bad_index:
            advice = f"has a bad index: write it just before the verb, as in %[1]s, from 1 to {self._count}"
            return Fault(f"%!{style.verb}(BADINDEX)", advice)
        if self._next_value >= self._count:
            advice = f"has no value left for %{style.verb}: remove it, repeat a value with %[1]s, or write %% for a %"
            return Fault(f"%!{style.verb}(MISSING)", advice)
        self._next_value += 1
        return Field(self._next_value - 1, style, stars)

    def _size(self, *, is_width: bool) -> tuple[int | None, bool]:
        """A width or precision, and whether an index was read that no `*` has used."""
        indexed = self._index()
        if self._at("*"):
            self._position += 1
            if self._next_value < self._count:
                self._parts.append(Star(self._next_value, is_width))
                self._next_value += 1
            else:
                self._parts.append(Fault(star_marker(is_width), "has no value left for a *: write a number there"))
            return None, False
        digits = self._take(_DIGITS)
        if is_width and indexed and digits:
            self._bad_index = True
        size = _number(digits)
        if size is None:
            self._position = len(self._source)
        return size or 0, indexed

    def _index(self) -> bool:
        """Read `[n]` if it is next. True if it was well formed, even when there is no such value."""
        if not self._at("["):
            return False
        self._any_index = True
        number = None
        self._position += 1
        if self._position <= self._last_bracket and self._position + 1 < len(self._source):
            digits = self._take(_DIGITS)
            if digits and self._at("]"):
                number = _number(digits)
            self._position = self._source.index("]", self._position) + 1
        if number and number <= self._count:
            self._next_value = number - 1
        else:
            self._bad_index = True
        return number is not None

    def _at(self, character: str) -> bool:
        return self._source.startswith(character, self._position)

    def _take(self, run: re.Pattern[str]) -> str:
        match = run.match(self._source, self._position)
        taken = match[0] if match else ""
        self._position += len(taken)
        return taken
