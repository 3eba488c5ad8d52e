"""Whether Crossplane may compose or read a kind: by its scope, and by the rights that Crossplane has."""

from collections.abc import Iterable
from itertools import groupby

from function.kube.objects import group_of
from function.tools.analysis.context import Kind
from function.tools.analysis.repository import Repository
from function.tools.files.documents import Document
from function.tools.schemas.catalog import Schemas
from function.values import Json

_CLUSTER_SCOPED = {
    "": "Namespace Node PersistentVolume",
    "admissionregistration.k8s.io": "MutatingWebhookConfiguration ValidatingWebhookConfiguration "
    "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
    "apiextensions.crossplane.io": "CompositeResourceDefinition Composition EnvironmentConfig Usage",
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "networking.k8s.io": "IngressClass",
    "node.k8s.io": "RuntimeClass",
    "pkg.crossplane.io": "Configuration DeploymentRuntimeConfig Function Provider",
    "protection.crossplane.io": "ClusterUsage",
    "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver StorageClass",
}
# What the ClusterRole of Crossplane's Helm chart allows, in 1.20 and in 2, beside Crossplane's own groups.
_GRANTED = {
    "": "ConfigMap Secret Service ServiceAccount",
    "admissionregistration.k8s.io": "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apps": "Deployment",
    "coordination.k8s.io": "Lease",
}
_PROVIDER_DOMAINS = (".crossplane.io", ".upbound.io")
_PROVIDER_FIELDS = {"forProvider", "providerConfigRef", "compositionRef", "compositionSelector", "crossplane"}
_READING = ("get",)
_COMPOSING = ("get", "create", "patch", "delete")


def is_out_of_scope(kind: Kind, xr: Kind, schemas: Schemas) -> bool:
    """Whether the kind is cluster-scoped, and the XR namespaced."""
    if schemas.scope(group_of(xr.api_version), xr.name) != "Namespaced":
        return False
    group = group_of(kind.api_version)
    return schemas.scope(group, kind.name) == "Cluster" or kind.name in _CLUSTER_SCOPED.get(group, "").split()


def needs_role(kind: Kind, xr: Kind, repository: Repository, spec: Iterable[str] = (), *, composed: bool) -> bool:
    """Crossplane grants itself the kinds of providers and XRDs. `spec` has the fields written in the object's spec."""
    group = group_of(kind.api_version)
    declared = kind.shape.get("properties", {}).get("spec", {}).get("properties", {})
    if not kind.name or kind.name in _GRANTED.get(group, "").split():
        return False
    if group == group_of(xr.api_version) and not declared:
        # Most likely another XR.
        return False
    if group.endswith(_PROVIDER_DOMAINS) or kind.name.endswith("ProviderConfig"):
        return False
    verbs = _COMPOSING if composed else _READING
    rules = [rule for rule in repository.grants if _covers(rule, group, kind.name)]
    is_granted = all(any({verb, "*"} & _listed(rule, "verbs") for rule in rules) for verb in verbs)
    return not is_granted and _PROVIDER_FIELDS.isdisjoint([*spec, *declared])


def role_note(ungranted: set[tuple[str, str]]) -> str:
    groups = groupby(sorted(ungranted), lambda each: each[0])
    kinds = "".join(f"\n  {version}: {', '.join(kind for _, kind in group)}" for version, group in groups)
    return (
        "Crossplane needs a ClusterRole to compose or read these kinds, unless a provider or an XRD defines them. "
        f"None among the files grants them: see docs/guide/crossplane.md.{kinds}"
    )


def _covers(rule: Document, group: str, kind: str) -> bool:
    name = kind.lower()
    plurals = {"*", name, f"{name}s", f"{name}es", f"{name[:-1]}ies"}
    return bool({group, "*"} & _listed(rule, "apiGroups") and plurals & _listed(rule, "resources"))


def _listed(rule: Document, key: str) -> set[str]:
    value: Json = rule.at(key).value
    return set(map(str, value)) if type(value) is list else set()
