"""One round of `crd sync`: the source is read once, and then the targets run side by side."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event

from function.tools.cluster.client import Cluster
from function.tools.crd.sync.report import Report, Row
from function.tools.crd.sync.source import Original, Selection, read_crds
from function.tools.crd.sync.target import Target
from function.tools.report.problems import Problem, UnusableError
from function.values.hints import quote

_MOST_AT_ONCE = 32


@dataclass(frozen=True)
class Round:
    """`since` is the source's resource version when it was read. `dead_end` says why nothing could be done."""

    originals: dict[str, Original]
    since: str
    report: Report
    dead_end: tuple[Problem, ...] = ()


class Sync:
    """Every context is looked up at once, so that a misspelt one stops the run before any write."""

    def __init__(
        self,
        source: str,
        targets: Iterable[str],
        selection: Selection,
        *,
        kubeconfig: str | None = None,
        dry_run: bool = False,
        force: bool = False,
    ) -> None:
        contexts = dict.fromkeys(targets)
        if source in contexts:
            raise UnusableError(Problem(None, f"{quote(source)} is the source, so it cannot be a target too."))
        self.selection = selection
        self.source = Cluster(source, kubeconfig)
        self._targets = [Target(Cluster(context, kubeconfig), dry_run, force) for context in contexts]

    def once(self) -> Report:
        done = self.round()
        if done.dead_end:
            raise UnusableError(*done.dead_end)
        return done.report

    def round(self) -> Round:
        """Raises only when the source cannot be read."""
        found, since = read_crds(self.source, self.selection)
        if not found:
            return Round({}, since, Report(), (self._lacks(str(self.selection)),))
        originals = {name: Original.of(found[name]) for name in sorted(found)}
        missing = sorted(self.selection.names - found.keys())
        outcomes = self._side_by_side(list(originals.values()))
        rows: list[Row] = []
        for target, outcome in zip(self._targets, outcomes, strict=True):
            rows += outcome if isinstance(outcome, list) else [target.unusable(name, outcome) for name in originals]
            for name in missing:
                problem = self._lacks(f"named {quote(name)}")
                rows.append(Row(target.cluster.context, name, "failed", "the source lacks it", (problem,)))
        warnings = tuple(warning for original in originals.values() for warning in original.warnings())
        errors = [outcome for outcome in outcomes if isinstance(outcome, UnusableError)]
        dead_end = [problem for error in errors for problem in error.problems] if errors == outcomes else []
        return Round(originals, since, Report(tuple(rows), warnings), tuple(dead_end))

    def _side_by_side(self, originals: list[Original]) -> list[list[Row] | UnusableError]:
        stop = Event()

        def run(target: Target) -> list[Row] | UnusableError:
            try:
                return target.sync(originals, stop)
            except UnusableError as error:
                return error

        with ThreadPoolExecutor(_MOST_AT_ONCE) as pool:
            try:
                return list(pool.map(run, self._targets))
            finally:
                # After Ctrl-C, the threads would go on writing.
                stop.set()

    def _lacks(self, description: str) -> Problem:
        return Problem(None, f"the source {quote(self.source.context)} has no CRD {description}.")
