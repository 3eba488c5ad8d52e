"""Derives from an XRD the CRDs that Crossplane installs for it: the composite's and, if it offers one, the claim's."""

from copy import deepcopy
from dataclasses import dataclass
from typing import TypeVar

from function.schema import machinery
from function.schema.keywords import OPEN, RULES, DefinitionError, Path, known_keywords, typed
from function.schema.machinery import LEGACY, NAMESPACED, SCOPES, Fields
from function.values import Json
from function.values.hints import quote, suggest

XRD_KIND = "CompositeResourceDefinition"
CRD_KIND = "CustomResourceDefinition"

_V1 = "apiextensions.crossplane.io/v1"
_V2 = "apiextensions.crossplane.io/v2"
# v1beta1 is no longer served, but it says the same as v1 and is still found beside legacy Compositions.
_DEFAULT_SCOPES = {_V1: LEGACY, f"{_V1}beta1": LEGACY, _V2: NAMESPACED}
# The name becomes a label's value.
_LONGEST_NAME = 63
# All else that an XRD says about spec or status as a whole is lost.
_KEPT_OF_STATUS = ("description", "required", "oneOf", RULES)
_KEPT_OF_SPEC = (*_KEPT_OF_STATUS, OPEN)
_NAMES = ("kind", "plural", "singular", "listKind")
_COLUMN = ("name", "type", "format", "description", "priority", "jsonPath")

T = TypeVar("T")


@dataclass(frozen=True)
class _Part:
    """A part of the XRD, which knows its path."""

    value: Json
    path: Path = ()

    def at(self, key: str) -> "_Part":
        return _Part(self.read(dict).get(key), (*self.path, key))

    def read(self, wanted: type[T]) -> T:
        return typed(self.value, wanted, self.path)

    def required(self, wanted: type[T]) -> T:
        if not (value := self.read(wanted)):
            raise self.error("is missing")
        return value

    def items(self) -> list["_Part"]:
        return [_Part(item, (*self.path, index)) for index, item in enumerate(self.read(list))]

    def error(self, complaint: str) -> DefinitionError:
        return DefinitionError(self.path, complaint)


@dataclass(frozen=True)
class _Additions:
    spec: Fields
    status: Fields
    columns: list[Json]


def derive_crds(xrd: dict[str, Json]) -> list[dict[str, Json]]:
    """The composite's CRD, then the claim's. They share nothing with the XRD. Raises DefinitionError."""
    root = _Part(xrd)
    spec, scope = root.at("spec"), scope_of(xrd)
    name, group = root.at("metadata").at("name").required(str), spec.at("group").required(str)
    names = _names(spec.at("names"), "composite")
    added = _Additions(
        machinery.composite_spec(scope, spec.at("defaultCompositionUpdatePolicy").read(str)),
        machinery.status(scope),
        machinery.composite_columns(scope),
    )
    crds = [_crd(root, name, names, NAMESPACED if scope == NAMESPACED else machinery.CLUSTER, added)]
    if (claim := spec.at("claimNames")).value is not None:
        claim_names = _names(claim, "claim")
        for key in _NAMES:
            if key in names and claim_names.get(key) == names[key]:
                raise claim.at(key).error(f"is {quote(names[key])}, like the composite's. Give the claim its own.")
        added = _Additions(
            machinery.claim_spec(spec.at("defaultCompositeDeletePolicy").read(str)),
            machinery.status(LEGACY),
            machinery.claim_columns(),
        )
        crds.append(_crd(root, f"{claim_names['plural']}.{group}", claim_names, NAMESPACED, added))
    return [deepcopy(crd) for crd in crds]


def scope_of(xrd: dict[str, Json]) -> str:
    root = _Part(xrd)
    header, written = root.at("apiVersion"), root.at("spec").at("scope")
    if header.required(str) not in _DEFAULT_SCOPES:
        raise header.error(f"cannot be {quote(header.value)}. Use {_V1} or {_V2}.")
    scope = written.read(str) or _DEFAULT_SCOPES[header.value]
    if scope not in SCOPES:
        raise written.error(f"cannot be {quote(scope)}.{suggest(scope, SCOPES)}")
    return scope


def _names(names: _Part, category: str) -> Fields:
    return _filled(
        {key: names.at(key).required(str) if key in ("kind", "plural") else names.at(key).read(str) for key in _NAMES},
        shortNames=names.at("shortNames").read(list),
        categories=[*names.at("categories").read(list), category],
    )


def _crd(root: _Part, name: str, names: Fields, scope: str, added: _Additions) -> Fields:
    own, spec = root.at("metadata"), root.at("spec")
    spec.at("versions").required(list)
    owner = {
        "apiVersion": _V1,
        "kind": XRD_KIND,
        "name": own.at("name").value,
        "uid": own.at("uid").read(str),
        "controller": True,
        "blockOwnerDeletion": True,
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": CRD_KIND,
        "metadata": _filled(
            {"name": name},
            labels=own.at("labels").read(dict) | spec.at("metadata").at("labels").read(dict),
            annotations=spec.at("metadata").at("annotations").read(dict),
            ownerReferences=[owner],
        ),
        "spec": _filled(
            {"group": spec.at("group").value, "names": names, "scope": scope},
            versions=[_version(version, added) for version in spec.at("versions").items()],
            conversion=spec.at("conversion").read(dict),
        ),
    }


def _version(version: _Part, added: _Additions) -> Fields:
    columns = [
        _filled({key: column.at(key).value for key in _COLUMN})
        for column in version.at("additionalPrinterColumns").items()
    ]
    return {
        "name": version.at("name").required(str),
        "served": version.at("served").read(bool),
        "storage": version.at("referenceable").read(bool),
        **_filled(
            {"deprecated": version.at("deprecated").read(bool)},
            deprecationWarning=version.at("deprecationWarning").read(str),
        ),
        "additionalPrinterColumns": columns + added.columns,
        "schema": {"openAPIV3Schema": _schema(version.at("schema").at("openAPIV3Schema"), added)},
        "subresources": {"status": {}} | _filled({"scale": version.at("subresources").at("scale").read(dict)}),
    }


def _schema(written: _Part, added: _Additions) -> Fields:
    if written.value is None:
        raise written.error("is missing")
    schema = known_keywords(written.value, written.path, any_case=True)
    fields = schema.get("properties", {})
    name = fields.get("metadata", {}).get("properties", {}).get("name", {})
    longest = min(name.get("maxLength", _LONGEST_NAME), _LONGEST_NAME)
    standard = {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": longest}}},
        "spec": _object(fields.get("spec", {}), _KEPT_OF_SPEC, added.spec),
        "status": _object(fields.get("status", {}), _KEPT_OF_STATUS, added.status),
    }
    return _object(schema, ("description", RULES), {}) | {"required": ["spec"], "properties": standard}


def _object(schema: Fields, kept: tuple[str, ...], added: Fields) -> Fields:
    properties = schema.get("properties", {}) | deepcopy(added)
    return {"type": "object", **{key: schema[key] for key in kept if key in schema}, "properties": properties}


def _filled(fields: Fields, **more: Json) -> Fields:
    return {key: value for key, value in (fields | more).items() if value}
