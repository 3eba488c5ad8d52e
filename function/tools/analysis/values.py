"""Checking a value that is written in the input against its schema, while parts of it are not known yet."""

import re
from collections.abc import Iterator
from typing import Final

import jsonschema_rs

from function.compose.plan.expressions import Constant, ListOf, MapOf, Node
from function.tools.schemas.shapes import Lack, Shape, child, required_fields, type_name
from function.values import Json
from function.values.fieldpath import Segment, format_path
from function.values.go.json import whole_as_int
from function.values.hints import describe_type, name_some, quote

UNKNOWN: Final = object()
"""Stands for what an expression or a patch will give."""

_ANY_KEY = "${}"

Path = tuple[Segment, ...]

_BOUNDS = ("pattern", "minimum", "maximum", "minLength", "maxLength")
# How upjet providers require a field, since `initProvider` or a management policy may excuse it.
_REQUIRED_PARAMETER = re.compile(r"spec\.forProvider\.(\w+) is a required parameter")


def outline(node: Node) -> Json:
    """What a template gives, with UNKNOWN for each expression."""
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, ListOf):
        return [outline(item) for item in node.items]
    if isinstance(node, MapOf):
        return node.fixed | {key if isinstance(key, str) else _ANY_KEY: outline(inner) for key, inner in node.fields}
    return UNKNOWN


def refusal(shape: Shape, value: Json) -> str:
    """Why the schema refuses the value itself, whatever is inside it; empty if it does not."""
    wanted, value = type_name(shape), whole_as_int(value) if type(value) is float else value
    if value is None or not wanted:
        return ""
    if wanted != describe_type(value):
        advice = ". Put it in quotes" if wanted == "a string" and type(value) not in (dict, list) else ""
        return f"takes {wanted}, not {describe_type(value)}{advice}"
    if type(value) in (dict, list):
        return ""
    if shape["type"] == "integer" and type(value) is float:
        return "takes a whole number"
    if type(shape.get("enum")) is list and value not in shape["enum"]:
        return f"takes one of {name_some(shape['enum'])}"
    for bound in _BOUNDS:
        try:
            if bound in shape and not jsonschema_rs.is_valid({bound: shape[bound]}, value):
                return f"has the {bound} {quote(shape[bound])}"
        except ValueError:
            continue  # A pattern in a dialect that the validator lacks.
    return ""


def misfits(shape: Shape, value: Json, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Each field that the schema lacks or refuses."""
    if value is UNKNOWN or not shape:
        return
    if reason := refusal(shape, value):
        yield path, f"{format_path(path)} {reason}."
        return
    for key, item in _entries(value):
        found = child(shape, key, format_path(path) or "the object")
        if not isinstance(found, Lack):
            yield from misfits(found, item, (*path, key))
        elif item is not None:
            yield (*path, key), found.reason


def unset_fields(shape: Shape, value: Json, path: Path = ()) -> Iterator[Path]:
    """Each required field that the value lacks, and that has no default."""
    for name in required_fields(shape) if type(value) is dict and _ANY_KEY not in value else ():
        inner = child(shape, name, "")
        if value.get(name) is None and not isinstance(inner, Lack) and "default" not in inner:
            yield (*path, name)
    if path == ("spec",) and type(value) is dict:
        yield from _unset_parameters(shape, value)
    for key, item in _entries(value):
        if (inner := child(shape, key, "")) and not isinstance(inner, Lack):
            yield from unset_fields(inner, item, (*path, key))


def _unset_parameters(shape: Shape, spec: dict[str, Json]) -> Iterator[Path]:
    holders: list[Json] = [spec.get("forProvider"), spec.get("initProvider") or {}]
    if "managementPolicies" in spec or not all(type(holder) is dict for holder in holders):
        return
    for validation in shape.get("x-kubernetes-validations") or ():
        match = type(validation) is dict and _REQUIRED_PARAMETER.fullmatch(str(validation.get("message")))
        if match and not any(match[1] in holder or _ANY_KEY in holder for holder in holders):
            yield "spec", "forProvider", match[1]


def _entries(value: Json) -> list[tuple[Segment, Json]]:
    if type(value) is dict:
        return [(key, item) for key, item in value.items() if key != _ANY_KEY]
    return list(enumerate(value)) if type(value) is list else []
