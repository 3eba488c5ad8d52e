"""Why a flaw may be the stand-in's, or come of data that was not given. Each doubt says what to supply."""

from dataclasses import replace
from functools import cached_property

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.expressions import Reads
from function.schema.keywords import Path
from function.step.notices import Code, Notice
from function.step.trace import Side
from function.templating.state import TemplateRun
from function.tools.pipeline.composition import Step
from function.tools.pipeline.functions import ForeignAnswer
from function.tools.pipeline.reconciling import ClusterState, Reconcile
from function.tools.pipeline.runner import FailedStepError
from function.tools.pipeline.templates.output import in_our_terms
from function.tools.report.problems import FatalError
from function.tools.samples.trees import value_at
from function.tools.settling.reads import LiveRead, TemplateReads, answers_of, live_read_of, outcome_of, template_reads
from function.tools.settling.settler import Trial
from function.tools.settling.stand_in.guesses import CONNECTION
from function.tools.settling.stand_in.providers import is_built_in, is_providers
from function.values.document import ABSENT
from function.values.fieldpath import format_path
from function.values.hints import printable, quote

INVENTED = "This may come of a status that was made up. Give the real one in a test with settle: true."

_ONCE_MIGRATED = "This holds once the legacy Composition is a pipeline. Run patchwork migrate, and simulate the result."
_OUTSIDE = ("environment", "required", "context", "credentials")
# A cluster adds these to an XR, and the stand-in does not.
_ADDED_TO_XR = ("compositionRevisionRef", "compositionUpdatePolicy", "creationTimestamp", "generation", "managedFields")


