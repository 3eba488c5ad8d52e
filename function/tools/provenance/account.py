"""Goes through the steps of a traced outcome, and accounts for every field of what came out."""

from collections import defaultdict
from functools import partial

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.runtime.state import KeptBecause, Run
from function.kube.crossplane import ENVIRONMENT_KEY
from function.step.trace import Side
from function.tools.pipeline.composition import Step
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import WHY_KEPT, kept_by_step
from function.tools.provenance.ledger import Ledger
from function.tools.provenance.model import CROSSPLANE, ENVIRONMENT, FUNCTION, XR, Note, Origin, State, Subject, node_of
from function.tools.provenance.notes import About, Notes
from function.tools.provenance.origins import Origins
from function.values import Json
from function.values.hints import quote
from function.values.proto.structs import from_struct


def account_for(outcome: Outcome) -> list[Subject]:
    """The resources by name, then the XR, then the environment if patches write to it. Nothing is hidden yet."""
    account = _Account(outcome)
    for (step, answer), kept in zip(outcome.steps, kept_by_step(outcome), strict=True):
        account.keep(kept)
        if isinstance(answer.run, Run):
            account.follow(Origins(step, answer.run))
        account.compare(step, answer.response)
    return account.close()


class _Account:
    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._ledgers: defaultdict[About, Ledger] = defaultdict(Ledger)
        self._notes: defaultdict[About, list[Note]] = defaultdict(list)
        self._nodes: dict[str, str] = {}
        self._kinds: dict[str, str] = {}
        self._live: set[str] | None = None
        self._held_back: set[str] = set()
        self._desired: set[str] = set()
        self._failed_checks: dict[str, Note] = {}
        self._kept: dict[str, KeptBecause] = {}

    def keep(self, kept: dict[str, KeptBecause]) -> None:
        """A step keeps the protected resources of later steps too, which is no part of their history."""
        for name in self._kept.keys() - kept.keys():
            if self._kept[name] is KeptBecause.PROTECTED:
                self._ledgers[name] = Ledger()
        self._kept = kept

    def follow(self, origins: Origins) -> None:
        run, notes = origins.run, Notes(origins)
        for write in origins.trace.writes:
            if write.target is Side.RESOURCE and write.resource not in run.composed:
                continue
            ledger = self._ledgers[write.resource if write.target is Side.RESOURCE else write.target]
            after = _without_type(write.after) if write.target is Side.XR else write.after
            ledger.record(after, partial(origins.of, write), partial(origins.claims, write))
        for about, note in notes:
            if note not in self._notes[about]:
                self._notes[about].append(note)
        for name, template in (dict(run.plan.by_name) | origins.readings.templates).items():
            self._nodes.setdefault(name, node_of(template.name))
            self._kinds.setdefault(name, template.kind or "")
        self._live = set(run.live)
        self._held_back.update(run.held_back)
        self._failed_checks.update(notes.failed_checks())

    def compare(self, step: Step, response: fnv1.RunFunctionResponse) -> None:
        """Whatever the step changed without a trace is its function's doing."""
        origin = Origin(FUNCTION, step.name, step.document.location, f"step {quote(step.name)} calls {step.function}")
        resources = response.desired.resources
        for name in self._desired - set(resources):
            del self._ledgers[name]
            if name not in self._held_back:
                self._notes[name].append(Note("removed", f"by step {quote(step.name)}", None, origin.location))
        self._desired = set(resources)
        after: dict[About, Json] = {name: from_struct(each.resource) for name, each in resources.items()}
        after[Side.XR] = _without_type(from_struct(response.desired.composite.resource))
        if Side.ENVIRONMENT in self._ledgers:
            after[Side.ENVIRONMENT] = from_struct(response.context).get(ENVIRONMENT_KEY)
        for about, obj in after.items():
            self._ledgers[about].record(obj if isinstance(obj, dict) else {}, lambda _: origin)

    def close(self) -> list[Subject]:
        outcome = self._outcome
        for name, resource in outcome.resources.items():
            self._ledgers[name].record(resource, lambda _: Origin(CROSSPLANE, detail="after the last step"))
        self._ledgers[Side.XR].record(
            {"status": outcome.composite["status"]},
            lambda path: Origin(
                CROSSPLANE,
                detail="after the last step" if path[0] == "status" else "only an XR's status can be written",
            ),
        )
        names = {*outcome.resources, *outcome.deleted, *(each for each in self._notes if isinstance(each, str))}
        subjects = [self._resource(name) for name in sorted(names)]
        subjects.append(self._filled(Subject(XR, XR, outcome.given["kind"]), Side.XR))
        if Side.ENVIRONMENT in self._ledgers or Side.ENVIRONMENT in self._notes:
            subjects.append(self._filled(Subject(ENVIRONMENT, ENVIRONMENT), Side.ENVIRONMENT))
        return subjects

    def _resource(self, name: str) -> Subject:
        kind = self._outcome.resources.get(name, {}).get("kind") or self._kinds.get(name, "")
        subject = self._filled(Subject(name, self._nodes.get(name, node_of(name)), kind, self._state(name)), name)
        if subject.state == "kept":
            subject.notes.insert(0, Note("kept", f"as it was last applied, since {WHY_KEPT[self._kept[name]]}"))
        if subject.state in ("not ready", "kept") and name in self._outcome.unready:
            unchecked = Note("not ready", "its Ready condition is not True, or no step passes that on")
            subject.notes.append(self._failed_checks.get(name, unchecked))
        elif subject.state == "deleted":
            subject.notes.append(Note("removed", "it exists and no step desires it, so Crossplane would delete it"))
        return subject

    def _state(self, name: str) -> State:
        if name in self._outcome.deleted:
            return "deleted"
        if name not in self._outcome.resources:
            if name in self._held_back:
                return "held back"
            return "removed" if any(note.kind == "removed" for note in self._notes[name]) else "switched off"
        if name in self._kept:
            return "kept"
        if self._live is not None and name not in self._live:
            return "new"
        return "not ready" if name in self._outcome.unready else "ready"

    def _filled(self, subject: Subject, about: About) -> Subject:
        subject.fields = self._ledgers[about].fields()
        subject.notes = self._notes[about] + self._ledgers[about].removals()
        return subject


def _without_type(xr: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in xr.items() if key not in ("apiVersion", "kind")}
