"""A kind as its source states it, and the CRD or XRD that is made of it."""

import json
import re
from dataclasses import dataclass

from function.schema.keywords import IMPLICIT, OPEN, RULES, Schema
from function.schema.structural.combining import EXTRA
from function.schema.structural.normalise import SchemaError, normalise
from function.schema.upgrade.fields import lost_paths
from function.schema.xrd import CRD_KIND, XRD_KIND
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json
from function.values.hints import quote

SCOPES = ("Namespaced", "Cluster")

_LABEL = re.compile(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?")
_GROUP = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+")
_LONGEST_NAME = 253
# etcd stores no larger object.
_MOST_BYTES = 1_500_000


@dataclass(frozen=True)
class Kind:
    """`schemas` has the JSON Schema of the whole object, by version. An empty plural or scope takes its default.

    `open_status` is for sources whose controllers write status fields of their own, as those of Grafana's SDK do.
    """

    where: Location
    name: str
    group: str
    plural: str
    scope: str
    current: str
    schemas: dict[str, Schema]
    open_status: bool = False

    def error(self, message: str) -> UnusableError:
        return UnusableError(Problem(self.where, f"{self.name}: {message}"))


def define(kind: Kind, *, xrd: bool) -> tuple[Json, list[Problem]]:
    """The CRD or the XRD, and warnings."""
    plural, scope = kind.plural or f"{kind.name.lower()}s", kind.scope or SCOPES[0]
    _check_names(kind, plural, scope)
    roots, notes = {}, []
    for version, schema in kind.schemas.items():
        try:
            normalised = normalise(schema)
            root = roots[version] = _root(normalised.schema)
            more = _fit_for_crossplane(root) if xrd else []
        except SchemaError as error:
            raise kind.error(f"in {version}, {error}") from None
        if not xrd and (kind.open_status or "status" not in root["properties"]):
            status = root["properties"].setdefault("status", {"type": "object"})
            if status.get("type") == "object" and EXTRA not in status:
                status[OPEN] = True
        kept = [each for each in normalised.warnings if not re.match(r"metadata\b", each)]
        notes += [f"{version}: {each}" for each in kept + more]
    for version, root in roots.items():
        if lost := list(lost_paths(root, roots[kind.current])):
            notes.append(
                f"{version}: objects are stored as {kind.current}, which lacks {', '.join(lost)}. "
                f"The server drops such data, unless you add it to {kind.current} or set up a conversion webhook."
            )
        if lost := list(lost_paths(roots[kind.current], root)):
            notes.append(
                f"{version}: a write through this version erases {', '.join(lost)}, which {kind.current} stores. "
                f"Add that to {version}, or set up a conversion webhook."
            )
    stored = "referenceable" if xrd else "storage"
    versions = [
        {"name": version, "served": True, stored: version == kind.current, "schema": {"openAPIV3Schema": root}}
        | ({} if xrd else {"subresources": {"status": {}}})
        for version, root in roots.items()
    ]
    if len(json.dumps(versions, separators=(",", ":"))) > _MOST_BYTES:
        raise kind.error("with its references inlined, the schema is too large for an API server")
    names = {"kind": kind.name, "plural": plural}
    definition = {
        "apiVersion": "apiextensions.crossplane.io/v2" if xrd else "apiextensions.k8s.io/v1",
        "kind": XRD_KIND if xrd else CRD_KIND,
        "metadata": {"name": f"{plural}.{kind.group}"},
        "spec": {"group": kind.group, "names": names, "scope": scope, "versions": versions},
    }
    return definition, [Problem(kind.where, f"{kind.name} {note}", "warning") for note in notes]


def _check_names(kind: Kind, plural: str, scope: str) -> None:
    if not _LABEL.fullmatch(kind.name.lower()) or not _LABEL.fullmatch(f"{kind.name.lower()}list"):
        raise kind.error("a kind starts with a letter, and has at most 59 letters and digits")
    for what, name in [("plural", plural), *(("version", each) for each in kind.schemas)]:
        if not _LABEL.fullmatch(name):
            raise kind.error(
                f"the {what} cannot be {quote(name)}. Use a letter, then letters, digits and -, in lower case."
            )
    if "." not in kind.group:
        raise kind.error(f"the group {quote(kind.group)} has no dot. Complete it with --group-suffix .example.org")
    if not _GROUP.fullmatch(kind.group) or len(f"{plural}.{kind.group}") > _LONGEST_NAME:
        raise kind.error(f"the group cannot be {quote(kind.group)}. Use a domain name in lower case.")
    if f".{kind.group}".endswith((".k8s.io", ".kubernetes.io")):
        raise kind.error(f"the group {quote(kind.group)} is reserved for Kubernetes. Use a domain of your own.")
    if scope not in SCOPES:
        raise kind.error(f"the scope cannot be {quote(scope)}. Use {' or '.join(SCOPES)}.")
    if kind.current not in kind.schemas:
        raise kind.error(f"current is {quote(kind.current)}, but the versions are {', '.join(kind.schemas)}")


def _root(schema: Schema) -> Schema:
    """Beside a status subresource, the server allows few keywords at the top."""
    fields = {name: each for name, each in schema.get("properties", {}).items() if name not in IMPLICIT}
    if "spec" not in fields:
        raise SchemaError("the schema has no spec")
    required = [name for name in schema.get("required", ()) if name in fields and name not in ("spec", "status")]
    kept = {key: schema[key] for key in ("description", OPEN, RULES) if key in schema}
    return {"type": "object", **kept, "required": ["spec", *required], "properties": fields}


def _fit_for_crossplane(root: Schema) -> list[str]:
    """Crossplane rebuilds the top of an XRD's schema. Refuses what would be pruned then, and returns warnings."""
    fields = root["properties"]
    if others := [name for name in fields if name not in ("spec", "status")] + ["unknown fields"] * (OPEN in root):
        raise SchemaError(f"Crossplane keeps only spec and status, and would drop {others[0]}. Move that into spec.")
    spec, status = fields["spec"], fields.get("status", {"type": "object"})
    if spec.get("type") != "object" or status.get("type") != "object":
        raise SchemaError("Crossplane needs spec and status to be objects with fields")
    if OPEN in status or EXTRA in status:
        raise SchemaError(
            "Crossplane would drop the unknown fields of status. Move them into a field, such as outputs."
        )
    if "crossplane" in spec.get("properties", {}):
        raise SchemaError("spec.crossplane belongs to Crossplane. Rename the field.")
    notes = []
    if spec.pop(EXTRA, None) is not None:
        spec[OPEN] = True
        notes.append("spec: Crossplane keeps the values of this map, but does not check them")
    if "conditions" in status.get("properties", {}):
        notes.append("status.conditions: Crossplane replaces this schema with its own, and drops other fields")
    return notes
