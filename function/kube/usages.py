"""Crossplane's Usages: while one exists, the resource that it is `of` cannot be deleted."""

from function.kube.objects import ANNOTATIONS, API_VERSION, KIND, LABELS, NAME, NAMESPACE
from function.values import Json
from function.values.document import Readable
from function.values.fieldpath import FieldPath

NAMESPACED = "protection.crossplane.io/v1beta1", "Usage"
CLUSTER_SCOPED = "protection.crossplane.io/v1beta1", "ClusterUsage"
LEGACY = "apiextensions.crossplane.io/v1alpha1", "Usage"
"""Crossplane 1's, in the version that every release of it serves."""

IN_USE = LABELS.child("crossplane.io/in-use")
"""Crossplane puts it on a resource that a Usage is of."""
DELETION_REFUSED = ANNOTATIONS.child("usage.crossplane.io/deletion-attempt-with-policy")
"""Crossplane's webhook puts it on a resource whose deletion it refuses, and never takes it off."""
BY, OF = (ANNOTATIONS.child(f"patchwork.fn.crossplane.io/usage-{end}") for end in ("by", "of"))
"""On a Usage of ours: the two resources' names in the pipeline."""
USED = LABELS.child("patchwork.fn.crossplane.io/used")
"""On a Usage of ours: a hash of the XR and the used resource, to look it up by."""

_USER = FieldPath.of("spec", "by")


def usage(api_version: str, kind: str, user: Readable, used: Readable, *, replay: bool) -> dict[str, Json]:
    spec: dict[str, Json] = {"by": _reference(user), "of": _reference(used)} | (
        {"replayDeletion": True} if replay else {}
    )
    metadata = {}
    if (api_version, kind) == NAMESPACED and (namespace := user.text(NAMESPACE)):
        metadata["namespace"] = namespace
        if used.text(NAMESPACE) != namespace:
            spec["of"]["resourceRef"]["namespace"] = used.text(NAMESPACE)
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def user_of(usage: Readable) -> tuple[str, str, str]:
    """The apiVersion, kind and name of what it is `by`."""
    name = _USER.child("resourceRef").child("name")
    return usage.text(_USER.child("apiVersion")), usage.text(_USER.child("kind")), usage.text(name)


def _reference(resource: Readable) -> dict[str, Json]:
    name = {"name": resource.text(NAME)}
    return {"apiVersion": resource.text(API_VERSION), "kind": resource.text(KIND), "resourceRef": name}
