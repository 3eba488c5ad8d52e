"""Goes through the steps of a traced outcome, and accounts for every field of what came out."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.compose.runtime.state import KeptBecause, Run
from function.environment_configs.compile import Plan as ConfigsPlan
from function.kube.crossplane import ENVIRONMENT_KEY
from function.kube.health import health
from function.step.state import StepRun
from function.step.trace import Side
from function.templating.state import TemplateRun
from function.tools.pipeline.composition import Step
from function.tools.pipeline.functions import ENVIRONMENT_CONFIGS, builtin_kind, plan_of
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import WHY_KEPT, kept_by_step
from function.tools.provenance.configs import record_configs
from function.tools.provenance.ledger import Ledger
from function.tools.provenance.model import (
    CONFIG,
    CROSSPLANE,
    ENVIRONMENT,
    FUNCTION,
    GIVEN,
    XR,
    Note,
    Origin,
    Path,
    State,
    Subject,
    node_of,
)
from function.tools.provenance.notes import About, Notes
from function.tools.provenance.origins import Origins
from function.tools.provenance.outcomes import condition_origins
from function.values import Json
from function.values.fieldpath import format_path
from function.values.hints import quote
from function.values.proto.structs import from_struct


def account_for(outcome: Outcome) -> list[Subject]:
    """The resources by name, then the XR, then the environment if a step writes to it. Nothing is hidden yet."""
    account = _Account(outcome)
    for (step, answer), kept in zip(outcome.steps, kept_by_step(outcome), strict=True):
        account.keep(kept)
        if isinstance(answer.run, Run):
            account.follow(Origins(step, answer.run))
        elif isinstance(answer.run, TemplateRun):
            account.follow_template(step, answer.run)
        elif builtin_kind(step) == ENVIRONMENT_CONFIGS and isinstance(plan := plan_of(step), ConfigsPlan):
            account.follow_configs(step, plan, answer.response)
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
        self._unhealthy: set[str] = set()
        self._failed_checks: dict[str, Note] = {}
        self._kept: dict[str, KeptBecause] = {}
        self._conditions: dict[tuple[str, str], Origin] = {}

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
        self._add_notes(notes)
        for name, template in (dict(run.plan.by_name) | origins.readings.templates).items():
            self._nodes.setdefault(name, node_of(template.name))
            self._kinds.setdefault(name, template.kind or "")
        self._see(run)
        self._held_back.update(run.held_back)
        self._failed_checks.update(notes.failed_checks())
        self._conditions.update(condition_origins(origins))

    def follow_template(self, step: Step, run: TemplateRun) -> None:
        # A pipeline with no template need not load their engine.
        from function.templating.objects import READY
        from function.tools.provenance.templates import TemplateOrigins

        origins = TemplateOrigins(step, run)
        for name, composed in run.composed.items():
            origins.record(self._ledgers[name], [composed.document], composed.document.value)
            if composed.ready == fnv1.READY_FALSE:
                position = run.rendering.position_of(composed.document.first_line)
                location = step.locate(position.place, position.offset)
                self._failed_checks[name] = Note("not ready", f'its annotation {READY} is "False"', None, location)
        if run.desired_xr is not None:
            origins.record(self._ledgers[Side.XR], run.xr_documents, _without_type(run.desired_xr))
        if isinstance(environment := run.context_changes.get(ENVIRONMENT_KEY), dict):
            ledger, given = self._ledgers[Side.ENVIRONMENT], from_struct(Struct.FromString(run.request.context))
            if isinstance(earlier := given.get(ENVIRONMENT_KEY), dict):
                ledger.record(earlier, lambda _: Origin(GIVEN, detail="from the context or an EnvironmentConfig"))
            contexts = [each for each in run.documents if each.value.get("kind") == "Context"]
            origins.record(ledger, contexts, environment, ("data", ENVIRONMENT_KEY))
        self._add_notes(origins.left_out())
        self._see(run)

    def _add_notes(self, notes: Iterable[tuple[About, Note]]) -> None:
        for about, note in notes:
            if note not in self._notes[about]:
                self._notes[about].append(note)

    def _see(self, run: StepRun) -> None:
        self._live = set(run.live)
        self._unhealthy = {name for name in run.live if (each := run.observed(name)) and health(each) is False}

    def follow_configs(self, step: Step, plan: ConfigsPlan, response: fnv1.RunFunctionResponse) -> None:
        if isinstance(after := from_struct(response.context).get(ENVIRONMENT_KEY), dict):
            ledger = self._ledgers[Side.ENVIRONMENT]
            record_configs(ledger, step, plan, response.requirements, self._outcome.cluster, after)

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
        self._ledgers[Side.XR].record({"status": outcome.composite["status"]}, self._of_xr)
        names = {*outcome.resources, *outcome.deleted, *(each for each in self._notes if isinstance(each, str))}
        subjects = [self._resource(name) for name in sorted(names)]
        subjects.append(self._filled(Subject(XR, XR, outcome.given["kind"]), Side.XR))
        if Side.ENVIRONMENT in self._ledgers or Side.ENVIRONMENT in self._notes:
            subjects.append(self._filled(Subject(ENVIRONMENT, ENVIRONMENT), Side.ENVIRONMENT))
            _name_configs(subjects)
        return subjects

    def _of_xr(self, leaf: Path) -> Origin:
        if leaf[0] != "status":
            return Origin(CROSSPLANE, detail="only an XR's status can be written")
        conditions = self._outcome.composite["status"]["conditions"]
        match leaf[1:]:
            case ("conditions", int(index), str(key)) if index < len(conditions):
                if origin := self._conditions.get((conditions[index].get("type"), key)):
                    return origin
        return Origin(CROSSPLANE, detail="after the last step")

    def _resource(self, name: str) -> Subject:
        kind = self._outcome.resources.get(name, {}).get("kind") or self._kinds.get(name, "")
        subject = self._filled(Subject(name, self._nodes.get(name, node_of(name)), kind, self._state(name)), name)
        if subject.state == "kept":
            subject.notes.insert(0, Note("kept", f"as it was last applied, since {WHY_KEPT[self._kept[name]]}"))
        if subject.state in ("not ready", "kept") and name in self._outcome.unready:
            unchecked = Note("not ready", "its Ready condition is not True, or no step passes that on")
            if name in self._unhealthy:
                unchecked.message = f"it is not healthy by function-auto-ready's rule for a {subject.kind}"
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


def _name_configs(subjects: list[Subject]) -> None:
    """Tells each reading of the environment, which is the last subject, the config that gave its value."""
    given = {format_path((ENVIRONMENT, *each.path)): [each.origin, *each.overwrote] for each in subjects[-1].fields}
    for reading in (each for subject in subjects for field in subject.fields for each in field.origin.readings):
        origin = next(
            (each for each in given.get(reading.label.replace("?", ""), ()) if each.value == reading.value), None
        )
        if origin and origin.cause == CONFIG and origin.location:
            reading.source, reading.source_location = f"{CONFIG} {origin.detail}", origin.location


def _without_type(xr: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in xr.items() if key not in ("apiVersion", "kind")}
