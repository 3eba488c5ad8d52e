"""The rules of an upgrade, and the changes that they find. Programs know a rule by its name, which never changes."""

from dataclasses import dataclass, field
from typing import Literal

from function.schema.keywords import Path
from function.values import Json
from function.values.hints import printable, quote
from function.values.work import built

Severity = Literal["breaking", "warning"]

_BREAKING = {
    "definition-removed": "A definition is gone, and deleting it deletes its objects.",
    "scope-changed": "The scope changed.",
    "name-changed": "The group, kind or plural changed.",
    "stored-version-removed": "A version in which objects are stored is gone.",
    "served-version-removed": "A served version is gone.",
    "version-unserved": "A version is no longer served.",
    "field-removed": "A field is gone.",
    "type-changed": "A field has another type.",
    "required-added": "A field is newly required, and has no default.",
    "enum-added": "A field is newly limited to an enum.",
    "enum-value-removed": "An enum lost a value.",
    "bound-tightened": "A bound was added or tightened.",
    "pattern-changed": "A pattern was added or changed.",
    "format-tightened": "A format that limits values was added or changed.",
    "nullable-removed": "A field no longer takes null.",
    "preserve-unknown-fields-removed": "Unknown fields are no longer kept.",
    "list-type-tightened": "A list's items must be unique in a new way.",
    "validation-added": "A new CEL rule reads an existing field, or refuses every existing object.",
    "alternatives-tightened": "A new or changed allOf, anyOf, oneOf or not refuses values that were valid.",
    "immutable-field-changed": "An immutable field of an XRD changed.",
    "claim-names-removed": "An XRD no longer offers a claim.",
    "referenceable-version": "An XRD has not exactly one referenceable version.",
    "live-object-refused": "The new schema refuses a live object.",
    "live-object-pruned": "The new schema drops a field of a live object.",
    "managed-fields-version-removed": "A live object's managedFields name a removed version.",
}
_WARNINGS = {
    "default-changed": "A default was added, changed or removed.",
    "storage-version-moved": "Objects are stored in another version.",
    "version-loses-fields": "A served version and the storage version keep different fields.",
    "unserved-version-removed": "A version that was not served is gone.",
    "type-widened": "A field takes more types than it did.",
    "open-field-declared": "A field that could hold anything now has a schema.",
    "unclassified": "A change whose effect cannot be told from the definitions.",
}
SUMMARIES = _BREAKING | _WARNINGS


@dataclass(frozen=True)
class Change:
    rule: str
    severity: Severity
    definition: str
    version: str
    """Empty if the change is to the definition as a whole."""
    path: str
    """A field of the objects, such as `spec.ports[*].name`. Without a version, a field of the definition."""
    message: str
    place: Path = field(default=(), compare=False)
    """Where in the new document it is, or would be."""

    def __str__(self) -> str:
        return printable(f"{' '.join(filter(None, (self.definition, self.version, self.path)))}: {self.message}")


@dataclass(frozen=True, slots=True)
class Site:
    """Where a comparison has got to."""

    definition: str
    version: str = ""
    path: str = ""
    place: Path = ()

    def change(self, rule: str, message: str, *keys: str | int) -> Change:
        severity: Severity = "breaking" if rule in _BREAKING else "warning"
        return Change(rule, severity, self.definition, self.version, self.path, message, (*self.place, *keys))

    def child(self, name: str) -> "Site":
        return Site(self.definition, self.version, field_path(self.path, name), (*self.place, "properties", name))

    def each(self, keyword: str) -> "Site":
        """The items of a list, or the values of a map."""
        return Site(self.definition, self.version, built(f"{self.path}[*]"), (*self.place, keyword))


def field_path(parent: str, key: str | int) -> str:
    if isinstance(key, int) or "." in key:
        return built(f"{parent}[{key}]")
    return built(f"{parent}.{key}") if parent else key


def from_to(before: Json, after: Json) -> str:
    return f"changes from {'none' if before is None else quote(before)} to {'none' if after is None else quote(after)}."
