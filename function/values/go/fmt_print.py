"""Prints the parts of a parsed format with its values, walking lists and maps. `gofmt` calls it.

The two printers differ only in how they meet a value that its verb was not made for.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from function.values import Json
from function.values.errors import BadValueError
from function.values.go.fmt_syntax import MAX_WIDTH, Fault, Field, Part, Star, Style, star_marker
from function.values.go.fmt_verbs import format_scalar, pad, without_exponent
from function.values.go.strconv import format_float
from function.values.go.strings import Builder, in_byte_order
from function.values.work import enter, spend

_GO_TYPES = {
    str: "string",
    float: "float64",
    int: "int64",
    bool: "bool",
    list: "[]interface {}",
    dict: "map[string]interface {}",
}
_PRINTING_WORK = 4
_NIL = "<nil>"
# Go prints a different address on every call. A response must not vary.
_ADDRESS = 0xC000000000


def whole_number(number: float) -> int:
    """The integer that a whole float stands for. Past int64, 1e23 is better shown as a one and zeros than exactly."""
    return int(number) if abs(number) <= 2**63 else int(format_float(number))


class GoPrinter:
    """Prints once, as Go does."""

    __slots__ = ("_out", "_values")

    def __init__(self, values: Sequence[Json]) -> None:
        self._values = values
        self._out = Builder()

    def print(self, parts: Sequence[Part]) -> str:
        spend(_PRINTING_WORK * len(parts))
        for part in parts:
            if isinstance(part, str):
                self._out.write(part)
            elif isinstance(part, Field):
                self._field(self._values[part.index], self._sized(part) if part.stars else part.style)
            elif isinstance(part, Star):
                if self._size(part) is None:
                    self._out.write(star_marker(part.is_width))
            elif isinstance(part, Fault):
                self._out.write(part.marker)
            else:
                self._unused(self._values[part.index :])
        return self._out.text()

    def _sized(self, field: Field) -> Style:
        style = field.style
        for star in field.stars:
            size = self._size(star)
            if not star.is_width:
                style = replace(style, precision=size)
            elif size:
                style = replace(style, width=abs(size), flags=style.flags + ("-" if size < 0 else ""))
        return style

    def _size(self, star: Star) -> int | None:
        return _as_size(self._values[star.index], star)

    def _unused(self, values: Sequence[Json]) -> None:
        for position, value in enumerate(values):
            self._out.write(", " if position else "%!(EXTRA ")
            self._with_type(value, Style("v"))
        self._out.write(")")

    def _field(self, value: Json, style: Style) -> None:
        if value is None:
            if style.verb in "vT":
                self._out.write(pad(_NIL, style))
            else:
                self._misfit(value, style)
        elif style.verb == "T":
            self._out.write(pad(self._type_name(value)[: style.precision], style))
        elif style.verb == "p" and isinstance(value, list | dict):
            flags = style.flags.replace("#", "") if "#" in style.flags else style.flags + "#"
            self._scalar(_ADDRESS, replace(style, verb="x", flags=flags))
        elif style.verb == "w":
            self._misfit(value, style)
        else:
            self._value(value, style, 1)

    def _value(self, value: Json, style: Style, depth: int) -> None:
        if value is None:
            self._out.write("interface {}(nil)" if style.go_syntax else _NIL)
        elif isinstance(value, list | dict):
            self._collection(value, style, depth)
        else:
            self._scalar(value, style)

    def _collection(self, value: Json, style: Style, depth: int) -> None:
        enter(depth, _PRINTING_WORK * len(value))
        is_map = isinstance(value, dict)
        if style.go_syntax:
            opening, separator, closing = self._type_name(value) + "{", ", ", "}"
        else:
            opening, separator, closing = "map[" if is_map else "[", " ", "]"
        self._out.write(opening)
        for position, item in enumerate(self._keys(value) if is_map else value):
            if position:
                self._out.write(separator)
            if is_map:
                self._value(item, style, depth + 1)
                self._out.write(":")
            self._value(value[item] if is_map else item, style, depth + 1)
        self._out.write(closing)

    def _scalar(self, value: Json, style: Style) -> None:
        printed = format_scalar(value, style)
        if printed is None:
            self._misfit(value, style)
        else:
            self._out.write(printed)

    def _misfit(self, value: Json, style: Style) -> None:
        self._out.write(f"%!{style.verb}(")
        self._with_type(value, Style("v", style.flags, style.width, style.precision, style.go_syntax))
        self._out.write(")")

    def _with_type(self, value: Json, style: Style) -> None:
        if value is None:
            self._out.write(_NIL)
        else:
            self._out.write(self._type_name(value) + "=")
            self._value(value, style, 1)

    def _keys(self, mapping: Json) -> list[Json]:
        return in_byte_order(mapping)

    def _type_name(self, value: Json) -> str:
        return _GO_TYPES[type(value)]


class StrictPrinter(GoPrinter):
    """Gives each number the type that its verb wants, and raises BadValueError for what still does not fit."""

    __slots__ = ()

    def _size(self, star: Star) -> int:
        value = self._values[star.index]
        size = _as_size(_int_if_whole(value), star)
        if size is None:
            lowest = -MAX_WIDTH if star.is_width else 0
            raise BadValueError(value, f"does not fit a * in the format: it takes {lowest:,} to {MAX_WIDTH:,}, whole")
        return size

    def _field(self, value: Json, style: Style) -> None:
        if value is None and style.verb != "v":
            self._misfit(value, style)
        super()._field(value, style)

    def _scalar(self, value: Json, style: Style) -> None:
        if isinstance(value, str):
            printed = format_scalar(value, style)
        elif style.verb in "sq":
            printed = format_scalar(_as_verb_wants(value, Style("v")), style)
        else:
            printed = _as_verb_wants(value, style)
        if printed is None:
            self._misfit(value, style)
        else:
            self._out.write(printed)

    def _misfit(self, value: Json, style: Style) -> None:
        raise BadValueError(value, f"does not fit the format's %{style.verb}: convert it first, or use %v")

    def _type_name(self, value: Json) -> str:
        return super()._type_name(_int_if_whole(value))


def _as_verb_wants(value: float, style: Style) -> str | None:
    if style.verb in "eEfFgG":
        return None if isinstance(value, bool) else format_scalar(float(value), style)
    number = _int_if_whole(value)
    if style.verb == "v" and isinstance(number, float) and math.isfinite(number):
        return without_exponent(number, style)
    return format_scalar(number, style)


def _int_if_whole(value: Json) -> Json:
    return whole_number(value) if isinstance(value, float) and value.is_integer() else value


def _as_size(value: Json, star: Star) -> int | None:
    lowest = -MAX_WIDTH if star.is_width else 0
    return value if isinstance(value, int) and type(value) is not bool and lowest <= value <= MAX_WIDTH else None
