"""Turns the JSON Schema of pydantic or CUE into the structural form that a CRD needs.

The result may accept more than the source does, never less, and the API server prunes nothing that the source names.
Reading gives drafts, which `combining` merges; `finishing` then bends them to the server's rules.
"""

from dataclasses import dataclass, field
from urllib.parse import unquote

from function.schema.keywords import OPEN, Schema
from function.schema.structural.combining import BOUNDS, EXTRA, both, either
from function.schema.structural.finishing import Finisher
from function.values import Json

_CHECKS = (*BOUNDS, "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "enum")
_KEPT = (*_CHECKS, "type", "description", "default", "format", "nullable", "required", "uniqueItems")
_EXTENSIONS = ("validations", "list-type", "list-map-keys", "map-type", "embedded-resource", "int-or-string")
_UNCHECKED = ("patternProperties", "propertyNames", "contains", "if", "dependentRequired", "dependentSchemas")
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
# More than this cannot fit in the 1.5 MB that etcd stores of an object.
_MOST_NODES = 100_000


class SchemaError(Exception):
    """No CRD can express this schema."""


@dataclass(frozen=True)
class Normalised:
    schema: Schema
    warnings: list[str]


def normalise(schema: Schema, *, nulls: bool = True) -> Normalised:
    """Each warning names a field, and what the server will not check there. Raises SchemaError."""
    reader, finisher = _Reader(schema), Finisher(nulls)
    try:
        finished = finisher.finish(reader.read(schema, "", ()), "")
    except RecursionError:
        raise SchemaError("the schema is nested too deeply") from None
    notes = dict.fromkeys(reader.notes + finisher.notes)
    return Normalised(finished, [f"{path.removeprefix('.') or 'the schema'}: {note}" for path, note in notes])


def structural(schema: Schema) -> Schema:
    """For a model in which null is the same as leaving a field out."""
    return normalise(schema, nulls=False).schema


@dataclass
class _Reader:
    root: Schema
    notes: list[tuple[str, str]] = field(default_factory=list)
    nodes: int = 0

    def read(self, node: Json, path: str, within: tuple[str, ...]) -> Schema:
        """`within` lists the references that are being inlined."""
        self.nodes += 1
        if self.nodes > _MOST_NODES:
            raise SchemaError("with its references inlined, the schema is too large for an API server")
        if not isinstance(node, dict):
            return {}
        if isinstance(node.get("type"), list):
            return self.read({"anyOf": [node | {"type": each} for each in node["type"]]}, path, within)
        self.notes += [(path, f"{key} is not checked, as a CRD has no such rule") for key in _UNCHECKED if key in node]
        parts = [self.read(each, path, within) for each in node.get("allOf", ())]
        if "$ref" in node:
            parts.append(self._follow(node["$ref"], path, within))
        for key in ("anyOf", "oneOf"):
            if node.get(key):
                inherited = {"type": node["type"]} if "type" in node else {}
                branches = [inherited | each if isinstance(each, dict) else each for each in node[key]]
                parts.append(either([self.read(each, path, within) for each in branches]))
        draft = _keywords(node) | self._fields(node, path, within) | self._items(node, path, within)
        for part in parts:
            draft = both(part, draft)
        return draft | ({"nullable": True} if node.get("nullable") else {})

    def _follow(self, reference: str, path: str, within: tuple[str, ...]) -> Schema:
        target: Json = self.root
        for step in reference.split("/")[1:]:
            target = target.get(unquote(step).replace("~1", "/").replace("~0", "~")) if target else None
        if not reference.startswith("#") or not isinstance(target, dict):
            raise SchemaError(f"{path.removeprefix('.') or 'the schema'} refers to {reference}, which is not in it")
        if reference not in within:
            return self.read(target, path, (*within, reference))
        self.notes.append((path, "the type contains itself, so from here on its data is kept but not checked"))
        return {"type": "object", EXTRA: {}} if target.get("type") == "object" else {}

    def _fields(self, node: Schema, path: str, within: tuple[str, ...]) -> Schema:
        draft: Schema = {}
        if "properties" in node:
            named = node["properties"].items()
            draft["properties"] = {name: self.read(each, f"{path}.{name}", within) for name, each in named}
        others = list(node.get("patternProperties", {}).values())
        if node.get(EXTRA, False) is not False:
            others.append(node[EXTRA])
        if node.get(OPEN):
            others.append({})
        if others:
            draft[EXTRA] = either([self.read(each, f"{path}[*]", within) for each in others])
        return draft

    def _items(self, node: Schema, path: str, within: tuple[str, ...]) -> Schema:
        first, rest = node.get("prefixItems", []), node.get("items")
        if isinstance(rest, list):
            first, rest = rest, node.get("additionalItems")
        elif first and rest is None and node.get("maxItems") != len(first):
            rest = {}
        items = [self.read(each, f"{path}[*]", within) for each in [*first, rest] if each not in (None, False)]
        if any(each != items[0] for each in items):
            self.notes.append((path, "a CRD has one schema for all items, so their order is not checked"))
        return {"items": either(items)} if items else {}


def _keywords(node: Schema) -> Schema:
    extensions = [f"x-kubernetes-{name}" for name in _EXTENSIONS]
    draft = {key: value for key, value in node.items() if key in _KEPT or key in extensions}
    if "const" in node:
        draft["enum"] = [node["const"]]
    for flag, bound, tighter in (("exclusiveMinimum", "minimum", max), ("exclusiveMaximum", "maximum", min)):
        if not isinstance(limit := draft.get(flag, False), bool):
            draft[bound] = tighter(limit, draft.get(bound, limit))
            draft[flag] = draft[bound] == limit
    if _is_check(node.get("not")):
        draft["not"] = node["not"]
    if "enum" in draft and "type" not in draft:
        values = [{"type": _TYPES.get(type(value), "null"), "enum": [value]} for value in draft.pop("enum")]
        draft |= either(values) if values else {}
    return draft


def _is_check(node: Json) -> bool:
    """Whether a schema only compares a scalar, which is all that we keep under `not`."""
    if not isinstance(node, dict) or not node:
        return False
    return all(
        all(map(_is_check, value)) if key in ("allOf", "anyOf") else key in ("minimum", "maximum", "pattern", "enum")
        for key, value in node.items()
    )
