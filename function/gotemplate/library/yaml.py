"""`toYaml` and `fromYaml`, which follow go-yaml v3 and not Kubernetes: `yes` is a string, and a date is a time."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any, ClassVar

import yaml

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import AnyMap, Int, Object, Unsigned, Value, sorted_keys
from function.gotemplate.printing import text as printed
from function.gotemplate.times import Time
from function.values.errors import BadValueError
from function.values.go.json import InOrder
from function.values.go.layouts import RFC_3339, parse_time
from function.values.go.strconv import INT64_MAX, format_general
from function.values.go.strings import Builder, byte_length, to_bytes, valid_utf8
from function.values.work import enter, spend
from function.values.yaml.reader import GoBuilder, YamlError
from function.values.yaml.scalars import KEYWORDS, read_plain
from function.values.yaml.writer import in_natural_order

_DATE = re.compile("[0-9]{4}-")
_TIME_LAYOUTS = (
    "2006-1-2T15:4:5.999999999Z07:00",
    "2006-1-2t15:4:5.999999999Z07:00",
    "2006-1-2 15:4:5.999999999",
    "2006-1-2",
)
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_]*+(?::[0-5]?[0-9])++(?:\.[0-9_]*+)?")
_UNPRINTABLE = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\U00010000-\U0010ffff"
_NOT_LITERAL = re.compile(rf"[{_UNPRINTABLE}]| \n| \Z")
_NOT_SINGLE_QUOTED = re.compile(rf"[\t{_UNPRINTABLE}]")
_NOT_PLAIN = re.compile(r"""\A(?:[ #,\[\]{}&*!|>'"%@`]|[-?](?: |\Z)|---|\.\.\.)|:(?: |\Z)| #| \Z""")
_TO_ESCAPE = re.compile(rf'["\\\t\n{_UNPRINTABLE}]')
_ESCAPES = dict(zip('\0\a\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029', '0abtnvfre"\\NLP', strict=True))
# Unless it is a keyword, it is written as it is. It is short enough for a key, and for the work that its entry costs.
_is_word = re.compile("[a-zA-Z][-a-zA-Z0-9_./:]{0,127}+(?<!:)").fullmatch
_INDENT, _LONGEST_KEY, _BINARY_LINE = 4, 128, 70
_NOT_FINITE = {"+Inf": ".inf", "-Inf": "-.inf", "NaN": ".nan"}


def _time_in(text: str) -> Time | None:
    for layout in _TIME_LAYOUTS if _DATE.match(text) else ():
        with suppress(BadValueError):
            return Time(*parse_time(layout, text))
    return None


@dataclass(frozen=True)
class _Flag(Object):
    """A boolean as a map's key. Python would take True for 1."""

    value: bool

    go_type: ClassVar[str] = "bool"
    go_kind: ClassVar[str] = "bool"

    def __bool__(self) -> bool:
        return self.value

    def text(self) -> str:
        return printed(self.value)


class _Reader(GoBuilder):
    """Leaves each map with each key paired with its type, and its merge under (), for `_finished`."""

    def _read_past(self, text: str, end: int) -> None:
        """go-yaml v3 scans two tokens further than it parses, and fails if it cannot."""
        if text[end:].strip():
            spend(len(text))
            tokens = yaml.scan(text, Loader=yaml.CSafeLoader)
            later = dropwhile(lambda token: token.start_mark.index < end or type(token) is yaml.BlockEndToken, tokens)
            list(islice(later, 3))

    def _scalar(self, event: Any) -> Value:
        tag, text = (event.tag or "").rpartition(":")[2], event.value
        if tag == "timestamp" or not (tag or event.style):
            value = _time_in(text) or read_plain(text)
        else:
            value = super()._scalar(event)
        if isinstance(value, bool):
            return value if text.lower() in ("true", "false") else text
        if isinstance(value, int):
            return float(value) if tag == "float" else Int(value) if value <= INT64_MAX else Unsigned(value)
        return value

    def _start_entry(self, parent: Any, key: Value, event: Any) -> None:
        if isinstance(key, list | dict):
            raise self._error(event.start_mark, "a key cannot be a list or a map")
        parent.key = () if key == "<<" and not getattr(event, "style", True) else (key, type(key))
        if parent.key in parent.value:
            raise self._error(event.start_mark, "a key is set twice")


def _finished(value: Value, depth: int) -> Value:
    if not isinstance(value, list | dict):
        return value
    enter(depth, len(value))
    if isinstance(value, list):
        return [_finished(item, depth + 1) for item in value]
    mapping = {
        _Flag(key[0]) if key[1] is bool else key[0]: _finished(item, depth + 1) for key, item in value.items() if key
    }
    only_strings = all(type(key) is str for key in mapping)
    merged = _finished(value.get((), []), depth + 1)
    for source in merged if isinstance(merged, list) else [merged]:
        if not isinstance(source, dict):
            raise CallError("is given YAML whose << takes no map")
        for key, item in source.items():
            mapping.setdefault(printed(key) if only_strings else key, item)
    return mapping if only_strings else AnyMap(mapping)


@define("fromYaml", "string")
def _from_yaml(text: str) -> Value:
    try:
        return _finished(_Reader().first(text), 1)
    except YamlError as error:
        raise CallError(f"is given text that is not valid YAML (line {error.line}, column {error.column})") from None


@define("toYaml", "any")
def _to_yaml(value: Value) -> str:
    out = Builder()
    _write(out, value, "", 0, 1)
    return out.text()


def _write(out: Builder, value: Value, lead: str, indent: int, depth: int) -> None:
    """`lead` starts the line: a key and its colon, or all that goes before the value. `indent` is for its parts."""
    if isinstance(value, Object):
        value = value.as_yaml()
    if not (isinstance(value, list | dict) and value):
        out.write(f"{lead}{' ' * lead.endswith(':')}{_scalar(value, indent or _INDENT)}")
        return
    enter(depth, 4 * len(value))
    margin = " " * indent
    if lead.endswith(":"):
        lead = f"{lead}\n{margin}"
    if isinstance(value, list):
        for item in value:
            _write(out, item, lead + "- ", indent + 2, depth + 1)
            lead = margin
        return
    inner = (indent // _INDENT + 1) * _INDENT
    for key in _keys(value):
        item = value[key]
        if type(key) is str and _is_word(key) and key not in KEYWORDS:
            if type(item) is str:
                out.write(f"{lead}{key}: {_string(item, inner)}")
            else:
                _write(out, item, f"{lead}{key}:", inner, depth + 1)
        elif isinstance(key, str) and ("\n" in key or byte_length(key) > _LONGEST_KEY):
            out.write(f"{lead}? {_scalar(key, inner)}")
            _write(out, item, margin + ": ", inner, depth + 1)
        else:
            _write(out, item, f"{lead}{_scalar(key, inner)[:-1]}:", inner, depth + 1)
        lead = margin


def _keys(mapping: Value) -> list[Value]:
    if isinstance(mapping, InOrder):
        return list(mapping)
    if not isinstance(mapping, AnyMap):
        return in_natural_order(mapping, letters_first_after_digit=True)
    return sorted(sorted_keys(mapping), key=_numbers_first)


def _numbers_first(key: Value) -> tuple[int, float, bool]:
    if isinstance(key, int | float | _Flag):
        return 0, key.value if isinstance(key, _Flag) else key, not isinstance(key, _Flag)
    return (2 if isinstance(key, str) else 1), 0, False


def _scalar(value: Value, indent: int) -> str:
    """With the break that ends its last line."""
    if isinstance(value, str):
        return _string(value, indent)
    if isinstance(value, float):
        return _NOT_FINITE.get(format_general(value), format_general(value)) + "\n"
    if isinstance(value, complex):
        raise CallError("cannot write a complex number")
    if isinstance(value, list | dict):
        return "[]\n" if isinstance(value, list) else "{}\n"
    return ("null" if value is None else value.format(RFC_3339) if isinstance(value, Time) else printed(value)) + "\n"


def _string(text: str, indent: int) -> str:
    spend(len(text) // 16)
    if _is_word(text) and text not in KEYWORDS:
        return text + "\n"
    if valid_utf8(text) != text:
        encoded = base64.b64encode(to_bytes(text)).decode()
        lines = "".join(encoded[at : at + _BINARY_LINE] + "\n" for at in range(0, len(encoded), _BINARY_LINE))
        return "!!binary " + (lines if len(encoded) < _BINARY_LINE else _literal(lines, indent))
    if "\n" in text:
        return _double_quoted(text) if _NOT_LITERAL.search(text) else _literal(text, indent)
    if _NOT_SINGLE_QUOTED.search(text) or not isinstance(read_plain(text), str):
        return _double_quoted(text)
    if _BASE_60.fullmatch(text) or _time_in(text):
        return _double_quoted(text)
    return "'" + text.replace("'", "''") + "'\n" if _NOT_PLAIN.search(text) else text + "\n"


def _literal(text: str, indent: int) -> str:
    spend(text.count("\n") * (1 + indent // 16))
    chomping = "-" if not text.endswith("\n") else "+" if text == "\n" or text.endswith("\n\n") else ""
    lines = text.removesuffix("\n").split("\n")
    # go-yaml takes a leading break for the end of the header's line, and so loses it.
    body = "".join((line and " " * indent + line) + "\n" for line in lines[text.startswith("\n") :])
    return f"|{_INDENT if text[0] in ' ' + chr(10) else ''}{chomping}\n{body}"


def _double_quoted(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        spend(1)
        code = ord(match[0])
        numbered = f"x{code:02X}" if code <= 0xFF else f"u{code:04X}" if code <= 0xFFFF else f"U{code:08X}"
        return "\\" + _ESCAPES.get(match[0], numbered)

    return f'"{_TO_ESCAPE.sub(escape, text)}"\n'
