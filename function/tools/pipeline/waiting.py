"""Which resources a reconcile left waiting or kept, and why."""

from collections.abc import Iterator

from google.protobuf.struct_pb2 import Struct

from function.compose.runtime.state import KeptBecause
from function.kube.wrapping import MANIFEST
from function.step.held_back import WAITING_KEY
from function.step.kept import KEPT_KEY
from function.step.notices import Code
from function.tools.pipeline.functions import ForeignAnswer
from function.tools.pipeline.runner import Outcome
from function.values import Json
from function.values.document import Document
from function.values.proto.structs import from_struct

WHY_KEPT = {
    KeptBecause.PROTECTED: "it is protected, and nothing desires it",
    KeptBecause.NAMES_WAIT: "its forEach or resourceName waits",
    KeptBecause.TRANSIENT: "its template no longer names it, but reads transient data and has no allowDeletion",
    KeptBecause.UNRENDERED: "its condition is not known to be true, and it cannot be rendered",
    KeptBecause.FIELD_WAITS: "a field waits while its apiVersion changes",
    KeptBecause.IN_USE: "it is in use: its deletion waits its turn, as Usages order it",
}
_REASONS = {each.value: each for each in KeptBecause}


def waits(outcome: Outcome) -> list[dict[str, Json]]:
    by_step = outcome.context.get(WAITING_KEY)
    return [wait for _, each in sorted(by_step.items()) for wait in each] if isinstance(by_step, dict) else []


def held_back(outcome: Outcome) -> list[str]:
    """The resources that are not created yet, because a value that they need is absent."""
    names = [wait["resource"] for wait in waits(outcome) if wait.get("held") and not wait.get("unnamed")]
    # Under function-patch-and-transform's header, a required patch gives only a warning.
    names += [each.resource for _, answer in outcome.steps for each in answer.notices if each.code is Code.NOT_CREATED]
    return [name for name in dict.fromkeys(names) if name not in outcome.resources]


def kept(outcome: Outcome) -> dict[str, KeptBecause]:
    """The resources that are kept whole, as last applied."""
    *_, last = {}, *kept_by_step(outcome)
    return last


def kept_by_step(outcome: Outcome) -> Iterator[dict[str, KeptBecause]]:
    """What is kept whole after each step. Another function that defines such a resource does not update the context."""
    current: dict[str, KeptBecause] = {}
    told: dict[str, KeptBecause] = {}
    for index, (_, answer) in enumerate(outcome.steps):
        desired, earlier = answer.response.desired.resources, told
        told = _kept_in(answer.response.context)
        if isinstance(answer, ForeignAnswer):
            given = outcome.steps[index - 1][1].response.desired.resources
            current = {
                name: because
                for name, because in current.items()
                if name in desired and _is_passed_on(given[name].resource, desired[name].resource)
            }
        else:
            stale = earlier.keys() - current.keys()
            current = {name: because for name, because in told.items() if name in desired and name not in stale}
        yield current


def _kept_in(context: Struct) -> dict[str, KeptBecause]:
    if KEPT_KEY not in context.fields:
        return {}
    entries, found = from_struct(context.fields[KEPT_KEY].struct_value).get("resources"), {}
    for name, entry in entries.items() if isinstance(entries, dict) else ():
        match entry:
            case {"paths": list(paths), "because": str(because)} if [] in paths and because in _REASONS:
                found[name] = _REASONS[because]
    return found


def _is_passed_on(given: Struct, desired: Struct) -> bool:
    return given == desired or from_struct(given) == Document(from_struct(desired)).peek(MANIFEST)
