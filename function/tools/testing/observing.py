"""Reconciles a test's XR again and again: until all that the test observes exists or, with `settle`, until it rests."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from function.kube.crossplane import ENVIRONMENT_KEY
from function.tools.files.documents import Document
from function.tools.pipeline.objects.cluster import Cluster
from function.tools.pipeline.reconciling import ClusterState
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError
from function.tools.settling.judging.all_flaws import flaws_of
from function.tools.settling.judging.flaws import Flaw
from function.tools.settling.judging.unrest import is_refusal, unrest
from function.tools.settling.settler import Settler
from function.tools.testing.subject import Compiled, Subject
from function.tools.testing.suite import Case
from function.values.hints import quote, suggest


@dataclass(frozen=True)
class LastReconcile:
    result: Outcome | FatalError
    state: ClusterState
    unmet: dict[str, Document]
    """What the test observes, and no reconcile rendered."""
    flaws: list[Flaw] = field(default_factory=list)
    """Those that fail the test."""
    is_refusal: bool = False
    """Whether it settled in a fatal result that the author asked for."""


def reconcile(case: Case, subject: Subject, compiled: Compiled, xr: Document) -> LastReconcile:
    context = {ENVIRONMENT_KEY: case.environment} if case.environment else {}
    if case.settles:
        pipeline = subject.pipeline(compiled, xr, Cluster.of(case.required))
        return _settled(case, subject.settler(pipeline, context), xr)

    def run(observed: Iterable[Document], secrets: tuple[Document, ...], number: int) -> Outcome:
        return subject.pipeline(compiled, xr, Cluster.of((*case.required, *secrets))).run(xr, observed, context, number)

    key = repr([context, [each.value for each in case.required]])
    last, unmet = case.given.observe(xr, run, compiled.first_outcomes, key)
    return LastReconcile(last.result, last.state, unmet)


def _settled(case: Case, settler: Settler, xr: Document) -> LastReconcile:
    end = rest = settler.settle(xr, case.given)
    unmet = {name: layers[0] for name, layers in case.given.overlays.items() if not rest.trial.has_existed(name)}
    if case.mishap and rest.is_at_rest and isinstance(rest.last.result, Outcome):
        if (name := case.mishap.resource) and name not in rest.world.resources:
            message = f"there is no resource {quote(name)} once the XR is at rest.{suggest(name, rest.world.resources)}"
            raise case.test.at("mishap").error(message)
        end = rest.trial.play(case.mishap, rest, traced=True)
    found = flaws_of(rest, filter(None, [case.mishap])) if case.no_findings else []
    flaws = [each for each in found if each.rule.name in case.no_findings and not each.doubt]
    # What never rests has no end state to compare.
    flaws += [each for each in unrest(end) if each not in flaws] if not end.is_at_rest else []
    return LastReconcile(end.last.result, end.last.state, unmet, flaws, is_refusal(end.last.result))
