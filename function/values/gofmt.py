"""Values as text: Go's fmt.Sprintf, faults and all, and the strict form of it that our own header uses."""

import sys
from collections.abc import Sequence

from function.values import Json
from function.values.errors import BadSyntaxError
from function.values.formatprint import GoPrinter, StrictPrinter, whole_number
from function.values.formatsyntax import Fault, Field, Part, Style, Unused, parse
from function.values.gostrings import byte_length, rejoined
from function.values.limits import STRING_BYTES
from function.values.strconv import format_float, format_general

_DEFAULT_PARTS = parse("%v", 1)
_PLAIN_STYLES = (Style("v"), Style("s"))
_STRICT_VERBS = "vsqdfFeEgGxXboOcUtT"


def text(value: Json) -> str:
    """Go's %v."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return format_general(value)
    if isinstance(value, int):
        return str(value).lower()  # A bool is an int.
    return GoPrinter((value,)).print(_DEFAULT_PARTS)


def plain_text(value: Json) -> str:
    """As `text`, but no number has an exponent."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(whole_number(value)) if value.is_integer() else format_float(value)
    return StrictPrinter((value,)).print(_DEFAULT_PARTS) if isinstance(value, list | dict) else text(value)


class _Program:
    """A format parsed for one number of values."""

    __slots__ = ("_plain_indexes", "_template", "_template_size", "count", "parts")

    def __init__(self, source: str, count: int) -> None:
        self.count = count
        self.parts = parse(source, count)
        # A format of nothing but text, %s and %v is one that Python's % can fill with strings.
        self._template: str | None = None
        self._template_size = 0
        self._plain_indexes = tuple(part.index for part in self.parts if isinstance(part, Field))
        if all(map(_is_plain, self.parts)):
            self._template = "".join(part.replace("%", "%%") if isinstance(part, str) else "%s" for part in self.parts)
            self._template_size = byte_length(self._template)

    def run(self, values: Sequence[Json], printer: type[GoPrinter]) -> str:
        if self._template is not None:
            size = self._template_size
            strings = []
            for index in self._plain_indexes:
                value = values[index]
                if type(value) is not str:
                    break
                size += 4 * len(value)  # The most that it could take; near the limit, the printer counts exactly.
                strings.append(value)
            else:
                if size <= STRING_BYTES:
                    return rejoined(self._template % tuple(strings))
        return printer(values).print(self.parts)


def _is_plain(part: Part) -> bool:
    return isinstance(part, str) or (isinstance(part, Field) and part.style in _PLAIN_STYLES)


def _verbs(parts: Sequence[Part]) -> tuple[tuple[int, str], ...]:
    return tuple((part.index, part.style.verb) for part in parts if isinstance(part, Field))


class GoFormat:
    """fmt.Sprintf with a fixed format. What does not fit shows in the result, as `%!d(string=a)` and the like.

    `verbs` has the index of the value (from 0) and the letter of each verb, supposing that there are enough values.
    """

    __slots__ = ("_program", "source", "verbs")

    def __init__(self, fmt: str) -> None:
        self.source = fmt
        self.verbs = _verbs(parse(fmt, sys.maxsize))
        self._program = _Program(fmt, max((index + 1 for index, _ in self.verbs), default=1))

    def __call__(self, values: Sequence[Json]) -> str:
        program = self._program
        if program.count != len(values):
            # A format is called with the same number of values every time, so this happens at most once.
            program = self._program = _Program(self.source, len(values))
        return program.run(values, GoPrinter)


class StrictFormat:
    """A format for `count` values that prints a number as its author means it, and raises where Go prints `%!`."""

    __slots__ = ("_program", "source", "verbs")

    def __init__(self, fmt: str, count: int) -> None:
        self.source = fmt
        self._program = _Program(fmt, count)
        self.verbs = _verbs(self._program.parts)
        for part in self._program.parts:
            if advice := _advice(part, count):
                raise BadSyntaxError(f"the format {advice}")

    def __call__(self, values: Sequence[Json]) -> str:
        return self._program.run(values, StrictPrinter)


def _advice(part: Part, count: int) -> str | None:
    if isinstance(part, Fault):
        return part.advice
    if isinstance(part, Unused):
        given = "1 value" if count == 1 else f"{count} values"
        return f"is given {given} but uses {part.index}: add a %s for each, or choose among them as in %[1]s"
    if isinstance(part, Field) and part.style.verb not in _STRICT_VERBS:
        return f"has the unknown verb %{part.style.verb}: use %s, %d, %f or %v, or write %% for a percent sign"
    return None
