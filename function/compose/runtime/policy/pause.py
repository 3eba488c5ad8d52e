"""Pausing an XR's resources, each by the switch that its own controller obeys."""

from function.compose.runtime.policy.enforcing import EnforcedValue, Enforcer
from function.compose.runtime.state import Composed, Run
from function.kube.objects import PROTECTED
from function.kube.pausing import AZURE_SWITCH, XR_SWITCH, children_switch_of, switch_of
from function.step.notices import Code
from function.values.hints import name_some

_PLACE, _REASON = ("pause",), "the XR is paused"


def is_paused(run: Run) -> bool:
    return run.xr.text(XR_SWITCH.path) == "true"


def pause(run: Run, enforcer: Enforcer, resources: list[Composed], served: set[str]) -> None:
    """`served` names the resources that one of the author's mutations pauses."""
    running, kept = [], []
    for composed in resources:
        if switch := switch_of(composed.desired, composed.observed):
            path, value = switch
            if switch is AZURE_SWITCH and composed.desired.peek(path) != value and composed.desired.text(PROTECTED):
                # Once its template is gone, only this tells our switch from the author's.
                enforcer.enforce(composed, XR_SWITCH.path, EnforcedValue(_PLACE, "true", _REASON, "Keep"))
            enforced = EnforcedValue(_PLACE, value, _REASON, run.plan.pause_conflict)
            if not enforcer.enforce(composed, path, enforced, live=composed.observed):
                kept.append(composed.name)
            elif second := children_switch_of(composed.desired):
                # A template's "paused: false" must not make pausing fatal, or leave the children running.
                enforcer.enforce(composed, second.path, EnforcedValue(_PLACE, second.value, _REASON, "Override"))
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
