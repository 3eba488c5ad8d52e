"""`crd sync --watch`: a round whenever the source changes, and at intervals for drift and for targets that failed.

A watch only says when to look again. Every round reads the source afresh, so a missed or stale event does no harm.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from http import HTTPStatus

from function.tools.cluster.client import CRDS, ClusterError
from function.tools.crd.sync.report import Report
from function.tools.crd.sync.rounds import Round, Sync
from function.tools.crd.sync.source import Original
from function.tools.report.problems import Problem, UnusableError

RESYNC_SECONDS = 60
# Also gathers a burst of changes, such as a provider's installation, into few rounds.
_SHORTEST_PAUSE = 0.5
_LONGEST_PAUSE = 8.0


def follow(sync: Sync) -> Iterator[Report]:
    """What each round has to say that is new. Only the first round can raise: later trouble is waited out."""
    done = sync.round()
    # A group or a label may get its first CRD later.
    if done.dead_end and (done.originals or sync.selection.names):
        raise UnusableError(*done.dead_end)
    shown = _report(done)
    yield shown
    trouble: tuple[Problem, ...] = ()
    pause, can_watch = _SHORTEST_PAUSE, True
    while True:
        try:
            if can_watch:
                _await_change(sync, done)
                trouble, pause = (), _SHORTEST_PAUSE
            time.sleep(pause)
            done, can_watch = sync.round(), True
        except UnusableError as error:
            if error.problems != trouble:
                yield Report(warnings=tuple(_warning(f"{each.message} Trying again.") for each in error.problems))
            trouble, pause, can_watch = error.problems, min(pause * 2, _LONGEST_PAUSE), False
        else:
            report = _report(done)
            yield report.news_since(shown)
            shown = report


def _await_change(sync: Sync, last: Round) -> None:
    """Returns at the first change that matters, or when the watch ends."""
    try:
        for event in sync.source.watch(CRDS, last.since, RESYNC_SECONDS, **sync.selection.query):
            name = event["object"]["metadata"].get("name", "")
            if sync.selection.takes(name) and (
                event["type"] == "DELETED" or Original.of(event["object"]) != last.originals.get(name)
            ):
                return
    except ClusterError as error:
        if error.status != HTTPStatus.GONE:
            raise


def _report(done: Round) -> Report:
    if done.originals:
        return done.report
    return replace(done.report, warnings=tuple(_warning(f"{each.message} Waiting for one.") for each in done.dead_end))


def _warning(message: str) -> Problem:
    return Problem(None, message, "warning")
