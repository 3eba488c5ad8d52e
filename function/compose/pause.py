"""Pausing an XR's resources, each by the switch that its own controller obeys."""

from function.compose.enforcing import Demand, Enforcer
from function.compose.objects import ANNOTATIONS, API_VERSION, group_of
from function.compose.state import Composed, Run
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
    ".toolkit.fluxcd.io": (FieldPath.of("spec", "suspend"), True),
}
_MANAGED_RESOURCE_SWITCH = ANNOTATIONS.child("crossplane.io/paused"), "true"
_PLACE = ("pause",)


def is_paused(run: Run) -> bool:
    return run.xr.text(_PAUSED) == "true"


def pause(run: Run, enforcer: Enforcer, resources: list[Composed], served: set[str]) -> None:
    """`served` names the resources that one of the author's mutations pauses."""
    running = []
    for composed in resources:
        if switch := _switch(composed):
            path, value = switch
            demand = Demand(_PLACE, value, "the XR is paused", run.plan.pause_conflict)
            enforcer.enforce(composed, path, demand, live=composed.observed)
        elif composed.name not in served:
            running.append(composed.name)
    if running:
        advice = "If a controller acts on them, give them a mutation with a condition."
        run.warn(_PLACE, f"the XR is paused, but these have no pause switch: {name_some(running, most=200)}. {advice}")


def _switch(composed: Composed) -> tuple[FieldPath, Json] | None:
    observed = composed.observed
    if observed and any(type(observed.peek(path)) is list for path in _RESOURCE_REFERENCES):
        return _PAUSED, "true"
    group = f".{group_of(composed.desired.text(API_VERSION))}"
    for ending, switch in _SWITCHES.items():
        if group.endswith(ending):
            return switch
    if any(each and each.peek(_FOR_PROVIDER) is not ABSENT for each in (composed.desired, observed)):
        return _MANAGED_RESOURCE_SWITCH
    return None
