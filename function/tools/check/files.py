"""Checks every Composition at some paths. A file that cannot be read is noted, and the rest are still checked."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from function.schema.xrd import CRD_KIND
from function.tools.analysis.composition import check_composition, unread_steps
from function.tools.analysis.ignoring import without_ignored
from function.tools.analysis.rules import RULES
from function.tools.cluster.connecting import names_cluster
from function.tools.files.documents import Document, Reader, files_at
from function.tools.files.kinds import is_composition
from function.tools.files.templated import blaming_template
from function.tools.report.findings import Finding
from function.tools.report.problems import Problem, ToolError, UnusableError
from function.tools.schemas.catalog import Schemas, lacking_note
from function.tools.schemas.skimming import Piece, Skimmed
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

    @property
    def status(self) -> int:
        return 2 if self.problems else int(any(finding.rule.severity != "note" for finding in self.findings))

    def notes(self) -> Iterator[str]:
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
    track: Callable[[Sequence[str], str], Iterable[str]] = lambda files, _: files,
    kubeconfig: str | None = None,
) -> Outcome:
    """`track(files, description)` yields the files, and may show progress."""
    clusters = [path for path in schema_paths if names_cluster(path)]
    schema_paths = [path for path in schema_paths if path not in clusters]
    outcome, reader, schemas = Outcome(), Reader(), Schemas(paths=clusters, kubeconfig=kubeconfig)
    compositions: dict[str, list[Document]] = {}
    files = _files(paths, outcome)
    checked = set(files.values())
    only_schemas = [file for path, file in _files(schema_paths, outcome).items() if path not in files]
    for file in track([*files.values(), *only_schemas], "Reading"):
        with outcome.noting_problems():
            skimmed = Skimmed(reader, file)
            if file in checked and (found := _compositions(skimmed)):
                compositions[file] = found
            schemas.add(skimmed)
    for file in track(list(compositions), "Checking"):
        outcome.findings += _check(compositions.pop(file), schemas.near(file), outcome)
    outcome.problems = list(dict.fromkeys(outcome.problems + schemas.problems))
    outcome.lacking = schemas.lacking
    return outcome


def _files(paths: Sequence[str], outcome: Outcome) -> dict[Path, str]:
    """Each file once, however many paths lead to it."""
    files: dict[Path, str] = {}
    for path in paths:
        with outcome.noting_problems():
            for file in files_at(path, recursive=True):
                files.setdefault(Path(file).absolute(), file)
    return files


def _compositions(file: Skimmed) -> list[Document]:
    if not _more_than_a_crd(file):
        return []
    whole = file.whole
    try:
        return list(filter(is_composition, whole.documents(_more_than_a_crd)))
    except UnusableError as error:
        raise UnusableError(
            *(blaming_template(problem, whole.source, _RENDER_FIRST) for problem in error.problems)
        ) from None


def _more_than_a_crd(piece: Skimmed | Piece) -> bool:
    return CRD_KIND not in piece.kinds or piece.may_contain("Composition")


def _check(compositions: list[Document], schemas: Schemas, outcome: Outcome) -> list[Finding]:
    findings = []
    for source, documents in groupby(compositions, lambda document: document.source):
        found = []
        for document in documents:
            with outcome.noting_problems():
                found += check_composition(document, schemas)
                outcome.checked += 1
                outcome.unread.update(step.function for step in unread_steps(document))
        with outcome.noting_problems():
            findings += without_ignored(found, source, RULES)
    return sorted(dict.fromkeys(findings), key=lambda each: (each.location.line or 0, each.location.column or 0))
