"""Go's strings, which are bytes, held in `str`: encoding, case, base64, and building one within the size limit."""

import binascii
import re
from collections.abc import Callable, Iterable

from function.values.errors import BadValueError
from function.values.limits import STRING_BYTES, check_string_size
from function.values.work import SHORT_TEXT, built, spend, spend_on_text

REPLACEMENT = "\ufffd"

_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_THAT_IS_NO_BYTE = re.compile("[\ud800-\udc7f\udd00-\udfff]")
_BASE64_START = re.compile(rb"([A-Za-z0-9+/\r\n]*+)(=[\r\n]*+)?(=[\r\n]*+)?")
_CHUNK = 16 * 1024


def to_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        # A YAML file can spell half a surrogate pair, which no Go string holds.
        return _SURROGATE_THAT_IS_NO_BYTE.sub(REPLACEMENT, text).encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(to_bytes(text))


def rejoined(text: str) -> str:
    """Turn stray bytes back into the character they spell, as they may once two strings are joined."""
    return text if text.isascii() else from_bytes(to_bytes(text))


def valid_utf8(text: str) -> str:
    """Replace each byte that is not UTF-8 with U+FFFD, as a round trip through JSON does."""
    if text.isascii():
        return text
    if len(text) > SHORT_TEXT:
        spend_on_text(len(text) // 2)
    if not _SURROGATE.search(text):
        return text
    spend(len(text) // 4)
    return _SURROGATE.sub(REPLACEMENT, rejoined(text))


def in_byte_order(keys: Iterable[str]) -> list[str]:
    """Sort as Go does. Code points sort like their UTF-8, but stray bytes do not."""
    ordered = sorted(keys)
    return ordered if all(map(str.isascii, ordered)) else sorted(ordered, key=to_bytes)


class Builder:
    """Collects the pieces of a string, and raises LimitError before they add up to too much."""

    __slots__ = ("_pieces", "_size")

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._size = 0

    def write(self, piece: str) -> None:
        self._size += len(piece) if piece.isascii() else len(to_bytes(piece))
        if self._size > STRING_BYTES:
            check_string_size(self._size)
        self._pieces.append(piece)

    def text(self) -> str:
        spend_on_text(self._size)
        return built(rejoined("".join(self._pieces)))


def rewrite(text: str, convert: Callable[[str], str]) -> str:
    """Apply a conversion that works character by character, in chunks, so that growth is caught early."""
    if len(text) <= _CHUNK:
        return convert(text)
    out = Builder()
    for start in range(0, len(text), _CHUNK):
        out.write(convert(text[start : start + _CHUNK]))
    return out.text()


def map_characters(text: str, convert: Callable[[str], str]) -> str:
    """Convert each distinct character once."""
    distinct = set(text)
    spend(2 * len(distinct) + len(text) // 8)
    return text.translate({ord(character): convert(character) for character in distinct})


def upper(text: str) -> str:
    """strings.ToUpper: one character for one, so ß stays as it is."""
    return text.upper() if text.isascii() else rewrite(valid_utf8(text), _simple_upper)


def lower(text: str) -> str:
    """strings.ToLower: one character for one, whatever stands around it."""
    return text.lower() if text.isascii() else rewrite(valid_utf8(text), _simple_lower)


def _simple_upper(text: str) -> str:
    full = text.upper()
    if len(full) == len(text):
        return full
    return map_characters(text, _upper_character)


def _upper_character(character: str) -> str:
    # Where the full mapping expands, the simple one is the title case (Greek with an iota subscript) or nothing.
    return next(mapped for mapped in (character.upper(), character.title(), character) if len(mapped) == 1)


def _simple_lower(text: str) -> str:
    # Python expands the first, and maps the second by its place in the word.
    dotted_i, sigma = "\u0130", "\u03a3"
    return text.replace(dotted_i, "i").replace(sigma, sigma.lower()).lower()


def decode_base64(text: str) -> str:
    """base64.StdEncoding.DecodeString: padding is required, and line breaks are ignored."""
    data, fault = decode_base64_partly(text)
    if fault is not None:
        raise BadValueError(text, "is not valid base64")
    return from_bytes(data)


def decode_base64_partly(text: str) -> tuple[bytes, int | None]:
    """What Go decodes before the first fault, and the offset that it reports for that fault, if there is one."""
    data = to_bytes(text)
    match = _BASE64_START.match(data)
    assert match
    digits = match[1].translate(None, b"\r\n")
    spare = len(digits) % 4
    last_sign = 4 - spare + 1
    if spare > 1 and match[last_sign]:
        end = match.end(last_sign)
        return binascii.a2b_base64(digits + b"=="), end if end < len(data) else None
    whole = binascii.a2b_base64(digits[: len(digits) - spare])
    if match.end(1) == len(data):
        return whole, len(data) - spare if spare else None
    if spare == 2 and match[2]:
        return whole, match.end(2) - (match.end(2) < len(data))
    return whole, match.end(1)
