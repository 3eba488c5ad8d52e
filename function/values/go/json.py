"""JSON as Go's encoding/json writes and reads it. Hashes are taken of this text, so every byte matters."""

import json
import math
import re
from itertools import accumulate
from json.encoder import encode_basestring

from function.values import Json
from function.values.errors import BadValueError
from function.values.go.strconv import INT64_MAX, INT64_MIN, format_exponent, format_float
from function.values.go.strings import Builder, in_byte_order, rejoined, rewrite, valid_utf8
from function.values.limits import NESTING, check_nesting
from function.values.work import SHORT_TEXT, enter, spend

_ESCAPED_ONLY_BY_GO = re.compile("[<>&\u2028\u2029\ud800-\udfff]")
_GO_ESCAPES = {character: f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F]|(?P<lone>u[dD][89a-fA-F][0-9a-fA-F]{2})|\\)")
_BRACKET = re.compile(r"[][{}]")
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_CALL_WORK = 4


class InOrder(dict[str, Json]):
    """The fields of a Go struct, which are written in their own order and not sorted."""


def dumps(value: Json) -> str:
    """json.Marshal."""
    spend(_CALL_WORK)
    out = Builder()
    _write(out, value, 1)
    return out.text()


def _write(out: Builder, value: Json, depth: int) -> None:
    if isinstance(value, dict):
        enter(depth, 4 * len(value))
        out.write("{")
        for position, key in enumerate(value if type(value) is InOrder else in_byte_order(value)):
            out.write(f"{',' if position else ''}{_string(key)}:")
            _write(out, value[key], depth + 1)
        out.write("}")
    elif isinstance(value, list):
        enter(depth, 4 * len(value))
        out.write("[")
        for position, item in enumerate(value):
            if position:
                out.write(",")
            _write(out, item, depth + 1)
        out.write("]")
    else:
        out.write(_scalar(value))


def _scalar(value: Json) -> str:
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, float):
        return _number(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return "null" if value is None else str(value)


def _string(text: str) -> str:
    if len(text) <= SHORT_TEXT and not _ESCAPED_ONLY_BY_GO.search(text):
        return encode_basestring(text)
    return f'"{rewrite(rejoined(text), _escape)}"'


def _escape(text: str) -> str:
    escaped, count = _ESCAPED_ONLY_BY_GO.subn(_go_escape, encode_basestring(text)[1:-1])
    if count:
        spend(count // 2)
    return escaped


def _go_escape(match: re.Match[str]) -> str:
    return _GO_ESCAPES.get(match[0], "\\ufffd")


def _number(number: float) -> str:
    if not math.isfinite(number):
        raise BadValueError(number, "is not a finite number, so JSON cannot hold it")
    if not number or 1e-6 <= abs(number) < 1e21:
        return format_float(number)
    return format_exponent(number).replace("e-0", "e-")


def loads(text: str) -> Json:
    """json.Unmarshal into `any`, where every number is a float."""
    spend(text.count(",") + text.count("[") + text.count("{") + text.count("\\"))
    if text.count("[") + text.count("{") > NESTING:
        _check_depth(text)
    source = valid_utf8(text)
    if "\\ud" in source or "\\uD" in source:
        source = _ESCAPE.sub(lambda match: "\\ufffd" if match["lone"] else match[0], source)
    try:
        return _DECODER.decode(source)
    except json.JSONDecodeError as error:
        raise BadValueError(text, f"is not valid JSON (line {error.lineno}, column {error.colno})") from None
    except OverflowError:
        raise BadValueError(text, "is not valid JSON: every number must be a finite 64-bit float") from None


def _check_depth(text: str) -> None:
    """Done before parsing, because the parser recurses."""
    spend((text.count('"') + text.count("]") + text.count("}")) // 4)
    outside_strings = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    for depth in accumulate(_DEPTH_CHANGE[bracket[0]] for bracket in _BRACKET.finditer(outside_strings)):
        check_nesting(depth)


def _finite(literal: str) -> float:
    number = float(literal)
    if not math.isfinite(number):
        raise OverflowError
    return number


_DECODER = json.JSONDecoder(parse_int=_finite, parse_float=_finite, parse_constant=_finite)


def whole_as_int(value: Json, depth: int = 1) -> Json:
    """A copy whose numbers went through json.Marshal and then Kubernetes' Unmarshal, which keeps integers."""
    if isinstance(value, float):
        if not value.is_integer():
            return value
        # Past 2**53 Marshal writes the shortest digits and then zeros, which is a different integer.
        whole = int(value) if abs(value) <= 2**53 else int(format_float(value))
        return whole if INT64_MIN <= whole <= INT64_MAX else value
    if isinstance(value, dict):
        enter(depth, len(value))
        return {key: item if type(item) is str else whole_as_int(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        enter(depth, len(value))
        return [item if type(item) is str else whole_as_int(item, depth + 1) for item in value]
    return value
