"""Following field paths through an OpenAPI schema. Any path is accepted below a part that allows any fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TypeAlias

from function.schema.keywords import INT_OR_STRING, OPEN
from function.schema.validation.fields import as_schema, properties_of
from function.tools.schemas.openapi import RELEASE
from function.values import Json
from function.values.fieldpath import WILDCARD, Segment, format_path
from function.values.hints import did_you_mean, name_some, quote

Shape: TypeAlias = dict[str, Json]
"""A schema. An empty one allows anything."""

# Stricter than a hint, since it decides whether there is a finding.
_SLIP_LIKENESS = 0.85
_TYPE_NAMES = {
    "object": "a map",
    "array": "a list",
    "string": "a string",
    "boolean": "a boolean",
    "integer": "a number",
    "number": "a number",
}


@dataclass(frozen=True)
class NoSuchPath:
    """Why a schema has no such path."""

    reason: str


def type_name(shape: Shape) -> str:
    """As `describe_type` names a value's; empty if it may be of several."""
    written = shape.get("type")
    return "" if shape.get(INT_OR_STRING) or type(written) is not str else _TYPE_NAMES.get(written, "")


def follow(shape: Shape, path: Sequence[Segment], *, wildcards: bool = False) -> Shape | NoSuchPath:
    for depth, segment in enumerate(path):
        found = child(shape, segment, "", wildcards=wildcards)
        if isinstance(found, NoSuchPath):
            # Writing the path out costs more than following it, and only the reason needs it.
            return child(shape, segment, format_path(path[:depth]) or "the object", wildcards=wildcards)
        shape = found
    return shape


def child(shape: Shape, segment: Segment, where: str, *, wildcards: bool = False) -> Shape | NoSuchPath:
    parent_type, every = type_name(shape), wildcards and segment == WILDCARD
    if not parent_type:
        return {}
    if parent_type == "a list":
        if isinstance(segment, int) or every:
            return as_schema(shape.get("items"))
        advice = "[*] works only in a toFieldPath." if segment == WILDCARD else f"Write {where}[0]{_after(segment)}."
        return NoSuchPath(f"{where} is a list. {advice}")
    if parent_type != "a map" or isinstance(segment, int):
        advice = "Remove the index." if isinstance(segment, int) else _dotted_key_advice(where)
        return NoSuchPath(
            f"{where} is {parent_type}, not {'a list' if isinstance(segment, int) else 'a map'}. {advice}"
        )
    properties = properties_of(shape)
    if segment in properties:
        return as_schema(properties[segment])
    if every or shape.get(OPEN) or shape.get("additionalProperties") not in (None, False):
        return as_schema(shape.get("additionalProperties"))
    if may_be_newer(shape, segment):
        return {}
    fields = (
        f" It has {name_some(sorted(properties))}." if properties else " Its schema lists no fields, so it keeps none."
    )
    return NoSuchPath(f"{where} has no field {quote(segment)}.{did_you_mean(segment, properties) or fields}")


def may_be_newer(shape: Shape, field: str) -> bool:
    """Whether a later Kubernetes may have this field, which the shape lacks. A misspelling of one that it has won't."""
    return RELEASE in shape and not any(_is_slip(field.lower(), known.lower()) for known in properties_of(shape))


def _is_slip(written: str, known: str) -> bool:
    if abs(len(written) - len(known)) > 2:
        return False
    return sorted(written) == sorted(known) or SequenceMatcher(None, written, known).ratio() >= _SLIP_LIKENESS


def is_always_set(shape: Shape, path: Sequence[Segment]) -> bool:
    """Whether every valid object has a value at the path."""
    if tuple(path) in (("metadata", "name"), ("metadata", "uid"), ("apiVersion",), ("kind",)):
        return True
    for segment in path:
        inner = as_schema(properties_of(shape).get(str(segment)))
        if not inner or not (segment in shape.get("required", ()) or "default" in inner):
            return False
        shape = inner
    return True


def may_omit(shape: Shape, name: Segment) -> bool:
    """Whether the schema lists the field, and neither requires it nor gives it a default."""
    inner = as_schema(properties_of(shape).get(str(name)))
    return bool(inner) and name not in (shape.get("required") or ()) and "default" not in inner


def _after(segment: str) -> str:
    return "" if segment.isdigit() else "." + format_path((segment,))


def _dotted_key_advice(where: str) -> str:
    return (
        "A key with dots goes in brackets, as in labels[example.org/team]." if "." in where else "End the path there."
    )
