"""One of the two Compositions, ready to run."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from google.protobuf.struct_pb2 import Struct

from function.compose.plan.reads import OBSERVED, RESOURCES, STATUS
from function.kube.crossplane import COMPOSED_CONDITION, RESOURCE_NAME
from function.tools.diff.outlining.outline import Outline
from function.tools.diff.outlining.outlines import outlines
from function.tools.diff.outlining.parts import Parts
from function.tools.files.documents import Document
from function.tools.pipeline.composition import Composition, Step
from function.tools.pipeline.functions import ForeignAnswer, Functions, builtin_kind
from function.tools.pipeline.objects.cluster import Reused
from function.tools.pipeline.objects.conditions import SYSTEM_TYPES
from function.tools.pipeline.reconciling import ClusterState, Reconcile, reconciles
from function.tools.pipeline.runner import Outcome, Pipeline
from function.tools.pipeline.waiting import held_back
from function.tools.settling.settler import Settler
from function.values import Json
from function.values.proto.structs import to_struct

Live = dict[str, Document]

# Creating one resource can lead to others, so finding them all takes several reconciles.
MAX_RECONCILES = 8
_NO_GUARDS = {"kindChange": "Ignore", "externalNameChange": "Ignore"}


class Side:
    def __init__(
        self,
        composition: Composition,
        functions: Functions,
        build: Callable[[Composition], Pipeline],
        context: Mapping[str, Json],
        settler: Callable[[Pipeline], Settler] | None = None,
    ) -> None:
        self.composition = composition
        steps = composition.steps
        self._ours = {
            step.name for step in steps if functions.is_resources_step(step) or functions.is_template_step(step)
        }
        self.is_closed = all(functions.is_resources_step(step) or functions.adds_no_resources(step) for step in steps)
        self._build = build
        self._guarded = build(composition)
        self.context = context
        self.settler = settler(self._guarded) if settler else None
        """With --settle."""

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        return outlines(step for step in self.composition.steps if step.name in self._ours or builtin_kind(step))

    @cached_property
    def connection_details(self) -> list[tuple[str, str, object]]:
        """The template, key and source of each that a `Resources` step declares."""
        found: list[tuple[str, str, object]] = []
        for step, plan in self._guarded.plans:
            parts = Parts(step.document.at("input"), plan)
            for template in plan.templates:
                for each in template.connection_details:
                    source = each.key, each.path and each.path.segments, each.value, parts.expressions(*each.place)
                    found.append((template.name, each.name, source))
        return found

    @cached_property
    def may_react(self) -> bool:
        """Whether what it writes may decide which resources it desires next, or make one wait."""
        roots = {source.root for each in self.outlines.values() for source in each.existence.reads}
        read = {source.root for each in self.outlines.values() for part in each.fields for source in part.reads}
        return STATUS in read or not (self.is_closed and roots.isdisjoint((OBSERVED, RESOURCES, STATUS)))

    @cached_property
    def _unguarded(self) -> Pipeline:
        steps = tuple(_without_guard(step) if step.name in self._ours else step for step in self.composition.steps)
        return self._build(replace(self.composition, steps=steps))

    def run(self, xr: Document, live: Live, reconcile: int, *, guarded: bool = True) -> Outcome:
        return (self._guarded if guarded else self._unguarded).run(xr, live.values(), self.context, reconcile)

    def fill_in(self, xr: Document, given: Live) -> tuple[Outcome, Live]:
        """What it desires once all that it renders or holds back exists, and those resources beside the given ones."""
        stand_ins: set[str] = set()

        def create(last: Reconcile) -> ClusterState | None:
            outcome, live = last.outcome(), last.state.observed
            rendered = {
                name: Reused(each, xr.source, xr.path)
                for name, each in outcome.resources.items()
                if name not in live or name in stand_ins
            }
            waiting = {name: _stand_in(xr, name) for name in held_back(outcome) if name not in live}
            stand_ins.difference_update(rendered)
            stand_ins.update(waiting)
            return ClusterState(xr, live | rendered | waiting) if rendered or waiting else None

        start = ClusterState(xr, {name: Reused(each.value, each.source, each.path) for name, each in given.items()})
        *_, last = reconciles(
            lambda state, number: self.run(xr, state.observed, number, guarded=False),
            start,
            create,
            limit=MAX_RECONCILES,
        )
        outcome, live = last.outcome(), (create(last) or last.state).observed
        return outcome, {name: each for name, each in live.items() if name in given or name in outcome.resources}


def own_status(outcome: Outcome) -> dict[str, Json]:
    """The XR with only its status, less the conditions, which echo what happens to the resources."""
    fields = outcome.composite["status"].items()
    return {"status": {key: value for key, value in fields if key not in ("conditions", "claimConditionTypes")}}


def own_conditions(outcome: Outcome) -> dict[str, Json]:
    """By type, those that the Composition's author writes."""
    ours = (answer.response for _, answer in outcome.steps if not isinstance(answer, ForeignAnswer))
    types = {each.type for response in ours for each in response.conditions} - {COMPOSED_CONDITION, *SYSTEM_TYPES}
    by_type = {
        each["type"]: {key: each[key] for key in ("status", "reason", "message") if key in each}
        for each in outcome.composite["status"]["conditions"]
        if each["type"] in types
    }
    return {"status": {"conditions": by_type}}


def _without_guard(step: Step) -> Step:
    written = step.document.at("input")
    guards = written.at("guards").value
    if step.input is None or not isinstance(guards, dict | None):
        return step
    return replace(step, input=to_struct(written.value | {"guards": (guards or {}) | _NO_GUARDS}))


class _Untyped(Reused):
    """Steps do not see its kind. They would take it for a change of kind, and keep it whole while a field waits."""

    @cached_property
    def struct(self) -> Struct:
        return to_struct({"metadata": self.value["metadata"]})


def _stand_in(xr: Document, name: str) -> Document:
    """Only what does not exist is held back, so any object of that name makes the engine render the resource."""
    metadata = {
        "name": f"pending-{hashlib.sha256(name.encode()).hexdigest()[:12]}",
        "annotations": {RESOURCE_NAME: name},
    }
    if namespace := xr.at("metadata", "namespace").text():
        metadata["namespace"] = namespace
    value = {"apiVersion": "patchwork.fn.crossplane.io/v1", "kind": "Pending", "metadata": metadata}
    return _Untyped(value, xr.source, xr.path)
