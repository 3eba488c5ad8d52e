"""The `Composed` condition, which says what the steps of a pipeline wait for."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import Run
from function.kube.conditions import condition_status
from function.step.notices import Code
from function.values import Json
from function.values.hints import quote
from function.values.proto.encode import Encoder
from function.values.proto.structs import decode_map

CONDITION = "Composed"
WAITING_KEY = "patchwork.fn.crossplane.io/waiting"
"""In the context: by step, a list of `{resource, for, held}`. The last step to set a condition wins, so each repeats
what the steps before it wait for."""

_MOST_TOLD = 30
_MOST_AWAITED = 3


def held_back_earlier(run: Run, name: str) -> bool:
    """Whether an earlier step of ours left out the resource, or the template that would name it."""
    return any(
        wait.get("held") and (wait.get("resource") == name or wait.get("unnamed"))
        for waits in _earlier(run).values()
        for wait in waits
    )


def report_waiting(run: Run) -> None:
    if not (run.plan.can_wait or WAITING_KEY in run.context.fields or _said_waiting(run)):
        return
    _warn_of_hopeless_waits(run)
    steps = _earlier(run)
    if own := _own_waits(run):
        steps[run.plan.identity] = own
    if steps:
        run.context.fields[WAITING_KEY].struct_value = Encoder().struct(steps)
    elif WAITING_KEY in run.context.fields:
        del run.context.fields[WAITING_KEY]
    waits = [wait for _, each in sorted(steps.items()) for wait in each]
    if any(wait.get("held") for wait in waits):
        run.response.desired.composite.ready = fnv1.READY_FALSE
    condition = run.response.conditions.add(type=CONDITION, target=fnv1.TARGET_COMPOSITE_AND_CLAIM)
    if not waits:
        condition.status, condition.reason = fnv1.STATUS_CONDITION_TRUE, "Complete"
        return
    told = [f"{quote(wait.get('resource'))} waits for {wait.get('for')}" for wait in waits[:_MOST_TOLD]]
    untold = len(waits) - len(told)
    condition.status, condition.reason = fnv1.STATUS_CONDITION_FALSE, "Waiting"
    condition.message = "; ".join(told + [f"and {untold} more"] * (untold > 0))


def _said_waiting(run: Run) -> bool:
    """Crossplane keeps a condition that is left out, so one from an earlier revision would stay False."""
    return run.plan.clears_waiting and condition_status(run.xr, CONDITION) == "False"


def _earlier(run: Run) -> dict[str, list[dict[str, Json]]]:
    """Crossplane feeds a step its own context when it calls again, so this step's own entry is dropped."""
    fields = run.context.fields
    steps = decode_map(fields[WAITING_KEY].struct_value) if WAITING_KEY in fields else {}
    return {
        step: [wait for wait in waits if type(wait) is dict]
        for step, waits in steps.items()
        if step != run.plan.identity and type(waits) is list
    }


def _own_waits(run: Run) -> list[dict[str, Json]]:
    awaited: dict[str, dict[str, None]] = {}
    for wait in run.waits:
        if wait.resource:
            awaited.setdefault(wait.resource, {})[str(wait.error)] = None
    return [
        {"resource": name, "for": " and ".join(list(each)[:_MOST_AWAITED]), **run.held_back.get(name, {})}
        for name, each in awaited.items()
    ]


def _warn_of_hopeless_waits(run: Run) -> None:
    told = set()
    for wait in run.waits:
        error = wait.error
        if not isinstance(error, WaitError) or str(error) in told:
            continue
        suspicion = error.suspicion
        if (awaited := run.composed.get(error.resource)) and awaited.ready == fnv1.READY_TRUE:
            suspicion = f"resource {quote(error.resource)} is already ready, so the path may be mistyped"
        if suspicion:
            told.add(str(error))
            subject = f"resource {quote(wait.resource)}" if wait.resource else "the XR"
            run.warn(Code.ENDLESS_WAIT, wait.place, f"{subject} waits for {error}, but {suspicion}.", wait.resource)
