"""Whether an earlier step holds a resource back, in which case the XR must not become ready."""

from function.step.state import StepRun
from function.values import Json
from function.values.proto.structs import decode_map

WAITING_KEY = "patchwork.fn.crossplane.io/waiting"
"""In the context: by step, a list of `{resource, for, held}`. The last step to set a condition wins, so each repeats
what the steps before it wait for."""


def waits_by_step(run: StepRun) -> dict[str, list[dict[str, Json]]]:
    """Any step may have written to the context, so what is malformed is passed over."""
    fields = run.context.fields
    steps = decode_map(fields[WAITING_KEY].struct_value) if WAITING_KEY in fields else {}
    return {
        step: [wait for wait in waits if type(wait) is dict] for step, waits in steps.items() if type(waits) is list
    }


def is_any_held_back(run: StepRun) -> bool:
    return any(wait.get("held") for waits in waits_by_step(run).values() for wait in waits)
