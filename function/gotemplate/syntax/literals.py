"""The values of Go's string, character and number literals. Each function raises ValueError for a malformed one."""

import re

from function.values.errors import BadValueError
from function.values.go.strconv import parse_float, parse_prefixed_int
from function.values.go.strings import from_bytes, rejoined

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|[0-7]{3}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_SHORT_ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))
_COMPLEX = re.compile(r"(.*?[^eEpP])([-+].*)i")
_BYTE_SURROGATES = 0xDC00


def string(literal: str) -> str:
    if literal[0] == "`":
        return literal[1:-1].replace("\r", "")
    return rejoined(_unescaped(literal))


def character(literal: str) -> int:
    text = _unescaped(literal)
    if len(text) != 1:
        raise ValueError
    code = ord(text)
    return code - _BYTE_SURROGATES if 0xDC80 <= code <= 0xDCFF else code


def number(literal: str) -> int | float | complex:
    """An int may be too large for int64, which is an error only if it is reached."""
    try:
        if literal.endswith("i"):
            parts = _COMPLEX.fullmatch(literal)
            return complex(*map(parse_float, parts.groups() if parts else ("0", literal[:-1])))
        if (whole := parse_prefixed_int(literal)) is not None and -(2**63) <= whole < 2**64:
            return whole
        if any(mark in literal for mark in ".eEpP"):
            return parse_float(literal)
    except BadValueError:
        pass
    raise ValueError


def _unescaped(literal: str) -> str:
    def spell(match: re.Match[str]) -> str:
        escape = match[1]
        if len(escape) == 1:
            if escape != literal[0] and escape not in _SHORT_ESCAPES:
                raise ValueError
            return _SHORT_ESCAPES.get(escape, escape)
        if escape[0] not in "uU":
            return from_bytes(bytes([int(escape[1:], 16) if escape[0] == "x" else int(escape, 8)]))
        code = int(escape[1:], 16)
        if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF:
            raise ValueError
        return chr(code)

    return _ESCAPE.sub(spell, literal[1:-1])
