"""The XR as Crossplane hands it to functions, and the observed resources that belong to it."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.kube.crossplane import NAME_PREFIX, RESOURCE_NAME
from function.tools.files.documents import Document
from function.tools.pipeline.composition import Composition
from function.tools.pipeline.objects.cluster import Cluster, Identity, Reused, as_stored, identify
from function.tools.pipeline.objects.conditions import condition, with_conditions
from function.values import Json
from function.values.hints import quote
from function.values.proto.structs import to_struct


@dataclass(frozen=True)
class Composite:
    document: Document
    identity: Identity
    uid: str
    labels: dict[str, str]
    legacy: bool

    @classmethod
    def of(cls, document: Document, *, legacy: bool) -> "Composite":
        identity = identify(document)
        for part in (document.at("spec"), document.at("spec", "crossplane"), document.at("status")):
            part.mapping()
        labels = document.at("metadata", "labels").texts()
        labels[NAME_PREFIX] = labels.get(NAME_PREFIX) or identity.name
        return cls(document, identity, document.at("metadata", "uid").text() or _stable_uid(identity), labels, legacy)

    @property
    def machinery(self) -> Document:
        """The part of the spec that holds Crossplane's own fields."""
        return self.document.at("spec") if self.legacy else self.document.at("spec", "crossplane")

    def as_spec(self, machinery: dict[str, Json]) -> dict[str, Json]:
        return machinery if self.legacy else {"crossplane": machinery}

    def reference_to(self, resource: Identity) -> dict[str, str]:
        reference = {"apiVersion": resource.api_version, "kind": resource.kind, "name": resource.name}
        if resource.namespace and not self.identity.namespace:
            reference["namespace"] = resource.namespace
        return reference

    def own_resources(self, documents: Iterable[Document]) -> dict[str, Document]:
        """Observed resources by their name in the pipeline. An earlier render's other output is skipped."""
        resources = {}
        owner = (self.identity, self.uid)
        for document in documents:
            names = document.names if isinstance(document, Reused) else {}
            if owner in names:
                resources[names[owner]] = document
                continue
            if document.group == "render.crossplane.io" or identify(document) == self.identity:
                continue
            self._check_ownership(document)
            annotation = document.at("metadata", "annotations", RESOURCE_NAME)
            if not annotation.text():
                raise annotation.error(
                    f"an observed resource needs the annotation {RESOURCE_NAME}, with its name in the Composition"
                )
            names[owner] = annotation.text()
            resources[names[owner]] = document
        return resources

    def observe(self, composition: Composition, resources: dict[str, Document], cluster: Cluster) -> fnv1.State:
        xr = self.reconciling(composition, resources)
        details = cluster.secret(xr.at("spec", "writeConnectionSecretToRef")) if self.legacy else None
        state = fnv1.State(composite=fnv1.Resource(resource=to_struct(xr.value), connection_details=details))
        for name, resource in resources.items():
            reference = resource.at("spec", "writeConnectionSecretToRef")
            entry = state.resources[name]
            entry.resource.CopyFrom(resource.struct if isinstance(resource, Reused) else as_stored(resource))
            if reference.value:
                entry.connection_details.update(cluster.secret(reference, identify(resource).namespace) or {})
        return state

    def conditions(self) -> list[dict[str, Json]]:
        """The XR's conditions at the start of a reconcile."""
        responsive = condition("Responsive", "True", "WatchCircuitClosed")
        if generation := self.document.at("metadata", "generation").value:
            responsive["observedGeneration"] = generation
        conditions: list[dict[str, Json]] = with_conditions(self.document.at("status").value, responsive)["conditions"]
        return conditions

    def is_configured(self, composition: Composition) -> bool:
        """False if Crossplane updates the XR before it runs the steps."""
        has_label = bool(self.document.at("metadata", "labels", NAME_PREFIX).value)
        return has_label and not self._lacks_secret_reference(composition)

    def _lacks_secret_reference(self, composition: Composition) -> bool:
        """Crossplane tries to add one to any XR, though only a legacy XR keeps it."""
        written = self.legacy and self.machinery.at("writeConnectionSecretToRef").value
        return bool(composition.secrets_namespace) and not written

    def reconciling(self, composition: Composition, resources: dict[str, Document]) -> Document:
        """The XR as the steps observe it."""
        machinery = self.machinery.mapping() | {"compositionRef": {"name": composition.name}}
        if resources:
            machinery["resourceRefs"] = [self.reference_to(identify(resource)) for resource in resources.values()]
        if self.legacy and self._lacks_secret_reference(composition):
            machinery["writeConnectionSecretToRef"] = {"name": self.uid, "namespace": composition.secrets_namespace}
        xr = self.document
        parts = {
            "metadata": xr.at("metadata").mapping()
            | {"uid": self.uid, "resourceVersion": "999", "labels": self.labels},
            "spec": xr.at("spec").mapping() | self.as_spec(machinery),
            "status": xr.at("status").mapping() | {"conditions": self.conditions()},
        }
        return replace(xr, value=xr.mapping() | parts)

    def _check_ownership(self, resource: Document) -> None:
        metadata = resource.at("metadata")
        if self.identity.namespace and metadata.at("namespace").text() != self.identity.namespace:
            raise metadata.at("namespace").error(
                f"an observed resource must be in the XR's namespace, {quote(self.identity.namespace)}"
            )
        for owner in metadata.at("ownerReferences").items():
            if owner.at("controller").value is True and owner.at("uid").text() != self.uid:
                raise owner.at("uid").error(
                    f"this observed resource is controlled by the uid {quote(owner.at('uid').text())}, and the XR's "
                    f"is {quote(self.uid)}. Set the XR's metadata.uid, or remove the owner reference."
                )


@lru_cache(maxsize=16)
def _stable_uid(xr: Identity) -> str:
    """The uid that `crossplane render` makes up for an XR without one."""
    return str(uuid.uuid5(uuid.UUID(int=0), f"{xr.api_version}, Kind={xr.kind}\0{xr.namespace}\0{xr.name}"))
