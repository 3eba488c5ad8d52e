"""The `Composed` condition, which says what the steps of a pipeline wait for."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.runtime.expressions.awaited import is_unwritten
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import KeptBecause, Run
from function.expressions.model import PendingError
from function.kube import usages
from function.kube.conditions import find_condition
from function.kube.crossplane import COMPOSED_CONDITION
from function.step.held_back import WAITING_KEY, waits_by_step
from function.step.kept import KEPT_KEY, MOST_TOLD, set_composed
from function.step.notices import Code
from function.values import Json
from function.values.hints import name_some, quote
from function.values.proto.encode import Encoder
from function.values.work import spend

# Crossplane gives the last to every condition when a result is fatal.
_REASONS_TO_CLEAR = ("Waiting", "Protected", "Invalid", "FatalError")
_MOST_AWAITED = 3


def held_back_earlier(run: Run, name: str) -> bool:
    """Whether an earlier step of ours left out the resource, or the template that would name it."""
    if run.held_back_earlier is None:
        held = [wait for waits in _earlier(run).values() for wait in waits if wait.get("held")]
        run.held_back_earlier = {None if wait.get("unnamed") else str(wait.get("resource")) for wait in held}
    return name in run.held_back_earlier or None in run.held_back_earlier


def report_waiting(run: Run) -> None:
    own = _own_waits(run) if run.waits else []
    if run.waits:
        _warn_of_hopeless_waits(run)
    protected, in_use = (_protected(run), _in_use(run)) if run.kept else ([], [])
    if not (run.plan.can_wait or own or protected or in_use or _earlier_may_have_said(run) or _is_stale(run)):
        return
    steps = _earlier(run)
    if own:
        steps[run.plan.identity] = own
    if steps:
        run.context.fields[WAITING_KEY].struct_value = Encoder().struct(steps)
    elif WAITING_KEY in run.context.fields:
        del run.context.fields[WAITING_KEY]
    if any(wait.get("held") for waits in steps.values() for wait in waits):
        run.response.desired.composite.ready = fnv1.READY_FALSE
    set_composed(run.response, protected, _describe_all(run, steps, in_use) if steps or in_use else "")


def describe_waits(run: Run) -> str:
    """What `report_waiting` has said of all but the protected resources."""
    return _describe_all(run, waits_by_step(run), _in_use(run))


def _describe_all(run: Run, steps: dict[str, list[dict[str, Json]]], in_use: list[str]) -> str:
    waits = [wait for _, each in sorted(steps.items()) for wait in each]
    waits += [{"resource": name, "for": "its dependants and Usages to go, before it is deleted"} for name in in_use]
    told = [_describe(run, wait) for wait in waits[:MOST_TOLD]]
    untold = len(waits) - len(told)
    return "; ".join(told + [f"and {untold} more"] * (untold > 0))


def _protected(run: Run) -> list[str]:
    return sorted(name for name, kept in run.kept.items() if kept.because is KeptBecause.PROTECTED)


def _in_use(run: Run) -> list[str]:
    kept = (name for name, each in run.kept.items() if each.because is KeptBecause.IN_USE)
    return sorted(name for name in kept if (observed := run.observed(name)) and not observed.text(usages.BY))


def _describe(run: Run, wait: dict[str, Json]) -> str:
    text = f"{quote(wait.get('resource'))} waits for {wait.get('for')}"
    whose = KeptBecause.NAMES_WAIT, wait.get("resource")
    spend(len(run.kept))
    if names := sorted(name for name, kept in run.kept.items() if (kept.because, kept.template) == whose):
        return f"{text}, and keeps {name_some(names)} as last applied"
    return text


def _earlier_may_have_said(run: Run) -> bool:
    """An earlier step may have reported as protected a resource that this one defines."""
    fields = run.context.fields
    if WAITING_KEY in fields:
        return True
    return KEPT_KEY in fields and KeptBecause.PROTECTED.value.encode() in fields[KEPT_KEY].struct_value


def _is_stale(run: Run) -> bool:
    """Crossplane keeps a condition that is left out, so one that is not True would stay so."""
    condition = find_condition(run.xr, COMPOSED_CONDITION)
    if condition is None or condition.get("status") == "True":
        return False
    return run.plan.clears_waiting or condition.get("reason") in _REASONS_TO_CLEAR


def _earlier(run: Run) -> dict[str, list[dict[str, Json]]]:
    """Crossplane feeds a step its own context when it calls again, so this step's own entry is dropped."""
    return {step: waits for step, waits in waits_by_step(run).items() if step != run.plan.identity}


def _own_waits(run: Run) -> list[dict[str, Json]]:
    awaited: dict[str, dict[str, None]] = {}
    for wait in run.waits:
        if wait.resource:
            off = ", which its condition switches off" if _is_switched_off(run, wait.error) else ""
            awaited.setdefault(wait.resource, {})[f"{wait.error}{off}"] = None
    return [
        {"resource": name, "for": " and ".join(list(each)[:_MOST_AWAITED]), **run.held_back.get(name, {})}
        for name, each in awaited.items()
    ]


def _is_switched_off(run: Run, error: PendingError) -> bool:
    path = error.path if isinstance(error, WaitError) else ()
    return path[:1] in (("resources",), ("connections",)) and (
        path[1:2] in run.switched_off or path[1:3] in run.switched_off
    )


def _warn_of_hopeless_waits(run: Run) -> None:
    told = set()
    for wait in run.waits:
        error = wait.error
        if not isinstance(error, WaitError) or str(error) in told:
            continue
        suspicion = error.suspicion
        if (awaited := run.composed.get(error.resource)) and awaited.ready == fnv1.READY_TRUE:
            suspicion = f"resource {quote(error.resource)} is already ready, so the path may be mistyped"
        elif error.path[:1] == ("environment",) and not is_unwritten(run, error.path[1:]):
            suspicion = "the patch that writes it runs later. Move that patch's resource up, or to an earlier step"
        if suspicion:
            told.add(str(error))
            subject = f"resource {quote(wait.resource)}" if wait.resource else "the XR"
            run.warn(Code.ENDLESS_WAIT, wait.place, f"{subject} waits for {error}, but {suspicion}.", wait.resource)
