"""Go's fmt, for every type that a template can meet."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from function.gotemplate.kinds import Bytes, Int, Nil, Object, Unsigned, Value, sorted_keys, type_of
from function.values.go.fmt_print import GoPrinter
from function.values.go.fmt_syntax import Field, Part, Style, parse
from function.values.go.strconv import format_general
from function.values.go.strings import Builder, from_bytes
from function.values.work import SHORT_TEXT, spend

_V = parse("%v", 1)
_VALUE_WORK = 3
_TEXT_VERBS = "vsqxX"
_PLAIN_STYLES = {Style("v"): (str, int, Int), Style("s"): (str,), Style("d"): (int, Int)}


class _Printer(GoPrinter):
    __slots__ = ()

    def _value(self, value: Value, style: Style, depth: int) -> None:
        if isinstance(value, Object) and (style.verb in _TEXT_VERBS or not isinstance(value, int)):
            self._scalar(value.text(), style)
        elif isinstance(value, Bytes) and style.verb in "sqxX":
            self._scalar(from_bytes(bytes(value)), style)
        elif isinstance(value, Nil) and style.go_syntax:
            self._out.write(f"{type_of(value)}(nil)")
        elif isinstance(value, Unsigned) and style.go_syntax:
            self._out.write(hex(value))
        elif isinstance(value, complex) and style.verb in "vbeEfFgGxX":
            self._out.write("(")
            self._scalar(value.real, style)
            self._scalar(value.imag, replace(style, flags=style.flags + "+"))
            self._out.write("i)")
        elif isinstance(value, complex):
            self._misfit(value, style)
        else:
            super()._value(value, style, depth)

    def _keys(self, mapping: Value) -> list[Value]:
        return sorted_keys(mapping)

    def _type_name(self, value: Value) -> str:
        return type_of(value)


def text(value: Value) -> str:
    """`%v`."""
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is int or kind is Int:
        return str(value)
    if kind is bool:
        return "true" if value else "false"
    return format_general(value) if kind is float else _Printer((value,)).print(_V)


def string_of(value: Value) -> str:
    """Sprig's `toString`."""
    if type(value) is str:
        return value
    if isinstance(value, Bytes):
        spend(len(value) // 16)
        return from_bytes(bytes(value))
    return text(value)


def joined(separator: str, parts: Sequence[str]) -> str:
    out = Builder()
    for position, part in enumerate(parts):
        out.write(separator + part if position else part)
    return out.text()


def sprint(*values: Value) -> str:
    """A space goes between two values only if neither is a string."""
    out, after_string = Builder(), True
    for value in values:
        is_string = isinstance(value, str)
        out.write(text(value) if is_string or after_string else " " + text(value))
        after_string = is_string
    return out.text()


def sprintf(fmt: str, *values: Value) -> str:
    if len(fmt) > SHORT_TEXT:
        spend(len(fmt) // 8 + 8 * fmt.count("%") + _VALUE_WORK * len(values))
        return _Printer(values).print(parse(fmt, len(values)))
    spend(2 * fmt.count("%"))
    parts, pattern, types = _short_format(fmt, len(values))
    if pattern is not None:
        for value, wanted in zip(values, types, strict=True):
            if type(value) not in wanted or (type(value) is str and (len(value) > SHORT_TEXT or not value.isascii())):
                break
        else:
            return pattern % values
    spend(_VALUE_WORK * len(values))
    return _Printer(values).print(parts)


@lru_cache(maxsize=1024)
def _short_format(fmt: str, count: int) -> tuple[tuple[Part, ...], str | None, list[tuple[type, ...]]]:
    """Its parts; and if Python's % can fill it, the pattern for that and the types that each value may have."""
    parts = parse(fmt, count)
    fields = [part for part in parts if not isinstance(part, str)]
    types: list[tuple[type, ...]] = [
        _PLAIN_STYLES[part.style]
        for index, part in enumerate(fields)
        if isinstance(part, Field) and part.index == index and part.style in _PLAIN_STYLES and not part.stars
    ]
    if not len(types) == len(fields) == count:
        return parts, None, []
    return parts, "".join(part.replace("%", "%%") if isinstance(part, str) else "%s" for part in parts), types
