"""Follows NEW through later reconciles, in which its conditions and loops read what it wrote in the first."""

from collections.abc import Iterator
from dataclasses import replace

from function.tools.diff.side import MAX_RECONCILES, Live, Side, own_status
from function.tools.files.documents import Document
from function.tools.pipeline.reconciling import ClusterState, Reconcile, reconciles
from function.tools.pipeline.runner import Outcome
from function.tools.report.field_changes import same
from function.values import Json


def later_outcomes(new: Side, xr: Document, live: Live, before: Outcome | None, after: Outcome) -> Iterator[Outcome]:
    """Until nothing changes. Raises ToolError where NEW then fails."""

    def apply(last: Reconcile) -> ClusterState | None:
        nonlocal before
        stored, observed, outcome = last.state.xr, last.state.observed, last.outcome()
        written = before.resources if before else {}
        following = _applied(stored.value, own_status(before) if before else {}, own_status(outcome))
        resources = {
            name: _applied(observed[name].value, written.get(name, {}), each) if name in observed else each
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


def _applied(stored: Json, old: dict[str, Json], new: dict[str, Json]) -> dict[str, Json]:
    """An object once `new` is applied in place of `old`: as in server-side apply, what only `old` wrote is removed.

    What both write alike stays as it is stored, since they may have written it from less than a cluster knows.
    """
    result = dict(stored) if isinstance(stored, dict) else {}
    for key in old.keys() | new.keys():
        if key in old and key in new and same(old[key], new[key]):
            continue
        was, now = old.get(key, {}), new.get(key, {})
        result[key] = _applied(result.get(key), was, now) if isinstance(was, dict) and isinstance(now, dict) else now
        if key not in new and not result[key]:
            del result[key]
    return result
