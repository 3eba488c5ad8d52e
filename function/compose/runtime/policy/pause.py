"""Pausing an XR's resources, each by the switch that its own controller obeys."""

from function.compose.runtime.policy.enforcing import EnforcedValue, Enforcer
from function.compose.runtime.state import Composed, Run
from function.kube.objects import ANNOTATIONS, API_VERSION, KIND, group_of
from function.step.notices import Code
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import FieldPath
from function.values.hints import name_some

PAUSED_ANNOTATION = "patchwork.fn.crossplane.io/paused"

_PAUSED = ANNOTATIONS.child(PAUSED_ANNOTATION)
_RESOURCE_REFERENCES = (FieldPath.of("spec", "resourceRefs"), FieldPath.of("spec", "crossplane", "resourceRefs"))
_FOR_PROVIDER = FieldPath.of("spec", "forProvider")
# By the end of the API group. Resuming leaves the switch out: Cluster API reads even "false" as paused.
_SWITCHES: dict[str, tuple[FieldPath, Json]] = {
    ".azure.com": (ANNOTATIONS.child("serviceoperator.azure.com/reconcile-policy"), "skip"),
    ".cluster.x-k8s.io": (ANNOTATIONS.child("cluster.x-k8s.io/paused"), "true"),
}
_FLUX = ".toolkit.fluxcd.io"
_FLUX_SWITCH = FieldPath.of("spec", "suspend"), True
# The API server refuses a field that a kind lacks, so only the kinds known to have it get it.
_FLUX_KINDS = {
    *("Bucket", "GitRepository", "HelmChart", "HelmRepository", "OCIRepository"),
    *("HelmRelease", "Kustomization"),
    *("Alert", "Provider", "Receiver"),
    *("ImageRepository", "ImageUpdateAutomation"),
}
# Only some releases of its v1beta2 have the field.
_FLUX_KINDS_FROM_V1 = {"ImagePolicy"}
_MANAGED_RESOURCE_SWITCH = ANNOTATIONS.child("crossplane.io/paused"), "true"
PAUSE_MARKERS = ((_PAUSED, "true"), _MANAGED_RESOURCE_SWITCH, _SWITCHES[".cluster.x-k8s.io"])
"""The annotations that mean nothing but a pause. ASO's also keeps it off an adopted resource, which it could delete."""
_PLACE = ("pause",)


def is_paused(run: Run) -> bool:
    return run.xr.text(_PAUSED) == "true"


def pause(run: Run, enforcer: Enforcer, resources: list[Composed], served: set[str]) -> None:
    """`served` names the resources that one of the author's mutations pauses."""
    running, kept = [], []
    for composed in resources:
        if switch := _switch(composed):
            path, value = switch
            enforced = EnforcedValue(_PLACE, value, "the XR is paused", run.plan.pause_conflict)
            if not enforcer.enforce(composed, path, enforced, live=composed.observed):
                kept.append(composed.name)
        elif composed.name not in served:
            running.append(composed.name)
    if kept:
        names = name_some(kept, most=200)
        run.warn(
            Code.NOT_PAUSED,
            _PLACE,
            f"the XR is paused, but these keep another value at their switch, and may run on: {names}.",
        )
    if running:
        advice = "If a controller acts on them, give them a mutation with a condition."
        run.warn(
            Code.NOT_PAUSED,
            _PLACE,
            f"the XR is paused, but these have no pause switch: {name_some(running, most=200)}. {advice}",
        )


def _switch(composed: Composed) -> tuple[FieldPath, Json] | None:
    api_version, kind = composed.desired.text(API_VERSION), composed.desired.text(KIND)
    # A live object of another kind, such as a wrapper that a later step adds, says nothing of this one.
    observed = composed.observed if composed.observed and composed.observed.text(KIND) == kind else None
    if observed and any(type(observed.peek(path)) is list for path in _RESOURCE_REFERENCES):
        return _PAUSED, "true"
    group = f".{group_of(api_version)}"
    if group.endswith(_FLUX):
        suspends = kind in _FLUX_KINDS or (kind in _FLUX_KINDS_FROM_V1 and api_version.endswith("/v1"))
        return _FLUX_SWITCH if suspends else None
    for ending, switch in _SWITCHES.items():
        if group.endswith(ending):
            return switch
    if any(each and each.peek(_FOR_PROVIDER) is not ABSENT for each in (composed.desired, observed)):
        return _MANAGED_RESOURCE_SWITCH
    return None
