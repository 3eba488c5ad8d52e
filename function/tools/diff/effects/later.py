"""Follows NEW through later reconciles, in which its conditions and loops read what it wrote in the first."""

from collections.abc import Iterator
from dataclasses import replace

from function.tools.diff.model import Effect
from function.tools.diff.side import MAX_RECONCILES, Live, Side, own_status
from function.tools.files.documents import Document
from function.tools.pipeline.reconciling import ClusterState, Reconcile, reconciles
from function.tools.pipeline.runner import Outcome
from function.tools.report.field_changes import same
from function.tools.report.problems import ToolError
from function.tools.settling.settler import Settlement, Settler
from function.tools.settling.stand_in.given import Given
from function.tools.settling.stand_in.storing import reapplied
from function.tools.settling.story import troubles


def settled_outcome(new: Settler, xr: Document, given: Live, old: Settlement | None, effect: Effect) -> Outcome | None:
    """NEW's end state, from where OLD came to rest. What it deletes on the way is deleted, even if it returns."""
    try:
        end = (
            new.settle(xr, Given(list(given.values())))
            if old is None
            else old.trial.handed_to(new).settle(old.world, old.last.outcome().reconcile)
        )
        outcome = end.last.outcome()
    except ToolError as error:
        effect.errors = [each for each in error.problems if each.severity == "error"]
        return None
    known = {each.message for each in troubles(old)} if old else set()
    effect.errors = [each for each in troubles(end) if each.message not in known]
    deleted = sorted({name for each in end.outcomes for name in each.deleted if name in given})
    resources = {name: each for name, each in outcome.resources.items() if name not in deleted}
    return replace(outcome, resources=resources, deleted=deleted)


def later_outcomes(new: Side, xr: Document, live: Live, before: Outcome | None, after: Outcome) -> Iterator[Outcome]:
    """Until nothing changes. Raises ToolError where NEW then fails."""

    def apply(last: Reconcile) -> ClusterState | None:
        nonlocal before
        stored, observed, outcome = last.state.xr, last.state.observed, last.outcome()
        written = before.resources if before else {}
        following = reapplied(stored.value, own_status(before) if before else {}, own_status(outcome))
        resources = {
            name: reapplied(observed[name].value, written.get(name, {}), each) if name in observed else each
            for name, each in outcome.resources.items()
        }
        if same(following, stored.value) and same(resources, {name: each.value for name, each in observed.items()}):
            return None
        before = outcome
        observed = {name: replace(observed.get(name, xr), value=each) for name, each in resources.items()}
        return ClusterState(replace(xr, value=following), observed)

    def run(state: ClusterState, number: int) -> Outcome:
        return new.run(state.xr, state.observed, number)

    for each in reconciles(run, ClusterState(xr, live), apply, limit=1 + MAX_RECONCILES, first=after):
        if each.number > 1:
            yield each.outcome()
