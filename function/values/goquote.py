"""Go's quoted literals, as `%q` and `%#v` print them."""

import re

from function.values.gostrings import rewrite

_SHORT_ESCAPES = {"\a": r"\a", "\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\v": r"\v"}
_NOT_IN_BACKQUOTES = re.compile("[\x00-\x08\x0a-\x1f`\x7f\ufeff\ud800-\udfff]")


def is_printable(character: str) -> bool:
    """strconv.IsPrint."""
    return character.isprintable()


def can_backquote(text: str) -> bool:
    return not _NOT_IN_BACKQUOTES.search(text)


def quote(text: str, mark: str, *, ascii_only: bool) -> str:
    """`text` between two of `mark`, escaped."""

    def escape(chunk: str) -> str:
        if not (chunk.isascii() and chunk.isprintable()):
            return chunk.translate({ord(character): _spell(character, mark, ascii_only) for character in set(chunk)})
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