class Doubts:
    """Those about one traced reconcile."""

    def __init__(self, trial: Trial, reconcile: Reconcile) -> None:
        self._trial, self._reconcile, self._observed = trial, reconcile, reconcile.state.observed

    @cached_property
    def skipped(self) -> str:
        names = self._trial.settler.pipeline.skipped
        return f"Step {quote(names[0])} was left out, and may prevent this. Run it with --functions." if names else ""

    @cached_property
    def about_harm(self) -> str:
        """About what a mishap does to a live resource."""
        return self.skipped or _ONCE_MIGRATED * self._trial.settler.pipeline.composition.is_migrated

    @cached_property
    def lacking(self) -> str:
        """About anything that a step looked for in vain, and that a real cluster may have."""
        return self.skipped or self._outside() or self._unwritten() or self._left_behind()

    @cached_property
    def branching(self) -> str:
        """About whether a resource exists or is ready, where a made-up value may have decided that."""
        needs = filter(None, map(live_read_of, self._reads.found))
        in_template = any(self._is_made_up(each) for each in needs)
        deciding = [
            each.reads
            for plan in self._trial.settler.plans
            for template in plan.templates
            for each in (
                plan.condition,
                template.condition,
                template.for_each,
                *(c for p in template.patches for c in p.conditions),
            )
            if each
        ]
        in_plan = bool(self._observed and Reads.union(deciding) & (Reads.RESOURCES | Reads.STATUS))
        return INVENTED if in_template or in_plan or self._has_foreign_step else ""

    def about_failure(self, error: FatalError) -> str:
        """It is certain if it is the same with no status made up."""
        notices = error.answer.notices if isinstance(error, FailedStepError) else ()
        if self._trial.settler.pipeline.composition.is_migrated and any(
            it.code is Code.INVALID_INPUT for it in notices
        ):
            return "A legacy Composition may tolerate this. Mend it, so that the rest can be tried."
        if self.lacking or not self._observed:
            return self.lacking
        state = self._reconcile.state
        bare = {name: replace(each, value=_without_status(each.value)) for name, each in state.observed.items()}
        xr = replace(state.xr, value=_without_status(state.xr.value))
        other = self._trial.reconcile(ClusterState(xr, bare), self._reconcile.number).result
        return "" if isinstance(other, FatalError) and other.problems[-1] == error.problems[-1] else INVENTED

    def about_misprint(self, step: Step, notice: Notice) -> str:
        """It is certain if the action read only the XR's spec and metadata, or a resource that is not there yet."""
        runs = (answer.run for each, answer in answers_of(self._reconcile.result) if each is step)
        run = next(each for each in runs if isinstance(each, TemplateRun))
        pieces = (
            each
            for each in run.rendering.recording.pieces
            if run.rendering.source.position(each.node.offset).offset == notice.offset
        )
        reads = [(in_our_terms(read.path), read.found) for each in pieces for read in each.reads]
        absent = [path for path, found in reads if not found]
        if absent and all(self._is_surely_absent(path) for path in absent):
            return self.skipped
        is_made_up = any(
            path[:2] == ("xr", "status") or ((need := live_read_of(path)) and self._is_made_up(need))
            for path, found in reads
            if found
        )
        return self.lacking or INVENTED * is_made_up

    def _is_surely_absent(self, path: Path) -> bool:
        if path[0] in ("resources", "connections"):
            return len(path) > 1 and path[1] not in self._observed
        return path[:2] in (("xr", "spec"), ("xr", "metadata")) and set(path[2:4]).isdisjoint(_ADDED_TO_XR)

    def about_field(self, name: str, path: Path) -> str:
        """About the absence of a field from a live resource."""
        if self._trial.settler.providers.rules_out(self._observed[name].value, path):
            return ""
        field = printable(format_path(path))
        return f"A provider may write {field} of {quote(name)}. If so, give it in a test with settle: true."

    @cached_property
    def _reads(self) -> TemplateReads:
        return template_reads(self._reconcile.result)

    @property
    def _has_foreign_step(self) -> bool:
        return bool(self._observed) and any(
            isinstance(each, ForeignAnswer) for _, each in answers_of(self._reconcile.result)
        )

    def _is_made_up(self, need: LiveRead) -> bool:
        return need.resource in self._observed and (need.path[0] == CONNECTION or is_providers(need.path))

    def _outside(self) -> str:
        outcome = outcome_of(self._reconcile.result)
        if outcome and outcome.cluster.unmatched:
            return f"A step asks for {_described(outcome.cluster.unmatched[-1])}, which was not given. Pass it with -e."
        if self._trial.settler.pipeline.composition.document.at("spec", "environment").value:
            return "Crossplane no longer reads spec.environment. Load it in a step, and pass the configs with -e."
        for path in sorted(self._reads.absent, key=repr):
            if path[0] in _OUTSIDE:
                return f"A step reads {printable(format_path(path))}, which was not given. Pass what holds it with -e."
            if path[0] == "xr" and not set(path[2:4]).isdisjoint(_ADDED_TO_XR):
                return f"A step reads {printable(format_path(path))}, which a cluster adds. Give an example XR with it."
        return ""

    def _left_behind(self) -> str:
        """A legacy Composition can write all of its XR, and a pipeline only the status."""
        settler = self._trial.settler
        patches = (each for plan in settler.plans for template in plan.templates for each in template.patches)
        writes_more = any(each.target is Side.XR and each.to_path.segments[0] != "status" for each in patches)
        return _ONCE_MIGRATED * (settler.pipeline.composition.is_migrated and writes_more)

    def _unwritten(self) -> str:
        settler = self._trial.settler
        unknown = [each.kind for each in self._observed.values() if not settler.providers.knows(each.value)]
        if unknown and self._has_foreign_step:
            return f"The status of a {printable(unknown[0])} is not known. Pass its CRD with --schemas."
        needs = [need for name, each in self._observed.items() for need in settler.planned.of(name, each)]
        for need in (*needs, *filter(None, map(live_read_of, sorted(self._reads.absent, key=repr)))):
            live = self._observed.get(need.resource)
            if live and need.path[0] != CONNECTION and value_at(live.value, need.path) is ABSENT:
                is_final = is_built_in(live.value) and need.path == ("status",)
                if not is_final and (doubt := self.about_field(need.resource, need.path)):
                    return doubt
        return ""


def _without_status(obj: dict[str, object]) -> dict[str, object]:
    conditions = value_at(obj, ("status", "conditions"))
    return obj | {"status": {} if conditions is ABSENT else {"conditions": conditions}}


def _described(selector: fnv1.ResourceSelector) -> str:
    if selector.HasField("match_name"):
        return f"the {printable(selector.kind)} {quote(selector.match_name)}"
    labels = ", ".join(f"{key}={value}" for key, value in sorted(selector.match_labels.labels.items()))
    return printable(f"any {selector.kind}{' with the labels ' * bool(labels)}{labels}")
