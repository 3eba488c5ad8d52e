"""What each of Go's verbs makes of one string, number or boolean. `gofmt` calls it."""

import math
import sys

from function.values import Json
from function.values.go.fmt_syntax import Style
from function.values.go.quoting import can_backquote, is_printable, quote
from function.values.go.strconv import format_float, format_general
from function.values.go.strings import REPLACEMENT, to_bytes
from function.values.limits import check_string_size

_RADIX_CODES = {"v": "d", "d": "d", "b": "b", "o": "o", "O": "o", "x": "x", "X": "X"}
_RADIX_PREFIXES = {"b": "0b", "x": "0x", "X": "0X"}
_FRACTION_BITS = 52
_FRACTION_HEX_DIGITS = 13
# No float has more significant digits than this.
_MAX_DIGITS = 800


def format_scalar(value: Json, style: Style) -> str | None:
    """None if the verb is not one for this type."""
    if isinstance(value, str):
        return _string(value, style)
    if isinstance(value, bool):
        return pad("true" if value else "false", style) if style.verb in "tv" else None
    if isinstance(value, float):
        return _float(value, style) if style.verb in "vbeEfFgGxX" else None
    if isinstance(value, int):
        return _character(value, style) if style.verb in "cqU" else _integer(value, style)
    return None


def pad(text: str, style: Style, *, zeros: bool = True) -> str:
    if style.width <= len(text):
        return text
    check_string_size(style.width)
    if "-" in style.flags:
        return text.ljust(style.width)
    return text.rjust(style.width, "0" if zeros and "0" in style.flags else " ")


def _pad_number(magnitude: str, negative: bool, style: Style) -> str:
    """Zeros go between the sign and the digits."""
    sign = _sign(negative, style)
    if _fills_with_zeros(style):
        check_string_size(style.width)
        return sign + magnitude.rjust(style.width - len(sign), "0")
    return pad(sign + magnitude, style)


def _sign(negative: bool, style: Style) -> str:
    return "-" if negative else "+" if "+" in style.flags else " " if " " in style.flags else ""


def _fills_with_zeros(style: Style) -> bool:
    return "0" in style.flags and "-" not in style.flags


def _string(text: str, style: Style) -> str | None:
    if style.verb not in "svqxX":
        return None
    text = text[: style.precision]
    if style.verb in "xX":
        text = _hex_bytes(to_bytes(text)[: style.precision], style)
    elif style.verb == "q" or style.go_syntax:
        raw = "#" in style.flags and can_backquote(text)
        text = f"`{text}`" if raw else quote(text, '"', ascii_only="+" in style.flags)
    return pad(text, style)


def _hex_bytes(data: bytes, style: Style) -> str:
    prefix = "0x" if data and "#" in style.flags else ""
    if " " in style.flags:
        check_string_size(len(data) * (3 + len(prefix)) - 1)
        digits = prefix + data.hex(" ").replace(" ", " " + prefix)
    else:
        check_string_size(len(data) * 2 + len(prefix))
        digits = prefix + data.hex()
    return digits.upper() if style.verb == "X" else digits


def _integer(number: int, style: Style) -> str | None:
    if style.verb not in _RADIX_CODES:
        return None
    if number == 0 and style.precision == 0:
        return pad("", style, zeros=False)
    sign = _sign(number < 0, style)
    least_digits = style.precision
    if least_digits is None:
        least_digits = style.width - len(sign) if _fills_with_zeros(style) else 0
    check_string_size(least_digits)
    digits = format(abs(number), _RADIX_CODES[style.verb]).zfill(least_digits)
    if "#" in style.flags:
        octal_prefix = "0" if style.verb in "oO" and digits[0] != "0" else ""
        digits = _RADIX_PREFIXES.get(style.verb, octal_prefix) + digits
    return pad(sign + ("0o" if style.verb == "O" else "") + digits, style, zeros=False)


def _character(code: int, style: Style) -> str:
    exists = 0 <= code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF
    character = chr(code) if exists else REPLACEMENT
    if style.verb == "c":
        return pad(character, style)
    if style.verb == "q":
        return pad(quote(character, "'", ascii_only="+" in style.flags), style)
    least_digits = max(style.precision or 0, 4)
    check_string_size(least_digits)
    shown = f" '{character}'" if "#" in style.flags and exists and is_printable(character) else ""
    return pad(f"U+{code % 2**64:0{least_digits}X}{shown}", style, zeros=False)


def _float(number: float, style: Style) -> str:
    if math.isnan(number):
        return pad(_sign(False, style) + "NaN", style, zeros=False)
    if math.isinf(number):
        return pad((_sign(number < 0, style) or "+") + "Inf", style, zeros=False)
    if style.verb == "b":
        magnitude = _binary_float(abs(number))
    else:
        magnitude = _magnitude(abs(number), style.verb.lower(), style.precision)
        if "#" in style.flags:
            magnitude = _with_point(magnitude, style)
    return _pad_number(magnitude.upper() if style.verb.isupper() else magnitude, math.copysign(1, number) < 0, style)


def without_exponent(number: float, style: Style) -> str:
    """%v of a finite float, but written out in full."""
    rounded = float(_magnitude(abs(number), "g", style.precision))
    return _pad_number(format_float(rounded), number < 0, style)


def _magnitude(number: float, verb: str, precision: int | None) -> str:
    if verb in "gv":
        return format_general(number) if precision is None else f"{number:.{min(precision, _MAX_DIGITS)}g}"
    check_string_size(precision or 0)
    if verb == "x":
        return _hex_float(number, precision)
    return f"{number:.{6 if precision is None else precision}{verb}}"


def _with_point(magnitude: str, style: Style) -> str:
    """The `#` flag: always a decimal point, and for some verbs the trailing zeros too."""
    mantissa, letter, exponent = magnitude.partition("p" if style.verb in "xX" else "e")
    zeros = 0
    if style.verb in "vgGx":
        # Go counts the x of 0x as a digit, and so does this.
        significant = len(mantissa.replace(".", "").lstrip("0")) or 1
        zeros = (6 if style.precision is None else style.precision) - significant
        check_string_size(zeros)
    return f"{mantissa}{'' if '.' in mantissa else '.'}{'0' * zeros}{letter}{exponent}"


def _binary_float(number: float) -> str:
    exponent = math.frexp(max(number, sys.float_info.min))[1] - 1 - _FRACTION_BITS
    return f"{int(math.ldexp(number, -exponent))}p{exponent:+d}"


def _hex_float(number: float, precision: int | None) -> str:
    fraction, exponent = math.frexp(number)
    places = _FRACTION_HEX_DIGITS if precision is None else min(precision, _FRACTION_HEX_DIGITS)
    mantissa = round(math.ldexp(fraction, 4 * places + 1))
    if mantissa == 2 << 4 * places:  # Rounding carried into a second whole bit.
        mantissa >>= 1
    elif number:
        exponent -= 1
    digits = f"{mantissa:0{places + 1}x}"
    after_point = digits[1:].rstrip("0") if precision is None else digits[1:].ljust(precision, "0")
    return f"0x{digits[0]}{'.' if after_point else ''}{after_point}p{exponent:+03d}"
