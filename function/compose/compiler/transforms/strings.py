"""Compiling the `string` transform, and the formats that Combine patches share with it."""

import base64
import hashlib
import zlib
from collections.abc import Callable
from functools import partial

from function.compose.compiler.context import Compiler
from function.compose.plan.patches import Operation
from function.input.transforms import (
    STRING_CONVERSIONS,
    STRING_TYPES,
    StringJoin,
    StringRegexp,
    StringReplace,
    StringTransform,
    Transform,
)
from function.step.notices import Place
from function.values import Json
from function.values.errors import BadSyntaxError, BadValueError
from function.values.go import json as gojson
from function.values.go.fmt import compile_sprintf
from function.values.go.regexp import Regexp
from function.values.go.strings import Builder, decode_base64, from_bytes, lower, to_bytes, upper
from function.values.hints import quote
from function.values.limits import check_string_size
from function.values.work import spend, spend_on_text


def compile_format(compiler: Compiler, place: Place, fmt: str, count: int) -> Operation:
    """An operation from a sequence of `count` values to a string."""
    try:
        spend(10 * fmt.count("%"))
        return compile_sprintf(fmt, count, strict=compiler.dialect.corrected)
    except BadSyntaxError as error:
        return compiler.refuse(place, str(error))


def compile_string(compiler: Compiler, place: Place, spec: StringTransform) -> Operation:
    kind = spec.type or "Format"
    if kind not in _KINDS:
        return compiler.unknown((*place, "type"), "string transform", kind, STRING_TYPES)
    setting, build = _KINDS[kind]
    if getattr(spec, setting) is None:
        return compiler.missing((*place, setting), f"by a {kind} transform")
    return build(compiler, (*place, setting), getattr(spec, setting))


def writes_json(spec: Transform) -> bool:
    """Whether the transform works on a value's JSON, rather than on its text."""
    string = spec.string if spec.type == "string" else None
    return string is not None and string.type == "Convert" and string.convert in ("ToJson", *_DIGESTS)


def _format(compiler: Compiler, place: Place, fmt: str) -> Operation:
    render = compile_format(compiler, place, fmt, 1)
    return lambda value: render((value,))


def _convert(compiler: Compiler, place: Place, name: str) -> Operation:
    if name == "ToJson":
        return gojson.dumps
    if digest := _DIGESTS.get(name):
        return partial(_hash, digest)
    if convert := _TEXT_CONVERSIONS.get(name):
        text = compiler.dialect.text
        return lambda value: convert(text(value))
    return compiler.unvalidated().unknown(place, "conversion", name, STRING_CONVERSIONS)


def _hash(digest: Callable[[bytes], str], value: Json) -> str:
    spend(2)
    return digest(to_bytes(value if type(value) is str else gojson.dumps(value)))


def _encode_base64(text: str) -> str:
    raw = to_bytes(text)
    check_string_size((len(raw) + 2) // 3 * 4)
    return base64.b64encode(raw).decode()


def _trim_prefix(compiler: Compiler, _: Place, prefix: str) -> Operation:
    text = compiler.dialect.text
    return lambda value: text(value).removeprefix(prefix)


def _trim_suffix(compiler: Compiler, _: Place, suffix: str) -> Operation:
    text = compiler.dialect.text
    return lambda value: text(value).removesuffix(suffix)


def _regexp(compiler: Compiler, place: Place, spec: StringRegexp) -> Operation:
    if not spec.match and compiler.validated:
        return compiler.missing((*place, "match"))
    try:
        regexp = Regexp(spec.match)
    except BadSyntaxError as error:
        return compiler.refuse((*place, "match"), str(error))
    group, text = spec.group, compiler.dialect.text
    if not 0 <= group <= regexp.groups:
        return compiler.defer((*place, "group"), f"the regexp has no group {group}. Use 0 to {regexp.groups}.")

    def extract(value: Json) -> str:
        groups = regexp.find(text(value))
        if groups is None:
            raise BadValueError(value, f"does not match the regexp {quote(spec.match)}")
        return groups[group]

    return extract


def _join(compiler: Compiler, _: Place, spec: StringJoin) -> Operation:
    separator, text = spec.separator, compiler.dialect.text
    # function-patch-and-transform puts the separator after every item, then removes only its last byte.
    tail = "" if compiler.dialect.corrected else from_bytes(to_bytes(separator)[:-1])

    def join(value: Json) -> str:
        if type(value) is not list:
            raise BadValueError(value, "is not a list, so it cannot be joined")
        if not value:
            return ""
        spend(2 * len(value))
        joined = Builder()
        for item in value[:-1]:
            joined.write(text(item))
            joined.write(separator)
        joined.write(text(value[-1]))
        joined.write(tail)
        return joined.text()

    return join


def _replace(compiler: Compiler, place: Place, spec: StringReplace) -> Operation:
    if not spec.search and compiler.validated:
        return compiler.missing((*place, "search"))
    old, new, text = spec.search, spec.replace, compiler.dialect.text
    growth = len(to_bytes(new)) - len(to_bytes(old))

    def replace(value: Json) -> str:
        subject = text(value)
        if growth > 0:
            size = len(to_bytes(subject)) + growth * subject.count(old)
            check_string_size(size)
            spend_on_text(size)
        return subject.replace(old, new)

    return replace


_KINDS: dict[str, tuple[str, Callable[[Compiler, Place, Json], Operation]]] = {
    "Format": ("fmt", _format),
    "Convert": ("convert", _convert),
    "TrimPrefix": ("trim", _trim_prefix),
    "TrimSuffix": ("trim", _trim_suffix),
    "Regexp": ("regexp", _regexp),
    "Join": ("join", _join),
    "Replace": ("replace", _replace),
}
_TEXT_CONVERSIONS: dict[str, Callable[[str], str]] = {
    "ToUpper": upper,
    "ToLower": lower,
    "ToBase64": _encode_base64,
    "FromBase64": decode_base64,
}
_DIGESTS: dict[str, Callable[[bytes], str]] = {
    "ToSha1": lambda raw: hashlib.sha1(raw, usedforsecurity=False).hexdigest(),
    "ToSha256": lambda raw: hashlib.sha256(raw).hexdigest(),
    "ToSha512": lambda raw: hashlib.sha512(raw).hexdigest(),
    "ToAdler32": lambda raw: str(zlib.adler32(raw)),
}
