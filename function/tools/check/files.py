"""Checks every Composition at some paths. A file that cannot be read is noted, and the rest are still checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby

from function.tools.analysis.access import role_note
from function.tools.analysis.composition import check_composition
from function.tools.analysis.ignoring import without_ignored
from function.tools.analysis.repository import Repository, is_repository_manifest
from function.tools.analysis.rules import RULES
from function.tools.files.documents import Document
from function.tools.files.finding import raw_text
from function.tools.files.kinds import is_composition
from function.tools.report.findings import Finding
from function.tools.report.problems import Problem, ToolError
from function.tools.report.simulation_rules import SIMULATION_RULES
from function.tools.schemas.catalog import Schemas, lacking_note
from function.tools.schemas.gathering import Track, gather
from function.values.hints import counted, quote

_RENDER_FIRST = "Check the result: helm template CHART | patchwork check -"


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """What could not be read."""
    lacking: set[tuple[str, str]] = field(default_factory=set)
    checked: int = 0
    unread: Counter[str] = field(default_factory=Counter)
    """How many steps were passed over, by the name of their function."""
    repository: Repository = field(default_factory=Repository)
    left_out: list[str] = field(default_factory=list)
    """Notes on the files that were not read."""

    @property
    def status(self) -> int:
        return 2 if self.problems else int(any(finding.rule.severity != "note" for finding in self.findings))

    def notes(self) -> Iterator[str]:
        yield from self.left_out
        if self.repository.ungranted:
            yield role_note(self.repository.ungranted)
        if self.lacking:
            yield lacking_note(self.lacking)
        if self.unread:
            whose = ", ".join(f"{count} of {quote(name)}" for name, count in sorted(self.unread.items()))
            yield f"did not read {counted(self.unread.total(), 'step')}: {whose}."
        counts = Counter(finding.rule.severity for finding in self.findings)
        found = ", ".join(counted(counts[each], each) for each in ("error", "warning", "note") if counts[each])
        if self.checked:
            yield f"checked {counted(self.checked, 'Composition')}: {found or 'nothing found'}."
        elif not self.problems:
            yield "found no Composition to check."

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            self.problems += error.problems


def check_files(
    paths: Sequence[str],
    schema_paths: Sequence[str] = (),
    track: Track = lambda files, _: files,
    kubeconfig: str | None = None,
    exclude: Sequence[str] = (),
) -> Outcome:
    found = gather(paths, _is_wanted, _RENDER_FIRST, schema_paths, track=track, kubeconfig=kubeconfig, exclude=exclude)
    manifests = [each for documents in found.documents.values() for each in documents if not is_composition(each)]
    unread = [*found.search.passed_over, *(each.location.file for each in found.problems if each.location)]
    complete = not any(b"pkg.crossplane.io" in (raw_text(file) or b"") for file in unread)
    outcome = Outcome(problems=found.problems, repository=Repository.of(manifests, complete=complete))
    outcome.left_out += found.search.notes()
    compositions, schemas = found.documents, found.schemas
    for file in track(list(compositions), "Checking"):
        outcome.findings += _check(compositions.pop(file), schemas.near(file), outcome)
    outcome.problems = list(dict.fromkeys(outcome.problems + schemas.problems))
    outcome.lacking = schemas.lacking
    return outcome


def _is_wanted(document: Document) -> bool:
    return is_composition(document) or is_repository_manifest(document)


def _check(compositions: list[Document], schemas: Schemas, outcome: Outcome) -> list[Finding]:
    findings = []
    for source, documents in groupby(filter(is_composition, compositions), lambda document: document.source):
        found = []
        for document in documents:
            with outcome.noting_problems():
                found += check_composition(document, schemas, outcome.repository, unread=outcome.unread)
                outcome.checked += 1
        with outcome.noting_problems():
            findings += without_ignored(found, source, RULES | SIMULATION_RULES)
    return sorted(dict.fromkeys(findings), key=lambda each: (each.location.line or 0, each.location.column or 0))
