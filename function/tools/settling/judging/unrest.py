"""Why an XR does not come to rest, complete and ready."""

import re
from collections.abc import Iterator

from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import Run, Wait
from function.kube.health import has_health_rule
from function.step.notices import Code
from function.step.trace import Side
from function.templating.state import TemplateRun
from function.tools.pipeline.composition import Step
from function.tools.pipeline.functions import ForeignAnswer
from function.tools.pipeline.runner import FailedStepError, InvalidNameError, Outcome
from function.tools.pipeline.templates.failure import FailedTemplate
from function.tools.pipeline.waiting import held_back
from function.tools.provenance.model import overlap
from function.tools.report.problems import FatalError, Location, Problem
from function.tools.report.simulation_rules import FAILS, NEVER_SETTLES
from function.tools.samples.trees import general
from function.tools.settling.judging.doubts import INVENTED, Doubts
from function.tools.settling.judging.flaws import Flaw, Lines, subject_of
from function.tools.settling.reads import awaited
from function.tools.settling.settler import MOST_RECONCILES, Settlement
from function.tools.settling.stand_in.providers import is_built_in
from function.values.fieldpath import FieldPath, format_path
from function.values.hints import printable, quote

_PLACE = re.compile(r"^[\w.\[\]]+: ")
_AUTO_READY = "Add a last step of function-auto-ready, or say in the Composition when it is ready."


def is_refusal(result: Outcome | FatalError) -> bool:
    """Whether it is a fatal result that the author asked for, with `validations`, a mutation or `fail`."""
    if not isinstance(result, FailedStepError):
        return False
    answer = result.answer
    if isinstance(answer, ForeignAnswer):
        # function-go-templating in a container gives only words.
        return any("error calling fail: " in each.message for each in answer.response.results)
    if isinstance(answer, FailedTemplate):
        return answer.failure.is_refusal
    return any(each.code in (Code.VALIDATION, Code.CONFLICT) for each in answer.notices)


def is_ready(outcome: Outcome) -> bool:
    return any(
        (each["type"], each["status"]) == ("Ready", "True") for each in outcome.composite["status"]["conditions"]
    )


def unrest(settlement: Settlement) -> list[Flaw]:
    """Its causes, and not what follows from them. The settlement must be traced."""
    result, doubts = settlement.last.result, Doubts(settlement.trial, settlement.last)
    pipeline = settlement.trial.settler.pipeline.composition.document.at("spec", "pipeline").location
    if isinstance(result, FatalError):
        if is_refusal(result):
            return []
        errors = (each for each in result.problems if each.severity == "error")
        doubt = doubts.about_failure(result)
        return [Flaw(FAILS, _blamed(each, result, pipeline), _PLACE.sub("", each.message), doubt) for each in errors]
    if not settlement.is_at_rest:
        return list(_restless(settlement, pipeline, doubts))
    if not result.steps:
        return []
    ending = _Ending(settlement, result, Lines(result, pipeline), doubts)
    return ending.causes() or ([] if is_ready(result) else [ending.unready_xr()])


def _blamed(problem: Problem, error: FatalError, pipeline: Location) -> Location:
    """Crossplane refuses a name only once all steps have run, and does not say which line wrote it."""
    if not isinstance(error, InvalidNameError) or problem.location not in (None, pipeline):
        return problem.location or pipeline
    for step, answer in reversed(error.outcome.steps):
        if isinstance(run := answer.run, TemplateRun) and error.resource in run.composed:
            origins = run.rendering.origins(run.composed[error.resource].document)
            if origin := origins.get(("metadata", "name")):
                return step.locate(origin.position.place, origin.position.offset)
    return pipeline


def _restless(settlement: Settlement, pipeline: Location, doubts: Doubts) -> Iterator[Flaw]:
    if not settlement.restless:
        yield Flaw(NEVER_SETTLES, pipeline, f"the XR is not at rest after {MOST_RECONCILES} reconciles.", INVENTED)
    for name, path in settlement.restless:
        lines = Lines(
            next(each for each in reversed(settlement.outcomes) if not name or name in each.resources), pipeline
        )
        if path:
            message = f"{subject_of(name)} gets another {printable(format_path(path))} on every reconcile."
        else:
            message = f"{subject_of(name)} is created and deleted again and again."
        detail = "" if lines.is_exact(name, path) else f"{name} {general(path)}"
        yield Flaw(
            NEVER_SETTLES, lines.of(name, path), message, doubts.lacking or doubts.branching * (not path), detail
        )


