"""Go's quoted literals, as `%q` and `%#v` print them."""

import re

from function.values.go.strings import map_characters, rewrite

_SHORT_ESCAPES = {"\a": r"\a", "\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\v": r"\v"}
_NOT_IN_BACKQUOTES = re.compile("[\x00-\x08\x0a-\x1f`\x7f\ufeff\ud800-\udfff]")

# Go has Unicode 15.0, Python 3.11 has 14.0 and Python 3.13 has 15.1. The output must not depend on which one runs.
_PRINTABLE_SINCE_15_0 = re.compile(
    "[\u0cf3\u0ece\U00010efd-\U00010eff\U0001123f-\U00011241\U00011b00-\U00011b09\U00011f00-\U00011f10"
    "\U00011f12-\U00011f3a\U00011f3e-\U00011f59\U0001342f\U00013440-\U00013455\U0001b132\U0001b155"
    "\U0001d2c0-\U0001d2d3\U0001df25-\U0001df2a\U0001e030-\U0001e06d\U0001e08f\U0001e4d0-\U0001e4f9\U0001f6dc"
    "\U0001f774-\U0001f776\U0001f77b-\U0001f77f\U0001f7d9\U0001fa75-\U0001fa77\U0001fa87\U0001fa88"
    "\U0001faad-\U0001faaf\U0001fabb-\U0001fabd\U0001fabf\U0001face\U0001facf\U0001fada\U0001fadb\U0001fae8"
    "\U0001faf7\U0001faf8\U0002b739\U00031350-\U000323af]"
)
_PRINTABLE_SINCE_15_1 = re.compile("[\u2ffc-\u2fff\u31ef\U0002ebf0-\U0002ee5d]")


def is_printable(character: str) -> bool:
    """strconv.IsPrint."""
    if character.isprintable():
        return not _PRINTABLE_SINCE_15_1.match(character)
    return bool(_PRINTABLE_SINCE_15_0.match(character))


def can_backquote(text: str) -> bool:
    return not _NOT_IN_BACKQUOTES.search(text)


def quote(text: str, mark: str, *, ascii_only: bool) -> str:
    """`text` between two of `mark`, escaped."""

    def escape(chunk: str) -> str:
        if not (chunk.isascii() and chunk.isprintable()):
            return map_characters(chunk, lambda character: _spell(character, mark, ascii_only))
        return chunk.replace("\\", "\\\\").replace(mark, "\\" + mark)

    return f"{mark}{rewrite(text, escape)}{mark}"


def _spell(character: str, mark: str, ascii_only: bool) -> str:
    if character in (mark, "\\"):
        return "\\" + character
    if is_printable(character) and (character.isascii() or not ascii_only):
        return character
    if character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[character]
    code = ord(character)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
