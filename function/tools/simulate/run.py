"""Tries every Composition on its XRs, and keeps for each flaw the smallest XR that shows it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

from function.tools.analysis.ignoring import without_ignored
from function.tools.analysis.rules import RULES
from function.tools.pipeline.composition import load_composition
from function.tools.pipeline.workers import run_all
from function.tools.report.findings import Finding
from function.tools.report.problems import Problem, ToolError
from function.tools.report.simulation_rules import SIMULATION_RULES
from function.tools.samples.xrs import Object
from function.tools.schemas.catalog import lacking_note
from function.tools.schemas.gathering import gather
from function.tools.settling.judging.all_flaws import flaws_of
from function.tools.settling.judging.doubts import INVENTED
from function.tools.settling.judging.flaws import Flaw
from function.tools.settling.judging.unrest import is_refusal
from function.tools.settling.mishaps import Mishap
from function.tools.simulate.subjects import Candidate, Options, Repository, Subject
from function.values.hints import counted, printable, quote, suggest

T = TypeVar("T")
Track = Callable[[Sequence[Any], str], Iterable[Any]]

_RENDER_FIRST = "Simulate the result: helm template CHART | patchwork simulate -"
_NO_XRD = "The XRD may have defaults that prevent this. Put it among the paths."
_MOST_SHRINKING_RUNS, _LONGEST_XR_SHOWN = 150, 400


@dataclass(frozen=True)
class Shown:
    """A flaw, with an XR that shows it."""

    subject: Subject
    flaw: Flaw
    candidate: Candidate

    @property
    def finding(self) -> Finding:
        xr = self.candidate.xr
        metadata = {key: each for key, each in xr["metadata"].items() if key in ("labels", "annotations") and each}
        parts = ({"metadata": metadata} if metadata else {}) | {"spec": xr.get("spec", {})}
        text = printable(json.dumps(parts, ensure_ascii=False)[1:-1])
        if len(text) > _LONGEST_XR_SHOWN:
            text = f"{text[:_LONGEST_XR_SHOWN]}... (--save writes it all)"
        return self.flaw.finding(f"XR: {{{text}}}")


@dataclass
class Report:
    shown: list[Shown] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """What could not be read, and as notes what was not tried."""
    lacking: set[tuple[str, str]] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)
    """Notes on the files that were not read."""
    compositions: int = 0
    xrs: int = 0
    refused: int = 0

    @property
    def findings(self) -> list[Finding]:
        return [each.finding for each in self.shown]

    @property
    def status(self) -> int:
        if any(each.severity == "error" for each in self.problems):
            return 2
        return int(any(not each.flaw.doubt for each in self.shown))

    def notes(self) -> Iterator[str]:
        yield from self.left_out
        if self.lacking:
            yield lacking_note(self.lacking)
        counts = Counter(each.rule.severity for each in self.findings)
        found = ", ".join(counted(counts[each], each) for each in ("error", "warning", "note") if counts[each])
        refused = f", {self.refused} of them refused on purpose" * bool(self.refused)
        if self.compositions:
            tried = f"{counted(self.compositions, 'Composition')} with {counted(self.xrs, 'XR')}{refused}"
            yield f"simulated {tried}: {found or 'nothing found'}."
        elif not self.problems:
            yield "found no Composition to simulate."


@dataclass(frozen=True)
class _Tried:
    flaws: list[Flaw]
    is_refused: bool = False
    lacking: frozenset[tuple[str, str]] = frozenset()
    problems: tuple[Problem, ...] = ()


def simulate(options: Options, track: Track = lambda items, _: items) -> Report:
    """Raises UnusableError if --functions or -e cannot be read."""
    found = gather(
        options.paths,
        lambda each: bool(each.kind),
        _RENDER_FIRST,
        options.schemas,
        track=track,
        kubeconfig=options.kubeconfig,
        exclude=options.exclude,
    )
    report = Report(problems=found.problems, left_out=list(found.search.notes()))
    trials = list(_trials(Repository(found, options), options, report, track))

    def each_of(jobs: list[Callable[[], T]], description: str) -> list[T]:
        # A gRPC channel does not survive a fork.
        results = run_all(jobs, may_fork=not options.functions, batch=1)
        return [result for _, result in zip(track(jobs, description), results, strict=True)]

    shown: list[Shown] = []
    for trial, tried in zip(trials, each_of([partial(_try, *each) for each in trials], "Trying XRs"), strict=True):
        shown += [Shown(trial[0], flaw, trial[1]) for flaw in tried.flaws]
        report.xrs += 1
        report.refused += tried.is_refused
        report.lacking |= tried.lacking
        report.problems += tried.problems
    smallest = _not_ignored(_smallest(shown))
    shrunk = each_of([partial(_shrunk, each) for each in smallest], "Shrinking XRs")
    report.shown = [Shown(each.subject, *result) for each, result in zip(smallest, shrunk, strict=True)]
    report.problems = list(dict.fromkeys(report.problems + found.schemas.problems))
    return report


def _trials(
    repository: Repository, options: Options, report: Report, track: Track
) -> Iterator[tuple[Subject, Candidate]]:
    steps: set[str] = set()
    for document in track(repository.compositions, "Making XRs"):
        try:
            composition = load_composition(document)
            steps.update(step.name for step in composition.steps)
            subject = repository.subject(composition)
            candidates = subject.candidates(options.tries, options.seed)
        except ToolError as error:
            report.problems += error.problems
            continue
        report.problems += subject.notes
        report.compositions += bool(candidates)
        if subject.xrd is None or not (candidates or options.tries):
            which = "only its examples are tried" if candidates else "it is not tried"
            lacking = "example" if subject.xrd else "XRD"
            message = f"the paths have no {lacking} for {quote(composition.kind)}, so {which}."
            report.problems.append(Problem(document.at("spec", "compositeTypeRef").location, message, "note"))
        yield from ((subject, each) for each in candidates)
    report.problems += [
        Problem(None, f"--skip-step: no step is called {quote(name)}.{suggest(name, sorted(steps))}", "note")
        for name in options.skip
        if name not in steps
    ]


def _try(subject: Subject, candidate: Candidate, mishaps: Iterable[Mishap] | None = None) -> _Tried:
    schemas = subject.settler.schemas
    try:
        settlement = subject.settler.settle(subject.document(candidate))
        flaws = flaws_of(settlement, mishaps)
    except ToolError as error:
        return _Tried([], problems=error.problems)
    if subject.xrd is None:
        flaws = [each if each.doubt or each.mishap else replace(each, doubt=_NO_XRD) for each in flaws]
    return _Tried(flaws, is_refusal(settlement.last.result), frozenset(schemas.lacking), tuple(schemas.problems))


def _smallest(shown: list[Shown]) -> list[Shown]:
    """One for each flaw, in order of file and line."""
    best: dict[object, Shown] = {}
    told: set[object] = set()
    for each in sorted(shown, key=lambda each: (bool(each.flaw.doubt), len(json.dumps(each.candidate.xr)))):
        # Notes that ask for the same thing are one.
        doubted = id(each.subject), each.flaw.rule, each.flaw.doubt
        if not each.flaw.doubt or each.flaw.doubt == INVENTED or doubted not in told:
            best.setdefault(each.flaw.key, each)
        told.add(doubted)
    places = [
        ((it := each.flaw.location).file, it.line or 0, it.column or 0, each.flaw.message) for each in best.values()
    ]
    return [each for _, each in sorted(zip(places, best.values(), strict=True), key=lambda pair: pair[0])]


def _not_ignored(shown: list[Shown]) -> list[Shown]:
    heard: list[Shown] = []
    for source, group in groupby(shown, lambda each: each.subject.composition.document.source):
        by_finding = {each.finding: each for each in group}
        # A comment that names no rule is for `check` to report.
        heard += filter(None, map(by_finding.get, without_ignored(by_finding, source, RULES | SIMULATION_RULES)))
    return heard


def _shrunk(shown: Shown) -> tuple[Flaw, Candidate]:
    subject, flaw, candidate = shown.subject, shown.flaw, shown.candidate

    def shown_by(xr: Object) -> Flaw | None:
        flaws = _try(subject, replace(candidate, xr=xr), filter(None, [flaw.mishap])).flaws
        return next((each for each in flaws if each.key == flaw.key and not each.doubt), None)

    if flaw.doubt or subject.maker is None:
        return flaw, candidate
    xr = subject.maker.shrink(candidate.xr, lambda each: shown_by(each) is not None, _MOST_SHRINKING_RUNS)
    return (flaw, candidate) if xr == candidate.xr else (shown_by(xr) or flaw, replace(candidate, xr=xr))
