"""Following field paths through an OpenAPI schema. Where a schema is open, nothing is known, and nothing is said."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from function.schema.keywords import OPEN
from function.values import Json
from function.values.fieldpath import WILDCARD, Segment, format_path
from function.values.hints import did_you_mean, name_some, quote

Shape: TypeAlias = dict[str, Json]
"""A schema. An empty one allows anything."""

_TEXT: Shape = {"type": "string"}
_TEXTS: Shape = {"type": "object", "additionalProperties": _TEXT}
_TEXT_METADATA = ("name", "generateName", "namespace", "uid", "resourceVersion", "selfLink")
_METADATA: Shape = {
    "type": "object",
    "properties": {
        **dict.fromkeys((*_TEXT_METADATA, "creationTimestamp", "deletionTimestamp"), _TEXT),
        **dict.fromkeys(("labels", "annotations"), _TEXTS),
        **{name: {"type": "integer"} for name in ("generation", "deletionGracePeriodSeconds")},
        **{name: {"type": "array"} for name in ("ownerReferences", "managedFields")},
        "finalizers": {"type": "array", "items": _TEXT},
    },
}
_OBJECT_FIELDS = {"apiVersion": _TEXT, "kind": _TEXT, "metadata": _METADATA}
_TYPE_NAMES = {
    "object": "a map",
    "array": "a list",
    "string": "a string",
    "boolean": "a boolean",
    "integer": "a number",
    "number": "a number",
}


@dataclass(frozen=True)
class Lack:
    """Why a schema has no such path."""

    reason: str


def of_object(schema: Shape | None) -> Shape:
    """A kind's schema, with the fields that the API server gives every object."""
    return {**schema, "type": "object", "properties": _properties(schema) | _OBJECT_FIELDS} if schema else {}


def type_name(shape: Shape) -> str:
    """As `describe_type` names a value's; empty if it may be of several."""
    written = shape.get("type")
    return "" if shape.get("x-kubernetes-int-or-string") or type(written) is not str else _TYPE_NAMES.get(written, "")


def follow(shape: Shape, path: Sequence[Segment], *, wildcards: bool = False) -> Shape | Lack:
    for depth, segment in enumerate(path):
        found = child(shape, segment, format_path(path[:depth]) or "the object", wildcards=wildcards)
        if isinstance(found, Lack):
            return found
        shape = found
    return shape


def child(shape: Shape, segment: Segment, where: str, *, wildcards: bool = False) -> Shape | Lack:
    holder, every = type_name(shape), wildcards and segment == WILDCARD
    if not holder:
        return {}
    if holder == "a list":
        if isinstance(segment, int) or every:
            return _shape(shape.get("items"))
        advice = "[*] works only in a toFieldPath." if segment == WILDCARD else f"Write {where}[0]{_after(segment)}."
        return Lack(f"{where} is a list. {advice}")
    if holder != "a map" or isinstance(segment, int):
        advice = "Remove the index." if isinstance(segment, int) else _dotted_key_advice(where)
        return Lack(f"{where} is {holder}, not {'a list' if isinstance(segment, int) else 'a map'}. {advice}")
    properties = _properties(of_object(shape) if shape.get("x-kubernetes-embedded-resource") else shape)
    if segment in properties:
        return _shape(properties[segment])
    if every or shape.get(OPEN) or shape.get("additionalProperties") not in (None, False):
        return _shape(shape.get("additionalProperties"))
    fields = (
        f" It has {name_some(sorted(properties))}." if properties else " Its schema lists no fields, so it keeps none."
    )
    return Lack(f"{where} has no field {quote(segment)}.{did_you_mean(segment, properties) or fields}")


def is_always_set(shape: Shape, path: Sequence[Segment]) -> bool:
    """Whether every valid object has a value at the path."""
    if tuple(path) in (("metadata", "name"), ("metadata", "uid"), ("apiVersion",), ("kind",)):
        return True
    for segment in path:
        inner = _shape(_properties(shape).get(segment))
        if not inner or not (segment in required_fields(shape) or "default" in inner):
            return False
        shape = inner
    return True


def required_fields(shape: Shape) -> list[str]:
    required = shape.get("required")
    return [name for name in required if type(name) is str] if type(required) is list else []


def _after(segment: str) -> str:
    return "" if segment.isdigit() else "." + format_path((segment,))


def _dotted_key_advice(where: str) -> str:
    return (
        "A key with dots goes in brackets, as in labels[example.org/team]." if "." in where else "End the path there."
    )


def _properties(shape: Shape) -> dict[Json, Json]:
    return _shape(shape.get("properties"))


def _shape(written: Json) -> Shape:
    return written if type(written) is dict else {}
