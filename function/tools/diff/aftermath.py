"""Follows NEW through later reconciles, in which its conditions and loops read what it wrote in the first."""

from collections.abc import Iterator
from dataclasses import replace

from function.tools.diff.side import MOST_ROUNDS, Live, Side, own_status
from function.tools.files.documents import Document
from function.tools.pipeline.runner import Outcome
from function.tools.report.field_changes import same
from function.values import Json


def later_outcomes(new: Side, xr: Document, live: Live, before: Outcome | None, after: Outcome) -> Iterator[Outcome]:
    """Until nothing changes. Raises ToolError where NEW then fails."""
    for _ in range(MOST_ROUNDS):
        written = before.resources if before else {}
        following = _applied(xr.value, own_status(before) if before else {}, own_status(after))
        resources = {
            name: _applied(live[name].value, written.get(name, {}), each) if name in live else each
            for name, each in after.resources.items()
        }
        if same(following, xr.value) and same(resources, {name: each.value for name, each in live.items()}):
            return
        xr = replace(xr, value=following)
        live = {name: replace(live.get(name, xr), value=each) for name, each in resources.items()}
        before, after = after, new.run(xr, live)
        yield after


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
