"""Sprig's strings. As in Go, a length or position counts bytes."""

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import NilStrings, StringMap, Strings, Value
from function.gotemplate.printing import joined, string_of, text
from function.values.go.quoting import quote
from function.values.go.strings import Builder, byte_length, from_bytes, lower, rejoined, to_bytes, upper
from function.values.limits import check_string_size
from function.values.search import spend_on_search
from function.values.work import spend, spend_on_pieces

SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
"""Go's unicode.IsSpace."""
_ELLIPSIS = b"..."

define("hello")(lambda: "Hello!")
define("toString", "any")(string_of)
define("upper", "string")(upper)
define("lower", "string")(lower)
define("trim", "string")(lambda value: value.strip(SPACE))
define("trimPrefix", "string string")(lambda prefix, value: value.removeprefix(prefix))
define("trimSuffix", "string string")(lambda suffix, value: value.removesuffix(suffix))
define("hasPrefix", "string string")(lambda prefix, value: value.startswith(prefix))
define("hasSuffix", "string string")(lambda suffix, value: value.endswith(suffix))
define("plural", "string string int")(lambda one, many, count: one if count == 1 else many)
define("cat", "any...")(lambda *values: joined(" ", [text(each) for each in values if each is not None]))
define("squote", "any...")(lambda *values: joined(" ", [f"'{text(each)}'" for each in values if each is not None]))


@define("contains", "string string")
def _contains(part: str, value: str) -> bool:
    spend_on_search(value, part)
    return part in value


@define("trimAll trimall", "string string")
def _trim_all(characters: str, value: str) -> str:
    spend(len(characters) * len(value) // 4096)
    return value.strip(characters)


@define("quote", "any...")
def _quote(*values: Value) -> str:
    quoted = [quote(string_of(each), '"', ascii_only=False) for each in values if each is not None]
    return quoted[0] if len(quoted) == 1 else joined(" ", quoted)


@define("repeat", "int string")
def _repeat(count: int, value: str) -> str:
    if count < 0:
        raise CallError("is given a count below 0")
    check_string_size(count * byte_length(value))
    return value * count


@define("replace", "string string string")
def _replace(old: str, new: str, value: str) -> str:
    spend_on_search(value, old)
    check_string_size(len(value) + value.count(old) * (len(new) - len(old)))
    return rejoined(value.replace(old, new))


@define("indent", "int string")
def _indent(width: int, value: str) -> str:
    margin = _repeat(width, " ")
    return margin + _replace("\n", "\n" + margin, value)


define("nindent", "int string")(lambda width, value: "\n" + _indent(width, value))


@define("trunc", "int string")
def _truncate(size: int, value: str) -> str:
    data = to_bytes(value)
    return from_bytes(data[size:] if size < 0 else data[:size])


@define("substr", "int int string")
def _substring(start: int, end: int, value: str) -> str:
    data = to_bytes(value)
    if start >= 0 and not 0 <= end <= len(data):
        end = len(data)
    if not max(start, 0) <= end <= len(data):
        raise CallError("is given bounds outside the string")
    return from_bytes(data[max(start, 0) : end])


def _split(separator: str, value: str, most: int = -1) -> Strings:
    if not most:
        return NilStrings()
    spend_on_search(value, separator)
    pieces = value.count(separator) if most < 0 else min(value.count(separator), most)
    spend_on_pieces(pieces)
    if separator:
        return Strings(value.split(separator, most - 1 if most > 0 else -1))
    return Strings([*value[: most - 1], value[most - 1 :]] if 0 < most < len(value) else value)


def _numbered(parts: Strings) -> StringMap:
    spend(len(parts))
    return StringMap((f"_{index}", part) for index, part in enumerate(parts))


define("splitList", "string string")(_split)
define("split", "string string")(lambda separator, value: _numbered(_split(separator, value)))
define("splitn", "string int string")(lambda separator, most, value: _numbered(_split(separator, value, most)))


@define("abbrevboth", "int int string")
def _abbreviate(start: int, width: int, value: str) -> str:
    data = to_bytes(value)
    if width < (7 if start > 0 else 4) or len(data) <= width:
        return value
    room = width - len(_ELLIPSIS)
    start = min(start, len(data) - room)
    if start <= 4:
        return from_bytes(data[:room] + _ELLIPSIS)
    rest = data[start:]
    return from_bytes(_ELLIPSIS + (rest if len(rest) <= room else rest[: room - len(_ELLIPSIS)] + _ELLIPSIS))


define("abbrev", "int string")(lambda width, value: _abbreviate(0, width, value))


@define("wrapWith", "int string string")
def _wrap(width: int, separator: str, value: str, cut_words: bool = True) -> str:
    data, width, start, out = to_bytes(value), max(width, 1), 0, Builder()
    while len(data) - start > width:
        spend(2)
        if data[start] == ord(" "):
            start += 1
            continue
        space = data.rfind(b" ", start, start + width + 1)
        if space < 0 and not cut_words and (space := data.find(b" ", start + width)) < 0:
            break
        end = start + width if space < 0 else space
        out.write(from_bytes(data[start:end]) + (separator or "\n"))
        start = end + (space >= 0)
    out.write(from_bytes(data[start:]))
    return out.text()


define("wrap", "int string")(lambda width, value: _wrap(width, "\n", value, cut_words=False))
