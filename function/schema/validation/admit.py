"""The steps of a write, in the API server's order: prune, default, validate. None changes its argument."""

from function.schema.keywords import OPEN, Path, Schema
from function.schema.validation.fields import as_schema, properties_of, schema_of
from function.schema.validation.model import PRUNED, UNKNOWN_KEY, Finding
from function.schema.validation.validate import validate
from function.values import Json


def admit(value: Json, schema: Schema, *, old: Json = None, prunes: bool = True) -> tuple[Json, list[Finding]]:
    """The value as it would be stored, and what would be dropped or refused.

    For a whole object, pass `of_object(schema)`. `old` is the value that an update replaces, which CEL rules read as
    oldSelf. Unlike the API server, this also reports a fault in a field that the update leaves unchanged.
    """
    findings: list[Finding] = []
    if prunes:
        value, old = _prune(value, schema, (), findings), _prune(old, schema, (), [])
    stored = with_defaults(value, schema)
    return stored, [*findings, *validate(stored, schema, None if old is None else with_defaults(old, schema))]


def with_defaults(value: Json, schema: Schema) -> Json:
    if value is None and not schema.get("nullable"):
        value = schema.get("default")
    if isinstance(value, list):
        return [with_defaults(item, as_schema(schema.get("items"))) for item in value]
    if not isinstance(value, dict):
        return value
    defaults = {
        key: each["default"]
        for key, each in (() if UNKNOWN_KEY in value else properties_of(schema).items())
        if type(each) is dict and "default" in each and each["default"] is not None and key not in value
    }
    return {key: with_defaults(item, schema_of(schema, key) or {}) for key, item in (value | defaults).items()}


def _prune(value: Json, schema: Schema, path: Path, findings: list[Finding]) -> Json:
    if isinstance(value, list):
        # An open list keeps the unknown fields of its items.
        items = as_schema(schema.get("items")) | ({OPEN: True} if schema.get(OPEN) else {})
        return [_prune(item, items, (*path, index), findings) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        inner = schema_of(schema, key)
        if key == UNKNOWN_KEY or (inner is None and schema.get(OPEN)):
            kept[key] = item
        elif inner is None or (item is None and inner and not inner.get("nullable") and "default" not in inner):
            findings.append(Finding(PRUNED, (*path, key), "would be lost at the next write", item, schema))
        else:
            kept[key] = _prune(item, inner, (*path, key), findings)
    return kept