class _Ending:
    """An XR at rest."""

    def __init__(self, settlement: Settlement, outcome: Outcome, lines: Lines, doubts: Doubts) -> None:
        self._settlement, self._outcome, self._lines, self._doubts = settlement, outcome, lines, doubts
        self._observed = settlement.last.state.observed
        self._runs = [(step, answer.run) for step, answer in outcome.steps if isinstance(answer.run, Run)]
        self._waits = [(step, run, wait) for step, run in self._runs for wait in run.waits if wait.resource]

    def causes(self) -> list[Flaw]:
        waiting = {wait.resource for *_, wait in self._waits} | set(held_back(self._outcome))
        blocked = (
            waiting
            | {each.node.removeprefix("resources.") for name, each in self._lines.subjects.items() if name in waiting}
            if waiting
            else set()
        )
        first = [each for each in self._waits if _is_cause(each[2], blocked)]
        unready = [] if is_ready(self._outcome) else [each for each in self._outcome.unready if each not in waiting]
        found = [*(self._wait(*each) for each in first), *self._unready(unready), *self._not_created()]
        # What is left waits for the XR's status, or in a cycle.
        return found or [self._wait(*each, blocked) for each in self._waits[:1]]

    def unready_xr(self) -> Flaw:
        doubt = self._doubts.lacking or self._doubts.branching
        return Flaw(
            NEVER_SETTLES, self._lines.of(""), "the XR never becomes ready, since a step says that it is not.", doubt
        )

    def _wait(self, step: Step, run: Run, wait: Wait, blocked: set[str] | None = None) -> Flaw:
        error, doubts = wait.error, self._doubts
        path, live = (error.path, error.resource) if isinstance(error, WaitError) else ((), "")
        doubt, why = doubts.lacking or doubts.branching, ""
        if live in self._observed:
            need = awaited(wait, run)
            doubt = doubts.about_field(live, need.path) if need and path[0] == "resources" else INVENTED
            why = "" if doubt else f": a {printable(self._observed[live].kind)} has no such field"
        elif path[:1] == ("required",):
            doubt = doubt or "What the step requires is not ready, or lacks this. Pass it with -e, as a cluster has it."
        elif path[:1] in (("resources",), ("connections",)):
            why = ", which waits too" if path[1] in (blocked or ()) else ", which is not created for this XR"
        message = f"{subject_of(wait.resource)} waits forever for {error}{why}."
        return Flaw(NEVER_SETTLES, step.locate(wait.place), message, doubt)

    def _not_created(self) -> Iterator[Flaw]:
        """A patch from the spec is how function-patch-and-transform makes a resource optional, if the XR gets ready."""
        is_stuck = not is_ready(self._outcome) and not self._outcome.unready
        for step, run in self._runs:
            patches = {each.place: each for template in run.plan.templates for each in template.patches}
            for notice in run.notices:
                if notice.code is Code.NOT_CREATED and notice.resource not in self._outcome.resources:
                    patch = patches.get(notice.place)
                    paths = patch.from_paths if patch and patch.source is Side.XR else ()
                    if paths and (is_stuck or all(each.segments[0] == "status" for each in paths)):
                        source = " and ".join(map(str, paths))
                        message = f"{subject_of(notice.resource)} is never created: it requires the XR's {source}."
                        doubt = self._doubts.lacking or self._doubts.branching or self._may_be_optional(paths)
                        yield Flaw(NEVER_SETTLES, step.locate(notice.place), message, doubt)

    def _may_be_optional(self, paths: tuple[FieldPath, ...]) -> str:
        """About a field that a patch could write, but does not for this XR."""
        patches = (each for _, run in self._runs for template in run.plan.templates for each in template.patches)
        written = [each.to_path.segments for each in patches if each.target is Side.XR]
        written = [each for each in written if each[0] == "status"]
        is_written = all(any(overlap(path.segments, each) for each in written) for path in paths)
        return "What would write that is left out too. If that is meant, give both a condition." * is_written

    def _unready(self, names: list[str]) -> Iterator[Flaw]:
        for name in names:
            if name in self._settlement.trial.nested:
                continue
            live, subject = self._observed[name].value, self._lines.subjects[name]
            check = next((each for each in subject.notes if each.kind == "not ready" and each.location), None)
            doubt, start = self._doubts.lacking or self._doubts.branching, f"resource {quote(name)} never becomes ready"
            if self._settlement.trial.stand_in.is_given(name):
                yield Flaw(
                    NEVER_SETTLES, self._lines.of(name), f"{start} with the status that it is given.", doubt, name
                )
            elif check and check.location:
                needs = self._settlement.trial.settler.planned.of(name, self._observed[name])
                providers = self._settlement.trial.settler.providers
                is_hopeless = any(each.is_check and providers.rules_out(live, each.path) for each in needs)
                is_template = all(name not in run.composed for _, run in self._runs)
                doubt = "" if is_hopeless else doubt if is_template else INVENTED
                yield Flaw(NEVER_SETTLES, check.location, f"{start}: {check.message.removesuffix('.')}.", doubt)
            elif is_built_in(live):
                advice = (
                    _AUTO_READY
                    if has_health_rule(live["apiVersion"], live["kind"])
                    else "Say in the Composition when it is ready."
                )
                message = f"{start}: a {live['kind']} has no Ready condition. {advice}"
                yield Flaw(NEVER_SETTLES, self._lines.of(name), message, doubt, name * (not self._lines.is_exact(name)))
            else:
                last = self._outcome.steps[-1][0].document.location
                yield Flaw(NEVER_SETTLES, last, f"{start}: no step passes its Ready condition on. {_AUTO_READY}", doubt)


def _is_cause(wait: Wait, blocked: set[str]) -> bool:
    path = wait.error.path if isinstance(wait.error, WaitError) else ()
    if wait.place[-1:] == ("dependsOn",) or path[:2] == ("xr", "status"):
        return False
    is_live = isinstance(wait.error, WaitError) and bool(wait.error.resource)
    return is_live or path[:1] not in (("resources",), ("connections",)) or path[1] not in blocked
