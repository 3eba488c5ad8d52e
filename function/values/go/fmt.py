"""Values as text: Go's fmt.Sprintf, faults and all, and the strict form of it that our own header uses."""

from collections.abc import Callable, Sequence

from function.values import Json
from function.values.errors import BadSyntaxError
from function.values.go.fmt_print import GoPrinter, StrictPrinter, whole_number
from function.values.go.fmt_syntax import Fault, Field, Part, Style, Unused, parse
from function.values.go.strconv import format_float, format_general
from function.values.work import SHORT_TEXT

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


def compile_sprintf(fmt: str, count: int, *, strict: bool) -> Callable[[Sequence[Json]], str]:
    """fmt.Sprintf with a fixed format, for `count` values.

    As in Go, what does not fit shows in the result: `%!d(string=a)`. With `strict`, a number prints as its author
    means it, a format that cannot fit is a BadSyntaxError, and a value that does not is a BadValueError.
    """
    parts = parse(fmt, count)
    for part in parts if strict else ():
        if advice := _advice(part, count):
            raise BadSyntaxError(f"the format {advice}")
    printer = StrictPrinter if strict else GoPrinter

    def print_parts(values: Sequence[Json]) -> str:
        return printer(values).print(parts)

    in_order = [part.index for part in parts if isinstance(part, Field)] == list(range(count))
    if not in_order or not all(map(_is_plain, parts)) or len(fmt) > SHORT_TEXT:
        return print_parts
    # A format of nothing but text, %s and %v is one that Python's % can fill with strings.
    template = "".join(part.replace("%", "%%") if isinstance(part, str) else "%s" for part in parts)

    def fill_template(values: Sequence[Json]) -> str:
        for value in values:
            if type(value) is not str or len(value) > SHORT_TEXT or not value.isascii():
                return print_parts(values)
        return template % tuple(values)

    return fill_template


def _is_plain(part: Part) -> bool:
    return isinstance(part, str) or (isinstance(part, Field) and part.style in _PLAIN_STYLES)


def _advice(part: Part, count: int) -> str | None:
    if isinstance(part, Fault):
        return part.advice
    if isinstance(part, Unused):
        given = "1 value" if count == 1 else f"{count} values"
        return f"is given {given} but uses {part.index}: add a %s for each, or choose among them as in %[1]s"
    if isinstance(part, Field) and part.style.verb not in _STRICT_VERBS:
        return f"has the unknown verb %{part.style.verb}: use %s, %d, %f or %v, or write %% for a percent sign"
    return None
