"""CEL's own string methods, and the strings extension but for `format`. Positions count code points."""

from function.expressions.kinds import a_kind
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values import Json
from function.values.go.strings import byte_length, from_bytes, rewrite, to_bytes, valid_utf8
from function.values.limits import check_string_size
from function.values.search import spend_on_search
from function.values.work import built, spend, spend_on_pieces, spend_on_text

# Unicode's White_Space. Python's own set also has U+001C to U+001F.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_ESCAPES = {ord(raw): f"\\{letter}" for raw, letter in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)}

define("<string>.startsWith(string) -> bool")(str.startswith)
define("<string>.endsWith(string) -> bool")(str.endswith)
define("<string>.lowerAscii() -> string")(lambda text: from_bytes(to_bytes(text).lower()))
define("<string>.upperAscii() -> string")(lambda text: from_bytes(to_bytes(text).upper()))
define("<string>.reverse() -> same")(lambda text: text[::-1])


def _check_position(name: str, text: str, position: int) -> None:
    if not 0 <= position <= len(text):
        raise EvaluationError(f"the position given to {name}() is out of range: it must be from 0 to size()")


@define("<string>.contains(string) -> bool")
def _contains(text: str, wanted: str) -> bool:
    spend_on_search(text, wanted)
    return wanted in text


@define("<string>.charAt(int) -> string", reads_text=False)
def _char_at(text: str, position: int) -> str:
    _check_position("charAt", text, position)
    return text[position : position + 1]


@define("<string>.indexOf(string) -> int", "<string>.indexOf(string, int) -> int")
def _index_of(text: str, wanted: str, start: int = 0) -> int:
    _check_position("indexOf", text, start)
    spend_on_search(text, wanted)
    return text.find(wanted, start)


@define("<string>.lastIndexOf(string) -> int", "<string>.lastIndexOf(string, int) -> int")
def _last_index_of(text: str, wanted: str, last: int | None = None) -> int:
    if last is not None:
        _check_position("lastIndexOf", text, last)
        text = text[: last + len(wanted)]
    spend_on_search(text, wanted)
    found = text[::-1].find(wanted[::-1])  # rfind is quadratic.
    return found if found < 0 else len(text) - len(wanted) - found


@define("<string>.substring(int) -> string", "<string>.substring(int, int) -> string")
def _substring(text: str, start: int, end: int | None = None) -> str:
    end = len(text) if end is None else end
    if not 0 <= start <= end <= len(text):
        raise EvaluationError(
            "substring(start, end) needs 0 <= start <= end <= size(). To shorten, use math.least(63, x.size()) as end."
        )
    return text[start:end]


@define("<string>.trim() -> string")
def _trim(text: str) -> str:
    trimmed = text.strip(_SPACES)
    spend((len(text) - len(trimmed)) // 32)
    return trimmed


@define("<string>.replace(string, string) -> string", "<string>.replace(string, string, int) -> string")
def _replace(text: str, old: str, new: str, limit: int = -1) -> str:
    spend_on_search(text, old)
    count = text.count(old) if limit < 0 else min(limit, text.count(old))
    size = byte_length(text) + count * (byte_length(new) - byte_length(old))
    check_string_size(size)
    spend_on_text(size + 2 * count)
    return text.replace(old, new, count)


@define("<string>.split(string) -> list<string>", "<string>.split(string, int) -> list<string>")
def _split(text: str, separator: str, limit: int = -1) -> list[str]:
    spend_on_search(text, separator)
    count = text.count(separator) + 1 if separator else len(text)
    count = count if limit < 0 else min(limit, count)
    spend_on_pieces(count)
    if not count:
        return []
    built(text)  # Its pieces take as much again.
    return text.split(separator, count - 1) if separator else [*text[: count - 1], text[count - 1 :]]


@define("<list>.join() -> string", "<list>.join(string) -> string")
def _join(items: list[Json], separator: str = "") -> str:
    spend(len(items) // 4)
    size = byte_length(separator) * max(len(items) - 1, 0)
    for item in items:
        if type(item) is not str:
            raise EvaluationError(f"join() takes strings, not {a_kind(item)}. Use map(x, string(x)) first.")
        size += byte_length(item)
        check_string_size(size)
    spend_on_text(size)
    return separator.join(items)


@define("strings.quote(string) -> string")
def _quote(text: str) -> str:
    spend(len(text) // 5)
    escaped = rewrite(valid_utf8(text), lambda chunk: chunk.translate(_ESCAPES))
    check_string_size(byte_length(escaped) + 2)
    return f'"{escaped}"'
