"""Plays the providers: what they write to a resource once it is ready."""

from collections.abc import Mapping
from contextlib import suppress

from function.kube.crossplane import EXTERNAL_NAME
from function.kube.wrapping import MANIFEST
from function.schema.keywords import OPEN, Path, Schema
from function.schema.validation.admit import with_defaults
from function.schema.validation.fields import as_schema, of_object, schema_of
from function.tools.pipeline.objects.conditions import TIME, condition, with_conditions
from function.tools.pipeline.objects.placeholders import is_placeholder, placeholder
from function.tools.pipeline.objects.secrets import as_base64, encoded
from function.tools.samples.trees import value_at
from function.tools.schemas.built_in import built_in
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.judging import is_wrapper
from function.tools.settling.stand_in.health import healthy_status
from function.tools.settling.stand_in.storing import Object
from function.values import Json
from function.values.document import ABSENT

CONDITIONS = ("status", "conditions")
GOOD_STATES = ("ready", "available", "active", "running", "runnable", "succeeded", "healthy", "issued")

_AT_PROVIDER = ("status", "atProvider")
_MIRROR = (*_AT_PROVIDER, "manifest")
_CROSSPLANES = ("conditions", "claimConditionTypes", "connectionDetails", "crossplane")
_DEEPEST, _LAST_INDEX = 12, 20


