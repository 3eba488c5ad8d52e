"""Which schema applies to each field and item of a value."""

from function.schema.keywords import EMBEDDED, OPEN, Schema
from function.values import Json

_TEXT: Schema = {"type": "string"}
_METADATA: dict[str, Schema] = {
    **dict.fromkeys(("name", "generateName", "namespace", "uid", "resourceVersion", "selfLink"), _TEXT),
    **dict.fromkeys(("creationTimestamp", "deletionTimestamp"), _TEXT | {"nullable": True}),
    **{name: {"type": "object", "additionalProperties": _TEXT} for name in ("labels", "annotations")},
    **{name: {"type": "integer"} for name in ("generation", "deletionGracePeriodSeconds")},
    **{name: {"type": "array", OPEN: True} for name in ("ownerReferences", "managedFields")},
    "finalizers": {"type": "array", "items": _TEXT},
}


def of_object(schema: Schema) -> Schema:
    """A kind's schema, with the fields that the API server gives every object."""
    own = as_schema(schema.get("properties"))
    limits = as_schema(as_schema(own.get("metadata")).get("properties"))
    metadata = {name: each | as_schema(limits.get(name)) for name, each in _METADATA.items()}
    implicit = {name: _TEXT | as_schema(own.get(name)) for name in ("apiVersion", "kind")}
    implicit["metadata"] = {"type": "object", "properties": metadata}
    return schema | {"type": "object", "properties": own | implicit}


def properties_of(schema: Schema) -> dict[str, Json]:
    return as_schema((of_object(schema) if schema.get(EMBEDDED) else schema).get("properties"))


def schema_of(parent: Schema, key: str | int) -> Schema | None:
    """The schema of a list's item or a map's field. None if the parent does not declare the field."""
    if isinstance(key, int):
        return as_schema(parent.get("items"))
    inner = properties_of(parent).get(key, parent.get("additionalProperties", False))
    return None if inner is False else as_schema(inner)


def as_schema(written: Json) -> Schema:
    return written if type(written) is dict else {}
