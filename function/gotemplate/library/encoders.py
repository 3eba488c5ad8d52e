"""Sprig's JSON, base64, base32 and checksums."""

import base64
import hashlib
import re
import zlib
from collections.abc import Callable

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import AnyMap, Bytes, Nil, Object, Value, type_of
from function.gotemplate.run import Run
from function.values.errors import BadValueError
from function.values.go import json
from function.values.go.strings import Builder, decode_base64_partly, from_bytes, to_bytes
from function.values.work import enter, spend, spend_on_text

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|\{\}|\[\]|[^][{},:"]++|.')
_HTML_ESCAPE = re.compile(r"\\(?:u00(3c|3e|26)|\\)")
_BASE32 = re.compile(b"[A-Z2-7]*+")


def as_json(value: Value, depth: int = 1) -> Value:
    """The plain value that json.Marshal writes for it."""
    if isinstance(value, Nil):
        return None
    if isinstance(value, Object):
        return value.as_json()
    if isinstance(value, AnyMap | complex):
        raise CallError(f"cannot write {type_of(value)} as JSON")
    if isinstance(value, Bytes):
        spend(len(value) // 16)
        return base64.b64encode(bytes(value)).decode()
    if isinstance(value, dict):
        enter(depth, len(value))
        return {key: item if type(item) is str else as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        enter(depth, len(value))
        return [item if type(item) is str else as_json(item, depth + 1) for item in value]
    return value


@define("mustToJson", "any")
def _to_json(value: Value) -> str:
    return json.dumps(as_json(value))


@define("mustToPrettyJson", "any")
def _to_pretty_json(value: Value) -> str:
    out, depth = Builder(), 0
    for token in _JSON_TOKEN.findall(_to_json(value)):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token in ("[", "{", ",", "]", "}"):
            margin = "\n" + "  " * depth
            token = margin + token if token in "]}" else token + margin
        out.write(": " if token == ":" else token)
    return out.text()


@define("toRawJson mustToRawJson", "any")
def _to_raw_json(value: Value) -> str:
    return _HTML_ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], _to_json(value))


def _or_else(fallback: Value, convert: Callable[[Value], Value]) -> Callable[[Value], Value]:
    def lenient(value: Value) -> Value:
        try:
            return convert(value)
        except (BadValueError, CallError):
            return fallback

    return lenient


@define("mustFromJson", "string")
def _from_json(text: str) -> Value:
    if "\\u" in text:
        # An escape may spell a wide character, which makes its string four times as large.
        spend_on_text(3 * len(text))
    return json.loads(text)


define("fromJson", "string")(_or_else(None, _from_json))
define("toJson", "any")(_or_else("", _to_json))
define("toPrettyJson", "any")(_or_else("", _to_pretty_json))

define("sha1sum", "string")(lambda value: hashlib.sha1(to_bytes(value), usedforsecurity=False).hexdigest())
define("sha256sum", "string")(lambda value: hashlib.sha256(to_bytes(value)).hexdigest())
define("sha512sum", "string")(lambda value: hashlib.sha512(to_bytes(value)).hexdigest())
define("adler32sum", "string")(lambda value: str(zlib.adler32(to_bytes(value))))
define("b64enc", "string")(lambda value: base64.b64encode(to_bytes(value)).decode())


@define("b32enc", "string")
def _to_base32(value: str) -> str:
    spend(len(value) // 8)
    return base64.b32encode(to_bytes(value)).decode()


@define("b64dec", "run string")
def _from_base64(run: Run, value: str) -> str:
    """Sprig gives Go's error as the result."""
    run.has_decoded = True
    data, fault = decode_base64_partly(value)
    return from_bytes(data) if fault is None else f"illegal base64 data at input byte {fault}"


@define("b32dec", "string")
def _from_base32(value: str) -> str:
    spend(len(value) // 8)
    data = to_bytes(value).replace(b"\n", b"").replace(b"\r", b"")
    end = len(data) - len(_BASE32.sub(b"", data, count=1))
    used, rest = end % 8, data[end:]
    padding = len(rest) - len(rest.lstrip(b"="))
    if not rest:
        fault = end - used if used else None
    elif not padding or used < 2 or len(rest) > 8:
        fault = end
    elif padding < 8 - used:
        fault = len(data) if len(rest) < 8 - used else end + padding - 1
    else:
        fault = end if used in (3, 6) else None
    if fault is not None:
        return f"illegal base32 data at input byte {fault}"
    return from_bytes(base64.b32decode(data[:end] + b"=" * (-used % 8)))
