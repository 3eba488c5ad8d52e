"""What one of our steps did not do, and why: skipped patches and mutations, waits, conditions and readiness."""

from collections.abc import Iterator
from typing import TypeAlias

from function.compose.compiler.interpolation import IF
from function.compose.plan.expressions import Expression
from function.compose.plan.mutations import Mutation
from function.compose.plan.patches import WhenAbsent
from function.compose.runtime.policy.mutations import matches
from function.compose.runtime.resources.connection import secret_name
from function.compose.runtime.resources.patching import SWITCHED_OFF
from function.compose.runtime.state import Wait
from function.compose.runtime.trace import NOT_OBSERVED, PatchRun
from function.expressions.model import PendingError
from function.step.trace import Side
from function.tools.provenance.model import Note, Path, Reading, node_of, within
from function.tools.provenance.origins import Origins
from function.tools.provenance.outcomes import failed_validations
from function.tools.provenance.readings import expressions_in, source_of
from function.values.document import ABSENT
from function.values.fieldpath import FieldPath
from function.values.hints import quote

About: TypeAlias = str | Side
"""A resource's name, or the XR or the environment."""

_WAITERS: dict[str | int, str] = {"validations": "a validation", "statusConditions": "a status condition"}


class Notes:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._trace = origins.trace
        self._run = origins.run
        self._readings = origins.readings

    def __iter__(self) -> Iterator[tuple[About, Note]]:
        yield from self._switched_off()
        yield from map(self._waiting, self._run.waits)
        for ran in self._trace.patches:
            waits = any(each.place == ran.patch.place and each.resource == ran.resource for each in self._run.waits)
            if ran.skipped is not None and not isinstance(ran.skipped, PendingError) and not waits:
                yield self._skipped(ran)
        yield from self._left_out()
        yield from ((Side.XR, note) for note in failed_validations(self._origins))
        for mutation in self._run.plan.mutations:
            yield from self._idle(mutation)

    def failed_checks(self) -> Iterator[tuple[str, Note]]:
        for check in self._trace.checks:
            written = self._origins.step.document.at("input", *check.place)
            if not check.passed and written.at("type").value:
                told = ", ".join(f"{key}: {quote(value)}" for key, value in written.mapping().items() if key != "type")
                message = f"its {written.at('type').value} check fails ({told})"
                readings = self._checked(check.place, check.resource)
                yield check.resource, Note("not ready", message, None, written.location, readings)

    def _checked(self, place: Path, name: str) -> list[Reading]:
        live = self._run.observed(name)
        checks = [each for t in self._run.plan.templates for each in t.readiness_checks if each.place == place]
        return [Reading("reads", str(each.path), live.peek(each.path)) for each in checks if each.path and live]

    def _switched_off(self) -> Iterator[tuple[About, Note]]:
        step = self._run.plan.condition
        step = step if step and self._readings.result(step, "") is False else None
        for template, instances in self._readings.listed:
            names = sorted(instances.switched_off)
            if not names and not instances.desired and not instances.pending:
                names = [template.name]
            condition = step or (
                template.condition if instances.off or instances.switched_off or instances.unknown else None
            )
            for name in names:
                if condition:
                    whose = "its condition" if template.defines else "the condition for patching it"
                    whose = "the step's condition" if step else whose
                    yield name, self._false(Note("switched off", f"{whose} is false"), condition, name)
                elif template.for_each:
                    reads = [
                        each for f in expressions_in(template.for_each.items) for each in self._readings.reads(f, "")
                    ]
                    location = self._origins.locate((*template.place, "forEach"))
                    yield name, Note("switched off", "its forEach has no items", None, location, reads)

    def _false(self, note: Note, condition: Expression, owner: str) -> Note:
        note.location = self._origins.locate(condition.place)
        note.readings = [*self._readings.reads(condition, owner), Reading("condition", source_of(condition), False)]
        return note

    def _waiting(self, wait: Wait) -> tuple[About, Note]:
        plan, place = self._run.plan, wait.place
        about: About = wait.resource or Side.XR
        note = Note("waiting", f"for {wait.error}", None, self._origins.locate(place))
        template = self._readings.templates.get(wait.resource) or plan.by_name.get(wait.resource)
        for patch in (*plan.environment_patches, *(each for t in plan.templates for each in t.patches)):
            if patch.place == place:
                about, note.path = wait.resource or patch.target, patch.to_path.segments
        for mutation in plan.mutations:
            if mutation.place == place:
                note.path = mutation.path.segments
        if place[0] == "status":
            note.path = place
        elif place[0] in _WAITERS:
            note.message += f", which {_WAITERS[place[0]]} reads"
        elif place[2:3] == ("template",):
            note.path = place[3:]
        elif place[2:] == ("dependsOn",) and template:
            note.readings = [Reading("touches", "", node=node_of(name)) for name in template.depends_on]
        for each in self._trace.evaluations:
            if each.result is wait.error and within(each.expression.place, place):
                reads = self._readings.reads(each.expression, wait.resource)
                note.readings += [Reading("touches", "", node=read.node) for read in reads]
        return about, note

    def _skipped(self, ran: PatchRun) -> tuple[About, Note]:
        patch, owner = ran.patch, ran.resource
        note = Note("skipped", "", patch.to_path.segments, self._origins.locate(patch.place))
        sources = [each for each in self._readings.of_patch(ran) if each.role == "from"]
        if ran.skipped is NOT_OBSERVED:
            note.message = f"{quote(owner)} does not exist yet"
            note.readings = [Reading("touches", "", node=self._readings.node(owner))]
        elif ran.skipped is SWITCHED_OFF:
            note.message = "the patch's condition is false"
            self._false(note, next(f for f in patch.conditions if self._readings.result(f, owner) is False), owner)
        elif isinstance(ran.skipped, FieldPath) and ran.skipped in patch.from_paths:
            absent = sources[patch.from_paths.index(ran.skipped)]
            note.message = f"{absent.label} is absent"
            note.readings = [Reading("touches", "", node=absent.node)]
        elif isinstance(ran.skipped, FieldPath):
            note.message = f"{ran.skipped} is null, so [*] stands for nothing"
        else:
            note.message = f"{ran.skipped} gives no value"
        if patch.when_absent is not WhenAbsent.SKIP and ran.skipped not in (NOT_OBSERVED, SWITCHED_OFF):
            note.message += ", and the patch requires it"
        if named := self._origins.patch_set(patch):
            note.message += f" ({named})"
        return (owner if owner and patch.target is Side.RESOURCE else self._unowned(ran, note)), note

    def _unowned(self, ran: PatchRun, note: Note) -> About:
        if ran.patch.target is not Side.RESOURCE:
            return ran.patch.target
        note.path = ("metadata", *ran.patch.to_path.segments)
        return secret_name(self._run)

    def _left_out(self) -> Iterator[tuple[About, Note]]:
        for each in self._trace.evaluations:
            place = each.expression.place
            if place[0] != "status" and not (place[0] in ("resources", "defaults") and place[2:3] == ("template",)):
                continue
            about, path = (Side.XR, place) if place[0] == "status" else (each.resource, place[3:])
            if each.result is ABSENT:
                message = f"{source_of(each.expression)} gives no value"
                yield about, Note("left out", message, path, self._origins.locate(place))
            elif each.result is False and place[-1] == IF:
                yield (
                    about,
                    self._false(Note("left out", f"its {IF} is false", path[:-1]), each.expression, each.resource),
                )

    def _idle(self, mutation: Mutation) -> Iterator[tuple[About, Note]]:
        busy = {each.resource for each in self._trace.writes if each.place == mutation.place}
        busy |= {each.resource for each in self._run.waits if each.place == mutation.place}
        names = self._run.composed if mutation.step_only else self._run.response.desired.resources
        for name in sorted({*names, *self._run.composed} - busy):
            composed = self._run.desired(name)
            if composed and matches(mutation, composed):
                note = Note("skipped", "", mutation.path.segments, self._origins.locate(mutation.place))
                yield name, self._why_idle(mutation, note)

    def _why_idle(self, mutation: Mutation, note: Note) -> Note:
        step = self._run.plan.condition
        for whose, condition in (("step", step), ("mutation", mutation.condition)):
            if condition and self._readings.result(condition, "") is False:
                note.message = f"the {whose}'s condition is false"
                return self._false(note, condition, "")
        if isinstance(mutation.value, Expression) and self._readings.result(mutation.value, "") is ABSENT:
            note.message = f"the mutation's {source_of(mutation.value)} gives no value"
        elif mutation.on_conflict == "Keep":
            note.message = "the mutation keeps a value that is already there"
        else:
            note.message = "the mutation finds nothing to change"
        return note
