"""Which parts of each Composition the tests reached."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.compiler.interpolation import IF
from function.compose.plan.patches import Patch
from function.compose.plan.patches import Step as PatchStep
from function.compose.plan.plan import Plan
from function.compose.runtime.state import Run
from function.input.transforms import MatchPattern
from function.step.notices import Code, Place
from function.step.trace import Cause
from function.templating.state import TemplateRun
from function.tools.files.documents import Document
from function.tools.pipeline.runner import FailedStepError, Outcome
from function.tools.report.problems import FatalError, Location
from function.tools.testing.subject import Compiled
from function.tools.testing.template_coverage import branches
from function.values import Json
from function.values.go.fmt import plain_text
from function.values.go.regexp import Regexp
from function.values.hints import quote

KINDS = ("resources", "patches", "branches", "mutations", "defaults", "validations", "conditions")

_STATUSES: dict[object, bool] = {fnv1.STATUS_CONDITION_TRUE: True, fnv1.STATUS_CONDITION_FALSE: False}

# A place in a step's input, or an offset in its Go template, and for a condition one of its sides.
Point = tuple[Place, bool | None]


@dataclass(frozen=True)
class Target:
    kind: str
    part: Document
    gap: str
    """What to say if no test reaches it."""
    offset: int | None = None


@dataclass
class Covered:
    """One Composition."""

    file: str
    targets: dict[tuple[str, Point], Target] = field(default_factory=dict)
    reached: set[tuple[str, Point]] = field(default_factory=set)

    def count(self, kind: str | None = None) -> tuple[int, int]:
        """How many were reached, and how many there are."""
        keys = [key for key, target in self.targets.items() if kind in (None, target.kind)]
        return len(self.reached.intersection(keys)), len(keys)

    def gaps(self) -> list[tuple[Location, str]]:
        missed = [
            (each.part.location_at(each.offset), each.gap)
            for key, each in self.targets.items()
            if key not in self.reached
        ]
        return sorted(missed, key=lambda gap: (gap[0].line or 0, gap[0].column or 0))


class Coverage:
    """Adds up over all the test files of a Composition."""

    def __init__(self) -> None:
        self.compositions: dict[tuple[str, object], Covered] = {}

    def add(self, compiled: Compiled, result: Outcome | FatalError) -> None:
        document = compiled.composition.document
        name = os.path.normpath(document.source.name)
        covered = self.compositions.setdefault((os.path.realpath(name), document.path), Covered(name))
        listed = {step for step, _ in covered.targets}
        for step, plan in compiled.plans:
            for kind, point, gap in () if step.name in listed else _targets(plan):
                covered.targets[step.name, point] = Target(kind, step.document.at("input", *point[0]), gap)
        for step, template in compiled.templates:
            for (offset, side), position, gap in () if step.name in listed else branches(template):
                part = step.document.at("input", *position.place)
                covered.targets[step.name, ((offset,), side)] = Target("branches", part, gap, position.offset)
        if isinstance(result, FailedStepError):
            refused = [each.place for each in result.answer.notices if each.code is Code.VALIDATION]
            covered.reached.update((result.step.name, ((*place, "expression"), False)) for place in refused)
        for step, answer in result.steps if isinstance(result, Outcome) else ():
            if isinstance(answer.run, Run):
                covered.reached.update((step.name, point) for point in _reached(answer.run))
            elif isinstance(answer.run, TemplateRun):
                covered.reached.update(
                    (step.name, ((offset,), side)) for offset, side in answer.run.rendering.recording.arms
                )


def _targets(plan: Plan) -> Iterator[tuple[str, Point, str]]:
    patches = [*plan.environment_patches, *plan.connection_secret.patches]
    patches += [patch for each in plan.patch_sets for patch in each.patches]
    patches += [patch for each in plan.templates for patch in each.patches]
    for template in plan.templates:
        if template.defines:
            yield "resources", (template.place, None), f"resource {quote(template.name)} is never rendered"
    for patch in patches:
        yield "patches", (patch.place, None), f"the patch to {patch.target.owner}{patch.to_path} never writes"
        yield from (("branches", (place, None), gap) for step in patch.steps for place, gap in _cases(step))
    for mutation in plan.mutations:
        yield "mutations", (mutation.place, None), f"the mutation of {mutation.path} never writes"
    for default in plan.defaults:
        yield "defaults", (default.place, None), "this default never matches a resource"
    for side, verb in ((True, "passes"), (False, "fails")):
        for validation in plan.validations:
            yield "validations", (validation.expression.place, side), f"this validation never {verb}"
        for condition in plan.status_conditions:
            yield "conditions", (condition.place, side), f"the condition {quote(condition.type)} is never {side}"
    yield from _sides(plan, patches)


def _sides(plan: Plan, patches: list[Patch]) -> Iterator[tuple[str, Point, str]]:
    conditions = [plan.condition, *(each.condition for each in plan.templates)]
    conditions += [each.condition for each in plan.mutations]
    conditions += [each for patch in patches for each in patch.conditions]
    conditions += [each for each in plan.expressions if each.place[-1] == IF]
    for condition in filter(None, conditions):
        source = " ".join(condition.program.source.split())
        for side, word in ((True, "true"), (False, "false")):
            # A constant has only one side.
            if source == word or source not in ("true", "false"):
                yield "branches", (condition.place, side), f"{source} is never {word}"


def _cases(step: PatchStep) -> Iterator[tuple[Place, str]]:
    spec = step.transform
    if spec and spec.type == "map":
        for key in spec.map or ():
            yield (*step.place, "map", key), f"the map's key {quote(key)} is never looked up"
    elif spec and spec.type == "match" and spec.match:
        for index, pattern in enumerate(spec.match.patterns):
            text = pattern.regexp if pattern.type == "regexp" else pattern.literal
            yield (*step.place, "match", "patterns", index), f"the pattern {quote(text)} never matches"
        if spec.match.fallback_value is not None or spec.match.fallback_to == "Input":
            yield (*step.place, "match"), "the match never falls back"


def _reached(finished: Run) -> Iterator[Point]:
    trace = finished.trace
    assert trace
    kept_whole = {name for name, kept in finished.kept.items() if "" in kept.paths}
    # A kept resource's template is not rendered, though a later step's patches do apply to it.
    unrendered = kept_whole & {each.resource for each in trace.writes if each.cause is Cause.KEPT}
    rendered = finished.composed.keys() - unrendered
    yield from ((finished.composed[name].place, None) for name in rendered)
    statuses = {each.type: each.status for each in finished.response.conditions}
    for condition in finished.plan.status_conditions:
        yield condition.place, _STATUSES.get(statuses.get(condition.type))
    written = (Cause.BASE, Cause.TEMPLATE, Cause.DEFAULT)
    for write in trace.writes:
        if write.cause is Cause.MUTATION:
            yield write.place, None
        elif write.cause in written and write.resource in rendered:
            yield write.place[:2], None
    yield from ((each.expression.place, each.result) for each in trace.evaluations if isinstance(each.result, bool))
    for run in trace.patches:
        # No test can see what was written to a resource that is then held back.
        if run.skipped is None and (not run.resource or run.resource in rendered):
            yield run.patch.place, None
            yield from (
                (_case_taken(step, run.steps[step.place][0]), None)
                for step in run.patch.steps
                if step.place in run.steps and step.transform and step.transform.type in ("map", "match")
            )


def _case_taken(step: PatchStep, value: Json) -> Place:
    assert step.transform
    key = plain_text(value) if isinstance(value, str | int | float) else ""
    if step.transform.type == "map":
        return (*step.place, "map", key)
    for index, pattern in enumerate(step.transform.match.patterns if step.transform.match else ()):
        if _matches(pattern, key):
            return (*step.place, "match", "patterns", index)
    return (*step.place, "match")


def _matches(pattern: MatchPattern, key: str) -> bool:
    return Regexp(pattern.regexp or "").matches(key) if pattern.type == "regexp" else pattern.literal == key
