"""The field that makes each kind of controller leave its object alone."""

import re
from typing import NamedTuple

from function.kube.objects import ANNOTATIONS, API_VERSION, KIND, group_of
from function.values import Json
from function.values.document import ABSENT, Readable
from function.values.fieldpath import FieldPath

PAUSED_ANNOTATION = "patchwork.fn.crossplane.io/paused"
RESOURCE_REFERENCES = (FieldPath.of("spec", "resourceRefs"), FieldPath.of("spec", "crossplane", "resourceRefs"))
"""Where Crossplane lists an XR's resources."""
FOR_PROVIDER = FieldPath.of("spec", "forProvider")


class Switch(NamedTuple):
    """Resuming leaves the field out: Cluster API reads even "false" as paused."""

    path: FieldPath
    value: Json


XR_SWITCH = Switch(ANNOTATIONS.child(PAUSED_ANNOTATION), "true")
AZURE_SWITCH = Switch(ANNOTATIONS.child("serviceoperator.azure.com/reconcile-policy"), "skip")
_CLUSTER_API_SWITCH = Switch(ANNOTATIONS.child("cluster.x-k8s.io/paused"), "true")
_MANAGED_RESOURCE_SWITCH = Switch(ANNOTATIONS.child("crossplane.io/paused"), "true")
_FLUX_SWITCH = Switch(FieldPath.of("spec", "suspend"), True)
_CLUSTER_SWITCH = Switch(FieldPath.of("spec", "paused"), True)

_DATED = re.compile(r"\d{8}")
_OTHER_AZURE_GROUPS = tuple(
    f".{name}.azure.com"
    for name in ("acn", "arc", "clusterconfig", "eviction-autoscaler", "fleet", "karpenter", "kubernetes")
)
_FLUX = ".toolkit.fluxcd.io"
# The API server refuses a field that a kind lacks, so only the kinds known to have it get it.
_FLUX_KINDS = {
    *("Bucket", "GitRepository", "HelmChart", "HelmRepository", "OCIRepository"),
    *("HelmRelease", "Kustomization"),
    *("Alert", "Provider", "Receiver"),
    *("ImageRepository", "ImageUpdateAutomation"),
}
# Only some releases of its v1beta2 have the field.
_FLUX_KINDS_FROM_V1 = {"ImagePolicy"}


def switch_of(desired: Readable, observed: Readable | None) -> Switch | None:
    api_version, kind = desired.text(API_VERSION), desired.text(KIND)
    # A live object of another kind, such as a wrapper that a later step adds, says nothing of this one.
    observed = observed if observed and observed.text(KIND) == kind else None
    if observed and any(type(observed.peek(path)) is list for path in RESOURCE_REFERENCES):
        return XR_SWITCH
    group = f".{group_of(api_version)}"
    if group.endswith(_FLUX):
        suspends = kind in _FLUX_KINDS or (kind in _FLUX_KINDS_FROM_V1 and api_version.endswith("/v1"))
        return _FLUX_SWITCH if suspends else None
    if _is_azure_service_operator(group, api_version.rpartition("/")[2]):
        return AZURE_SWITCH
    if group.endswith(".cluster.x-k8s.io"):
        return _CLUSTER_API_SWITCH
    if any(each and each.peek(FOR_PROVIDER) is not ABSENT for each in (desired, observed)):
        return _MANAGED_RESOURCE_SWITCH
    return None


def children_switch_of(resource: Readable) -> Switch | None:
    """Cluster API's annotation pauses one object. Only this pauses all that a Cluster owns."""
    is_cluster = (group_of(resource.text(API_VERSION)), resource.text(KIND)) == ("cluster.x-k8s.io", "Cluster")
    return _CLUSTER_SWITCH if is_cluster else None


def _is_azure_service_operator(dotted_group: str, version: str) -> bool:
    """Other projects have groups under azure.com too. Its own versions are Azure's dates, or else a plain v1."""
    if not dotted_group.endswith(".azure.com"):
        return False
    return bool(_DATED.search(version)) or (version == "v1" and not dotted_group.endswith(_OTHER_AZURE_GROUPS))


def switches_on(resource: Readable) -> list[Switch]:
    """Those that are set."""
    switches = [XR_SWITCH, AZURE_SWITCH, _CLUSTER_API_SWITCH, _MANAGED_RESOURCE_SWITCH]
    if switch_of(resource, None) is _FLUX_SWITCH:
        switches.append(_FLUX_SWITCH)
    switches += filter(None, [children_switch_of(resource)])
    return [switch for switch in switches if resource.peek(switch.path) == switch.value]
