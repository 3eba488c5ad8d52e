"""Turns a draft schema into one that an API server accepts, and notes each check that is lost on the way."""

import math
from dataclasses import dataclass, field

from function.schema.keywords import INT_OR_STRING, OPEN, Schema
from function.schema.structural.combining import EXTRA, MIXED
from function.schema.validation.admit import admit
from function.schema.validation.model import UNCHECKED
from function.schema.validation.validate import validate
from function.values import Json
from function.values.formats import regexp

# The formats that mean the same to the server as to our sources. Its `duration`, for one, is not pydantic's.
_FORMATS = ("date-time", "date", "uuid", "ipv4", "ipv6", "email", "uri", "int32", "int64", "float", "double")
# The server stores bounds as floats, and from here on cannot compare them with an integer.
_LARGEST_BOUND = 2**63 - 1024


@dataclass
class Finisher:
    nulls: bool
    notes: list[tuple[str, str]] = field(default_factory=list)

    def finish(self, draft: Schema, path: str) -> Schema:
        node = self._checks(draft, path, draft)
        if node.get("type") == "null":
            del node["type"]
            node["enum"] = [None]
        if node.pop(MIXED, False) and "type" not in node:
            self.notes.append((path, "a CRD cannot state this choice of types, so any value is kept"))
        if node.get("format") not in _FORMATS:
            node.pop("format", None)
        self._structure(node, path)
        if not self.nulls or not node.get("nullable"):
            node.pop("nullable", None)
        elif "enum" in node:
            # The server refuses null under any enum, but does not test null against allOf.
            values = [value for value in node.pop("enum") if value is not None]
            node["allOf"] = [*node.get("allOf", ()), {"enum": values or [None]}]
        if node.get("default") is None:
            node.pop("default", None)
        elif not _is_valid_default(node["default"], node):
            self.notes.append((path, "the default is left out, since the server would refuse it"))
            del node["default"]
        return node

    def _structure(self, node: Schema, path: str) -> None:
        kind, unique = node.get("type"), node.pop("uniqueItems", False)
        if kind:
            node.pop(INT_OR_STRING, None)
        if kind == "object":
            self._object(node, path)
        else:
            node.pop("properties", None)
            node.pop(EXTRA, None)
        if kind == "array":
            items = node["items"] = self.finish(node.get("items", {}), f"{path}[*]")
            if unique and items.get("type") not in (None, "object", "array") and not items.get("nullable"):
                node.setdefault("x-kubernetes-list-type", "set")
            elif unique:
                self.notes.append((path, "a CRD cannot check that such items are unique"))
        else:
            node.pop("items", None)
        if not kind and not node.get(INT_OR_STRING):
            node[OPEN] = True
            # The server drops a null from a field that is not nullable.
            if None in node.get("enum", [None]):
                node["nullable"] = True

    def _object(self, node: Schema, path: str) -> None:
        drafts = node.get("properties", {})
        if drafts:
            node["properties"] = {name: self.finish(each, f"{path}.{name}") for name, each in drafts.items()}
        else:
            node.pop("properties", None)
        # A field with a default is optional, even if the CRD cannot state that default.
        defaults = [name for name, each in drafts.items() if self.nulls and "default" in each]
        lost = [name for name in defaults if "default" not in node["properties"][name]]
        node["required"] = [name for name in node.get("required", ()) if name not in lost]
        if not node["required"]:
            del node["required"]
        extra = node.pop(EXTRA, None)
        if extra and not drafts:
            node[EXTRA] = self.finish(extra, f"{path}[*]")
        elif extra is not None or not drafts:
            node[OPEN] = True
            if extra:
                self.notes.append((path, "beside named fields, a CRD keeps the others but cannot check them"))
        for name in node.get("required", ()):
            if name not in drafts and EXTRA not in node:
                node[OPEN] = True

    def _checks(self, draft: Schema, path: str, owner: Schema) -> Schema:
        """A copy without the comparisons that the server cannot make. `owner` is the draft that gives the type."""
        node = dict(draft)
        if "pattern" in node and not regexp(node["pattern"]):
            self.notes.append((path, f"the pattern {node.pop('pattern')} is not checked, since Go cannot read it"))
        _fit_bounds(node, whole=owner.get("type") == "integer" or bool(owner.get(INT_OR_STRING)))
        for key in ("anyOf", "allOf"):
            if key in node:
                node[key] = [self._checks(each, path, owner) for each in node[key]]
        if "not" in node and self._checks(node["not"], path, owner) != node["not"]:
            del node["not"]
        if draft is not owner and "properties" in node:
            known = owner.get("properties", {})
            node["properties"] = {
                name: self._checks(each, f"{path}.{name}", known[name])
                for name, each in node["properties"].items()
                if name in known
            }
        return node


def _is_valid_default(value: Json, schema: Schema) -> bool:
    """The server tests a default as it is written, before the defaults of its own fields are filled in."""
    return all(each.kind == UNCHECKED for each in (*admit(value, schema)[1], *validate(value, schema)))


def _fit_bounds(node: Schema, *, whole: bool) -> None:
    for bound, flag, inwards in (
        ("minimum", "exclusiveMinimum", math.ceil),
        ("maximum", "exclusiveMaximum", math.floor),
    ):
        limit = node.get(bound)
        if limit is None or abs(limit) > (_LARGEST_BOUND if whole else 1e308):
            node.pop(bound, None)
            node.pop(flag, None)
        elif whole and limit != int(limit):
            node[bound] = inwards(limit)
            node.pop(flag, None)
        elif not node.get(flag):
            node.pop(flag, None)
