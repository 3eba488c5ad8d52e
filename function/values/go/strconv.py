"""Numbers and booleans to and from text, as Go's strconv has them, and Go's conversions to int64."""

import math
import re
from decimal import Decimal

from function.values.errors import BadValueError
from function.values.work import spend

INT64_MIN = -(2**63)
INT64_MAX = 2**63 - 1

_PARSING_WORK = 4

_INTEGER = re.compile("[+-]?[0-9]++")
_PREFIXED_INTEGER = re.compile(
    "[+-]?(?:0[xX](?:_?[0-9a-fA-F])+|0[bB](?:_?[01])+|0[oO](?:_?[0-7])+|(?P<octal>0(?:_?[0-7])*)|[1-9](?:_?[0-9])*)"
)
_LONGEST_INTEGER = 200
_DECIMAL_FLOAT = re.compile(r"([+-]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++))(?:[eE]([+-]?)([0-9]++))?")
_HEX_FLOAT = re.compile(r"([+-]?0[xX](?:[0-9a-fA-F]++(?:\.[0-9a-fA-F]*+)?|\.[0-9a-fA-F]++))[pP]([+-]?)([0-9]++)")
_NOT_FINITE = re.compile("[+-]?inf(?:inity)?|nan", re.IGNORECASE | re.ASCII)
_STRAY_DECIMAL_UNDERSCORE = re.compile("(?<![0-9])_|_(?![0-9])")
_STRAY_HEX_UNDERSCORE = re.compile("(?<![0-9a-fA-FxX])_|_(?![0-9a-fA-F])")
_BOOLEANS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}


def parse_int(text: str) -> int:
    """strconv.ParseInt(text, 10, 64)."""
    if not _INTEGER.fullmatch(text):
        raise BadValueError(text, "is not an integer")
    # Twenty digits are already out of range, and int() is quadratic.
    magnitude = int(text.lstrip("+-0")[:20] or "0")
    number = -magnitude if text[0] == "-" else magnitude
    if not INT64_MIN <= number <= INT64_MAX:
        raise BadValueError(text, "does not fit a 64-bit integer")
    return number


def parse_prefixed_int(text: str) -> int | None:
    """strconv.ParseInt(text, 0, ...), which reads 0x1F, 0b1, 0o7, 07 and 1_000. The caller checks the range."""
    match = _PREFIXED_INTEGER.fullmatch(text) if len(text) <= _LONGEST_INTEGER else None
    return int(text, 8 if match["octal"] else 0) if match else None


def parse_float(text: str) -> float:
    """strconv.ParseFloat(text, 64), which also takes hexadecimal, underscores between digits, Inf and NaN."""
    spend(_PARSING_WORK + text.count("_") // 4)
    if _NOT_FINITE.fullmatch(text):
        return float(text)
    is_hex = "x" in text or "X" in text
    syntax, stray = (_HEX_FLOAT, _STRAY_HEX_UNDERSCORE) if is_hex else (_DECIMAL_FLOAT, _STRAY_DECIMAL_UNDERSCORE)
    match = syntax.fullmatch(text.replace("_", ""))
    if not match or ("_" in text and stray.search(text)):
        raise BadValueError(text, "is not a number")
    mantissa, sign, digits = match.groups("")
    exponent = sign + (digits.lstrip("0")[:5] or "0")  # Go reads no more of an exponent than this.
    try:
        number = float.fromhex(f"{mantissa}p{exponent}") if is_hex else float(f"{mantissa}e{exponent}")
    except OverflowError:
        number = math.inf
    if math.isinf(number):
        raise BadValueError(text, "does not fit a 64-bit float")
    return number


def parse_bool(text: str) -> bool:
    """strconv.ParseBool."""
    if text not in _BOOLEANS:
        raise BadValueError(text, "is not a boolean: use true or false")
    return _BOOLEANS[text]


def format_float(number: float) -> str:
    """strconv.FormatFloat(number, 'f', -1, 64): the fewest digits that read back the same, with no exponent."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    shortest = repr(number)
    if "e" not in shortest:
        return shortest.removesuffix(".0")
    spend(_PARSING_WORK)
    return format(Decimal(shortest), "f")


def format_exponent(number: float) -> str:
    """strconv.FormatFloat(number, 'e', -1, 64) of a finite number other than zero."""
    shortest = repr(number)
    if "e" in shortest:
        return shortest
    digits = shortest.replace(".", "").strip("-0")
    mantissa = f"{digits[0]}.{digits[1:]}".removesuffix(".")
    return f"{'-' if number < 0 else ''}{mantissa}e{Decimal(shortest).adjusted():+03d}"


def format_general(number: float) -> str:
    """strconv.FormatFloat(number, 'g', -1, 64), which is also %v."""
    if 1e-4 <= abs(number) < 1e6:
        return repr(number).removesuffix(".0")
    return format_exponent(number) if number and math.isfinite(number) else format_float(number)


def to_int64(number: float) -> int:
    """Go's int64(number) on amd64, where NaN and anything out of range become the lowest int64."""
    return int(number) if INT64_MIN <= number <= INT64_MAX else INT64_MIN


def wrap_int64(number: int) -> int:
    """The result of int64 arithmetic that may have overflowed."""
    return (number - INT64_MIN) % 2**64 + INT64_MIN
