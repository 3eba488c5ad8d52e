"""Reads a CRD of either API version, or an XRD, into one form, with the defaults that an API server would add."""

from dataclasses import dataclass, replace
from typing import TypeVar

from function.schema.keywords import DefinitionError, Path, known_keywords, typed
from function.schema.machinery import LEGACY, NAMESPACED
from function.schema.xrd import CRD_KIND, XRD_KIND, derive_crds
from function.values import Json
from function.values.hints import quote

GROUPS = {CRD_KIND: "apiextensions.k8s.io", XRD_KIND: "apiextensions.crossplane.io"}
_V1, _V1BETA1 = "apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"
_XRD_DEFAULTS = {"defaultCompositionUpdatePolicy": "Automatic", "defaultCompositeDeletePolicy": "Background"}
_ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}

T = TypeVar("T")


@dataclass(frozen=True)
class Version:
    name: str
    served: bool | None
    storage: bool | None
    """Either is None if the document does not say."""
    schema: dict[str, Json]
    subresources: dict[str, Json]
    selectable: list[str]
    place: Path
    schema_place: Path


@dataclass(frozen=True)
class Definition:
    name: str
    group: str
    scope: str
    names: dict[str, Json]
    versions: dict[str, Version]
    stored: list[str]
    conversion: str
    prunes: bool
    """False under v1beta1's `preserveUnknownFields`."""
    xrd: dict[str, Json] | None = None
    """The spec, if it is an XRD's."""

    @property
    def storage(self) -> list[str]:
        """One name, if the definition is valid."""
        return [name for name, version in self.versions.items() if version.storage]


def is_definition(api_version: Json, kind: Json) -> bool:
    return isinstance(kind, str) and GROUPS.get(kind) == str(api_version).rpartition("/")[0]


def is_newly_served(version: Version, old: Definition) -> bool:
    before = old.versions.get(version.name)
    return bool(version.served) and (before is None or before.served is False)


def read_definition(document: dict[str, Json]) -> Definition:
    """Raises DefinitionError."""
    kind = document.get("kind")
    if kind == XRD_KIND:
        return _read_xrd(document)
    if kind != CRD_KIND:
        raise DefinitionError(("kind",), f"is {quote(kind)}, so this is neither a CRD nor an XRD")
    if (header := document.get("apiVersion")) not in (_V1, _V1BETA1):
        raise DefinitionError(("apiVersion",), f"cannot be {quote(header)}. Use {_V1}.")
    if not (name := _at(document, str, "metadata", "name")):
        raise DefinitionError(("metadata", "name"), "is missing")
    is_beta = header == _V1BETA1
    versions = _versions(document, is_beta)
    storage = [each.name for each in versions.values() if each.storage]
    preserves = _at(document, bool, "spec", "preserveUnknownFields")
    return Definition(
        name=name,
        group=_at(document, str, "spec", "group"),
        scope=_at(document, str, "spec", "scope") or (NAMESPACED if is_beta else ""),
        names=_names(document),
        versions=versions,
        stored=list(dict.fromkeys(_texts(document, "status", "storedVersions") + storage)),
        conversion=_at(document, str, "spec", "conversion", "strategy") or "None",
        prunes=not preserves and not (is_beta and document["spec"].get("preserveUnknownFields") is None),
    )


def _read_xrd(xrd: dict[str, Json]) -> Definition:
    spec = _XRD_DEFAULTS | {key: value for key, value in _at(xrd, dict, "spec").items() if value}
    derived = read_definition(derive_crds(xrd | {"spec": spec})[0])
    # Only the derived CRD records stored versions. A caller that has it copies them here.
    stored = _texts(xrd, "status", "storedVersions") + derived.stored
    scope = spec.get("scope") or (NAMESPACED if xrd["apiVersion"].endswith("/v2") else LEGACY)
    return replace(derived, scope=scope, stored=list(dict.fromkeys(stored)), xrd=spec)


def _names(crd: dict[str, Json]) -> dict[str, Json]:
    names = {key: _at(crd, str, "spec", "names", key) for key in ("kind", "plural", "singular", "listKind")}
    return {
        **names,
        "singular": names["singular"] or names["kind"].lower(),
        "listKind": names["listKind"] or f"{names['kind']}List",
        **{key: _texts(crd, "spec", "names", key) for key in ("shortNames", "categories")},
    }


def _versions(crd: dict[str, Json], is_beta: bool) -> dict[str, Version]:
    versions: dict[str, Version] = {}
    count = len(_at(crd, list, "spec", "versions"))
    for index in range(count):
        place = ("spec", "versions", index)
        if not (name := _at(crd, str, *place, "name")):
            raise DefinitionError((*place, "name"), "is missing")
        if name in versions:
            raise DefinitionError((*place, "name"), f"is {quote(name)}, like an earlier version's")
        written = _at(crd, dict, *place)
        served = None if written.get("served") is None else _at(crd, bool, *place, "served")
        storage = (count == 1 or None) if written.get("storage") is None else _at(crd, bool, *place, "storage")
        versions[name] = replace(_version(crd, name, place, is_beta), served=served, storage=storage)
    if not versions and is_beta and (name := _at(crd, str, "spec", "version")):
        versions[name] = _version(crd, name, ("spec",), is_beta)
    if not versions:
        raise DefinitionError(("spec", "versions"), "is missing or empty. A definition needs at least one version.")
    return versions


def _version(crd: dict[str, Json], name: str, place: Path, is_beta: bool) -> Version:
    schema_place, subresources_place = (*place, "schema", "openAPIV3Schema"), (*place, "subresources")
    if is_beta and not _at(crd, dict, *schema_place):
        schema_place = ("spec", "validation", "openAPIV3Schema")
    if is_beta and not _at(crd, dict, *subresources_place):
        subresources_place = ("spec", "subresources")
    schema = known_keywords(_at(crd, dict, *schema_place), schema_place) or _ANYTHING
    subresources = {
        key: {setting: value for setting, value in _at(crd, dict, *subresources_place, key).items() if value}
        for key in ("status", "scale")
        if _at(crd, dict, *subresources_place).get(key) is not None
    }
    fields = range(len(_at(crd, list, *place, "selectableFields")))
    selectable = [_at(crd, str, *place, "selectableFields", index, "jsonPath") for index in fields]
    return Version(name, True, True, {"type": "object"} | schema, subresources, selectable, place, schema_place)


def _at(document: dict[str, Json], wanted: type[T], *path: str | int) -> T:
    """Each index in the path is known to exist."""
    value: Json = document
    for depth, key in enumerate(path):
        value = value[key] if isinstance(key, int) else typed(value, dict, path[:depth]).get(key)
    return typed(value, wanted, path)


def _texts(document: dict[str, Json], *path: str) -> list[str]:
    return [typed(each, str, (*path, index)) for index, each in enumerate(_at(document, list, *path))]
