"""What an XRD does to an XR before any function sees it: it turns a claim into one, and fills in defaults.

Also what it would refuse or drop of an XR, and of its status.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from function.kube.crossplane import CLAIM_NAME, CLAIM_NAMESPACE
from function.schema.keywords import Path
from function.schema.machinery import FORMER_FIELDS
from function.schema.validation.admit import with_defaults
from function.schema.validation.fields import as_schema
from function.tools.files.documents import Document
from function.tools.files.kinds import GROUP
from function.tools.report.problems import Problem
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.judging import Fault, faults_under, masked
from function.values import Json
from function.values.hints import quote

CLAIM_ONLY_FIELDS = (
    "compositeDeletePolicy",
    "resourceRef",
    "writeConnectionSecretToRef",
    "publishConnectionDetailsTo",
)


@dataclass(frozen=True)
class Xrd:
    document: Document
    group: str
    kind: str
    claim_kind: str
    # A legacy XR has Crossplane's own fields in spec, the others in spec.crossplane.
    legacy: bool

    def defines(self, document: Document) -> bool:
        """Whether it is one of its XRs or claims."""
        return self.defines_claim(document) or (document.group, document.kind) == (self.group, self.kind)

    def defines_claim(self, document: Document) -> bool:
        return bool(self.claim_kind) and (document.group, document.kind) == (self.group, self.claim_kind)

    def composite_for(self, claim: Document) -> Document:
        """The XR of a claim. It keeps the claim's name unless the claim is bound: a cluster adds a random suffix."""
        metadata, spec = claim.at("metadata"), claim.at("spec")
        name, namespace = metadata.required("name"), metadata.at("namespace").text() or "default"
        api_version = claim.required("apiVersion")
        xr: dict[str, Json] = {
            "apiVersion": api_version,
            "kind": self.kind,
            "metadata": {
                "name": spec.at("resourceRef", "name").text() or name,
                "labels": _propagated(metadata.at("labels")) | {CLAIM_NAME: name, CLAIM_NAMESPACE: namespace},
            },
            "spec": {key: value for key, value in spec.mapping().items() if key not in CLAIM_ONLY_FIELDS}
            | {"claimRef": {"apiVersion": api_version, "kind": self.claim_kind, "name": name, "namespace": namespace}},
        }
        if annotations := _propagated(metadata.at("annotations")):
            xr["metadata"]["annotations"] = annotations
        return replace(claim, value=xr)

    def with_defaults(self, xr: Document) -> Document:
        schema = self._schema(xr)
        value = dict(xr.mapping())
        for part in ("spec", "status"):
            if part in value:
                value[part] = with_defaults(value[part], as_schema(schema.at("properties", part).value))
        if policy := self.document.at("spec", "defaultCompositionUpdatePolicy").text():
            default = {"compositionUpdatePolicy": policy}
            if self.legacy and xr.at("spec").mapping():
                value["spec"] = default | value["spec"]
            elif xr.at("spec", "crossplane").mapping():
                value["spec"] = value["spec"] | {"crossplane": default | value["spec"]["crossplane"]}
        return replace(xr, value=value)

    def warnings_about(self, xr: Document) -> list[Problem]:
        """What an API server would refuse or drop of an XR or a claim."""
        schema = self._schemas.of(xr.required("apiVersion"), xr.required("kind"))
        if schema is None:
            return [
                Problem(each.location, f"the XR is not validated, since the XRD's {each.message}", "warning")
                for each in self._schemas.problems
            ]
        faults = faults_under(schema, xr.mapping())
        return [
            xr.at(*fault.path).warning(fault.message)
            for fault in faults
            if fault.is_certain and not _is_crossplanes(fault.path)
        ]

    def status_faults(self, xr: dict[str, Json], is_invented: Callable[[Json], bool] | None = None) -> list[Fault]:
        """Those of what a reconcile writes to the XR. Earlier ones may have written more."""
        schema = self._schemas.of(xr["apiVersion"], xr["kind"])
        written = {"kind": xr["kind"], "status": masked(xr.get("status"), is_invented)}
        faults = faults_under(schema, written, is_whole=False) if schema else []
        return [fault for fault in faults if not _is_crossplanes(fault.path)]

    @cached_property
    def _schemas(self) -> Schemas:
        return Schemas([self.document])

    def _schema(self, xr: Document) -> Document:
        versions = {item.required("name"): item for item in self.document.at("spec", "versions").items()}
        version = xr.required("apiVersion").rpartition("/")[2]
        if version not in versions:
            raise xr.at("apiVersion").error(
                f"the XRD has no version {quote(version)}. It has: {', '.join(versions) or 'none'}."
            )
        return versions[version].at("schema", "openAPIV3Schema")


def is_xrd(document: Document) -> bool:
    return bool(document.kind == "CompositeResourceDefinition" and document.group == GROUP)


def load_xrd(document: Document) -> Xrd:
    spec = document.at("spec")
    default_scope = "LegacyCluster" if document.required("apiVersion") == f"{GROUP}/v1" else "Namespaced"
    return Xrd(
        document,
        group=spec.required("group"),
        kind=spec.required("names", "kind"),
        claim_kind=spec.at("claimNames", "kind").text(),
        legacy=(spec.at("scope").text() or default_scope) == "LegacyCluster",
    )


def _is_crossplanes(path: Path) -> bool:
    """Conditions are checked as they are read, and the former fields are valid under Crossplane 1."""
    return path[:2] in (("status", "conditions"), *(("spec", name) for name in FORMER_FIELDS))


def _propagated(entries: Document) -> dict[str, str]:
    return {
        key: value
        for key, value in entries.texts().items()
        if not key.partition("/")[0].endswith(("kubernetes.io", "k8s.io"))
    }
