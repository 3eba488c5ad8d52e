"""Whether an earlier step holds a resource back, in which case the XR must not become ready."""

from function.step.state import StepRun
from function.values.proto.structs import decode_map

WAITING_KEY = "patchwork.fn.crossplane.io/waiting"
"""In the context: by step, a list of `{resource, for, held}`. The last step to set a condition wins, so each repeats
what the steps before it wait for."""


def is_any_held_back(run: StepRun) -> bool:
    fields = run.context.fields
    steps = decode_map(fields[WAITING_KEY].struct_value) if WAITING_KEY in fields else {}
    return any(
        type(wait) is dict and wait.get("held") for each in steps.values() if type(each) is list for wait in each
    )
