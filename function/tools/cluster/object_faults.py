"""What an API server would do to an object under a schema: it prunes, then defaults, then validates."""

from collections.abc import Iterator
from dataclasses import dataclass

from function.schema.keywords import IMPLICIT, OPEN, RULES, Schema
from function.schema.upgrade.fields import EMBEDDED
from function.schema.upgrade.rules import field_path
from function.tools.cluster.object_values import complaints, meets_rule
from function.values import Json
from function.values.hints import quote

PRUNED, REFUSED, UNKNOWN = "live-object-pruned", "live-object-refused", "unclassified"


@dataclass(frozen=True)
class Fault:
    rule: str
    path: str
    complaint: str
    """It never quotes the object, which may hold a secret."""


def find_faults(live: dict[str, Json], schema: Schema, *, prunes: bool = True) -> list[Fault]:
    lost: list[str] = []
    stored = _stored(live, schema, "", lost, keeps=not prunes, prunes=prunes)
    return [*(Fault(PRUNED, path, "would be lost at the next write") for path in lost), *_refusals(stored, schema, "")]


def _schema_of(schema: Schema, key: str) -> Schema | None:
    inner: Json = schema.get("properties", {}).get(key, schema.get("additionalProperties", False))
    return {} if inner is True else None if inner is False else inner


def _items(schema: Schema) -> Schema:
    items = schema.get("items")
    return items if isinstance(items, dict) else {}


def _stored(value: Json, schema: Schema, path: str, lost: list[str], *, keeps: bool, prunes: bool) -> Json:
    """The value after pruning and defaulting. `keeps` says that the list which holds it is open."""
    keeps = keeps or not prunes or bool(schema.get(OPEN))
    if isinstance(value, list):
        return [
            _stored(item, _items(schema), field_path(path, index), lost, keeps=keeps, prunes=prunes)
            for index, item in enumerate(value)
        ]
    if not isinstance(value, dict):
        return value
    defaults = {key: each["default"] for key, each in schema.get("properties", {}).items() if "default" in each}
    stored = {}
    for key, item in (defaults | value).items():
        inner, here = _schema_of(schema, key), field_path(path, key)
        if (key in IMPLICIT and (not path or schema.get(EMBEDDED))) or (inner is None and keeps):
            stored[key] = item
        elif inner is None or (item is None and not inner.get("nullable") and "default" not in inner):
            lost.append(here)
        else:
            given = inner["default"] if item is None and not inner.get("nullable") else item
            stored[key] = _stored(given, inner, here, lost, keeps=False, prunes=prunes)
    return stored


def _refusals(value: Json, schema: Schema, path: str) -> Iterator[Fault]:
    if value is None and (schema.get("nullable") or "type" not in schema):
        return
    yield from (Fault(REFUSED, path, complaint) for complaint in complaints(value, schema))
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _refusals(item, _items(schema), field_path(path, index))
    elif isinstance(value, dict):
        required = [*schema.get("required", ()), *(("apiVersion", "kind") if schema.get(EMBEDDED) else ())]
        yield from (Fault(REFUSED, field_path(path, key), "is required") for key in required if key not in value)
        for key, item in value.items():
            if inner := _schema_of(schema, key):
                yield from _refusals(item, inner, field_path(path, key))
    yield from _alternatives(value, schema, path)
    for entry in schema.get(RULES, ()):
        rule = str(entry.get("rule") if isinstance(entry, dict) else entry)
        if (verdict := meets_rule(value, rule)) is None:
            yield Fault(UNKNOWN, path, f"the rule {quote(rule)} could not be run")
        elif not verdict:
            yield Fault(REFUSED, path, f"fails the rule {quote(rule)}")


def _alternatives(value: Json, schema: Schema, path: str) -> Iterator[Fault]:
    def fitting(branches: list[Schema]) -> int:
        return sum(not any(_refusals(value, branch, path)) for branch in branches)

    for branch in schema.get("allOf", ()):
        yield from _refusals(value, branch, path)
    if "anyOf" in schema and not fitting(schema["anyOf"]):
        yield Fault(REFUSED, path, "fits no branch of anyOf")
    if "oneOf" in schema and fitting(schema["oneOf"]) != 1:
        yield Fault(REFUSED, path, "does not fit exactly one branch of oneOf")
    if "not" in schema and fitting([schema["not"]]):
        yield Fault(REFUSED, path, "fits what `not` forbids")