class Providers:
    def __init__(self, schemas: Schemas) -> None:
        self.schemas = schemas
        self._by_type: dict[tuple[str, str], Schema | None] = {}

    def provide(self, name: str, resource: Object, guesses: Mapping[Path, Json]) -> Object:
        """`guesses` has the paths that steps read, each with the value that they need there, or ABSENT for any."""
        schema = self._schema(resource)
        if schema and "spec" in resource and not is_built_in(resource):
            resource = resource | {"spec": with_defaults(resource["spec"], schema_of(schema, "spec") or {})}
        if (resource.get("apiVersion"), resource["kind"]) == ("v1", "Service"):
            resource = resource | {
                "spec": {"clusterIP": placeholder(name, ("spec", "clusterIP"))} | as_schema(resource.get("spec"))
            }
        if status := self._status(name, resource, schema):
            resource = resource | {"status": status}
        for path, wanted in guesses.items():
            if self.rules_out(resource, path):
                continue
            if path[:2] == CONDITIONS:
                if not is_built_in(resource):
                    status = with_conditions(resource["status"], condition(str(path[2]), wanted, "Available"))
                    resource = resource | {"status": status}
            elif wanted is not ABSENT or value_at(resource, path) is ABSENT:
                with suppress(_BlockedError):
                    resource = _with(resource, path, self._guess(name, resource, path) if wanted is ABSENT else wanted)
        return resource

    def typed(self, name: str, resource: Object, value: Json, path: Path) -> Json:
        """The value for a path of the resource, with one of the schema's type for a placeholder where no text fits."""
        if isinstance(value, dict):
            return {key: self.typed(name, resource, each, (*path, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [self.typed(name, resource, each, (*path, index)) for index, each in enumerate(value)]
        schema = _schema_at(self._schema(resource), path) if is_placeholder(value) else None
        return _filled(name, schema, path, None) if schema and schema.get("type", "string") != "string" else value

    def rules_out(self, resource: Object, path: Path) -> bool:
        """Whether the resource's schema says that it never has the field."""
        if path[:2] == CONDITIONS:
            path = CONDITIONS
        return _schema_at(self._schema(resource), path) is None

    def knows(self, resource: Object) -> bool:
        return self._schema(resource) is not None

    def _schema(self, resource: Object) -> Schema | None:
        key = str(resource.get("apiVersion")), str(resource.get("kind"))
        if key not in self._by_type:
            schema = self.schemas.of(*key)
            self._by_type[key] = of_object(schema) if schema else None
        return self._by_type[key]

    def _status(self, name: str, resource: Object, schema: Schema | None) -> Object:
        spec = as_schema(resource.get("spec"))
        if is_built_in(resource):
            return healthy_status(name, resource["kind"], spec)
        declared = as_schema(schema and schema_of(schema, "status"))
        status = {
            key: _filled(
                name, as_schema(each), ("status", key), spec.get("forProvider") if key == "atProvider" else None
            )
            for key, each in as_schema(declared.get("properties")).items()
            if key not in _CROSSPLANES
        }
        if "forProvider" in spec and schema is None:
            status["atProvider"] = {}
        if is_wrapper(resource) and isinstance(manifest := value_at(resource, MANIFEST.segments), dict):
            inner = self._status(name, manifest, self._schema(manifest))
            status["atProvider"] = {"manifest": encoded(manifest) | ({"status": inner} if inner else {})}
        ready = [condition("Synced", "True", "ReconcileSuccess"), condition("Ready", "True", "Available")]
        return status | {"conditions": ready}

    def _guess(self, name: str, resource: Object, path: Path) -> Json:
        if path[:2] == _AT_PROVIDER and (echo := value_at(resource, ("spec", "forProvider", *path[2:]))) is not ABSENT:
            return echo
        if path[:-1] == (*_MIRROR, "data") and value_at(resource, (*_MIRROR, "kind")) == "Secret":
            return as_base64(placeholder(name, path))
        return _filled(name, _schema_at(self._schema(resource), path) or {}, path, None)


def is_providers(path: Path) -> bool:
    """Whether the stand-in makes up a value for this path. It cannot know what else a provider may write."""
    is_status = len(path) > 1 and path[0] == "status" and path[:2] != CONDITIONS
    return path == EXTERNAL_NAME.segments or (is_status and path[-2:] != _AT_PROVIDER and "conditions" not in path)


def is_built_in(resource: Object) -> bool:
    return built_in(str(resource.get("apiVersion")), str(resource.get("kind"))) is not None


def _schema_at(schema: Schema | None, path: Path) -> Schema | None:
    """Empty where anything may be, and None where nothing may."""
    for key in path:
        if not schema or (schema.get(OPEN) and key not in as_schema(schema.get("properties"))):
            return {}
        if (schema := schema_of(schema, key)) is None:
            return None
    return schema or {}


def _filled(name: str, schema: Schema, path: Path, echo: Json) -> Json:
    """A value with every field that the schema has. Those that `echo` has too are its own."""
    kind, fields = schema.get("type"), as_schema(schema.get("properties"))
    if len(path) > _DEEPEST and kind in ("object", "array"):
        return {} if kind == "object" else []
    if kind == "object" and (fields or not isinstance(echo, dict)):
        return {
            key: _filled(name, as_schema(each), (*path, key), as_schema(echo).get(key)) for key, each in fields.items()
        }
    if kind == "array":
        items = echo if isinstance(echo, list) else [None]
        return [_filled(name, as_schema(schema.get("items")), (*path, n), each) for n, each in enumerate(items)]
    if echo is not None:
        return echo
    if choices := schema.get("enum"):
        return next((each for each in choices if str(each).lower() in (*GOOD_STATES, "true")), choices[0])
    if schema.get("format") == "date-time":
        return TIME
    return {"integer": 1, "number": 1, "boolean": True}.get(str(kind), placeholder(name, path))


class _BlockedError(Exception):
    """A value of another type is in the way."""


def _with(value: Json, path: Path, new: Json) -> Json:
    if not path:
        return new
    key = path[0]
    if isinstance(key, str) and (value is ABSENT or isinstance(value, dict)):
        fields = as_schema(value)
        return fields | {key: _with(fields.get(key, ABSENT), path[1:], new)}
    if isinstance(key, int) and 0 <= key <= _LAST_INDEX and (value is ABSENT or isinstance(value, list)):
        items: list[Json] = value if isinstance(value, list) else []
        item = _with(value_at(items, (key,)), path[1:], new)
        return [*items[:key], *[item] * max(key + 1 - len(items), 1), *items[key + 1 :]]
    raise _BlockedError
