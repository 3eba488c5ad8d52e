"""What an unquoted YAML scalar means to Kubernetes, which follows neither YAML 1.1 nor 1.2 exactly."""

import math
import re
from decimal import Decimal

Scalar = str | int | float | bool | None

_WORDS: dict[str, Scalar] = {
    spelling: meaning
    for meaning, words in ((True, "y yes on true"), (False, "n no off false"), (None, "null ~"))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_WORDS[""] = None
_WORDS |= {sign + word: float(f"{sign}inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")}
_WORDS |= dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan)

NUMBER_STARTS = frozenset("0123456789+-.")
KEYWORDS = frozenset(_WORDS)
"""A plain scalar that is none of these, and does not start as a number may, is a string."""

_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})")
_FLOAT = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_64_BITS = range(-(2**63), 2**64)


def read_plain(text: str) -> Scalar:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in NUMBER_STARTS or text.startswith("._"):
        return text
    digits = text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        whole = int(digits, 8 if match["octal"] else 0)
        if whole in _64_BITS:
            return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return text


def write_plain(value: int | float | bool | None) -> str:
    if value is None:
        return "null"
    if isinstance(value, int):
        return str(value).lower()
    if not math.isfinite(value):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    shortest = Decimal(repr(value)).normalize()
    if value.is_integer() and int(shortest) in _64_BITS:
        return str(int(shortest))
    exponent = shortest.adjusted()
    if -4 <= exponent < 6:
        return f"{shortest:f}"
    return f"{shortest.scaleb(-exponent):f}e{exponent:+03d}"
