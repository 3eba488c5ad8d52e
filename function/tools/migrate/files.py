"""Migrates the files that a command names. One that cannot be migrated is reported, and the rest go on."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from function.tools.analysis.composition import check_composition
from function.tools.analysis.ignoring import without_ignored
from function.tools.analysis.rules import IGNORED_FIELD, RULES, WRITE_OUTSIDE_STATUS
from function.tools.files.documents import STDIN, Reader, Source
from function.tools.files.finding import Search
from function.tools.files.templated import with_helm_advice
from function.tools.migrate.kustomize import stale_patches
from function.tools.migrate.rewrite import Rewrite, rewrite
from function.tools.migrate.saving import save
from function.tools.migrate.switching import Scope
from function.tools.migrate.upgrading import upgrade_notes
from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.schemas.catalog import Schemas
from function.values.hints import counted

_SEVERITIES: dict[str, Literal["error", "warning"]] = {"error": "error", "warning": "warning"}
_TEMPLATE_ADVICE = "Migrate what `helm template` prints, and copy the changes."


@dataclass
class Report:
    results: dict[str, Rewrite] = field(default_factory=dict)
    """By file name."""
    problems: list[Problem] = field(default_factory=list)
    files: int = 0
    failures: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        return 2 if self.failures else int(any(problem.severity == "error" for problem in self.problems))

    @property
    def text(self) -> str:
        """The one file that was named or, of several, those that hold a Composition."""
        if self.files == 1:
            return "".join(result.text for result in self.results.values())
        texts = (result.text for result in self.results.values() if result.has_composition)
        return "".join(map(_as_part_of_stream, texts))

    @property
    def summary(self) -> str:
        changed = sum(len(result.changed) for result in self.results.values())
        summary = f"migrated {counted(changed, 'Composition')}." if changed else "nothing was migrated."
        if self.failures:
            summary += f" Left out {counted(self.failures, 'file')}."
        if any(result.changed and result.notes for result in self.results.values()):
            summary += " Line numbers are those from before the migration."
        return summary

    def fail(self, error: UnusableError) -> None:
        self.problems += error.problems
        self.failures += 1


def migrate(
    paths: Sequence[str],
    *,
    in_place: bool,
    all_functions: bool,
    track: Callable[[Sequence[str], str], Iterable[str]],
    exclude: Sequence[str] = (),
) -> Report:
    """`track(files, description)` yields the files, and may show progress."""
    search, reader = Search(paths, exclude), Reader()
    report, files = Report(files=len(search.files) + len(search.problems)), list(search.files.values())
    # A pipe can be read only once.
    on_disk = [file for file in files if file != STDIN and Path(file).is_file()]
    schemas, scope = Schemas(paths=on_disk), _all_functions(reader, on_disk) if all_functions else Scope()
    stale: list[Problem] = []
    for file in track(files, "Migrating"):
        try:
            source = reader.source(file)
            stale += stale_patches(source)
            result = _rewrite(source, scope)
            if in_place and result.changed:
                save(source, result.text)
        except UnusableError as error:
            if not search.passes_over(file, error):
                report.fail(error)
            continue
        report.results[file] = result
        report.problems += [*result.notes, *_checked(source, result, schemas.near(file))]
    # A pipeline that only changes its function keeps every path.
    if any(result.moved for result in report.results.values()):
        report.problems += stale
    for problem in search.problems:
        report.fail(UnusableError(problem))
    report.notes += search.notes()
    report.notes += upgrade_notes([each for result in report.results.values() for each in result.changed])
    return report


def _all_functions(reader: Reader, files: list[str]) -> Scope:
    scope = Scope(all_functions=True)
    for file in files:
        # It is reported when its turn comes.
        with suppress(UnusableError):
            if "pkg.crossplane.io" in (source := reader.source(file)).text:
                scope = scope.knowing(source.documents())
    return scope


def _rewrite(source: Source, scope: Scope) -> Rewrite:
    try:
        source.documents()
    except UnusableError as error:
        raise UnusableError(*(with_helm_advice(each, _TEMPLATE_ADVICE) for each in error.problems)) from None
    result = rewrite(source, scope)
    # A template may happen to be valid YAML, but its `nindent` would no longer fit.
    if result.changed and "{{" in source.text and _is_in_chart(source.name):
        message = f"Patchwork cannot migrate a Helm template. {_TEMPLATE_ADVICE}"
        raise UnusableError(Problem(Location(source.name), message))
    return result


def _is_in_chart(file: str) -> bool:
    folders = Path(file).absolute().parents
    return any(folder.name == "templates" and (folder.parent / "Chart.yaml").exists() for folder in folders)


def _checked(source: Source, result: Rewrite, schemas: Schemas) -> list[Problem]:
    """The errors and warnings of `check` that the notes do not already give."""
    if not result.changed:
        return []
    noted = {note.location for note in result.notes}
    findings = [finding for each in result.changed for finding in check_composition(each, schemas, migrated=True)]
    try:
        findings = without_ignored(findings, source, RULES)
    except UnusableError as error:
        return list(error.problems)
    return [
        Problem(each.location, f"{each.message} [{each.rule.name}]", severity)
        for each in findings
        if (severity := _SEVERITIES.get(each.rule.severity))
        and not (each.rule in (WRITE_OUTSIDE_STATUS, IGNORED_FIELD) and each.location in noted)
    ]


def _as_part_of_stream(text: str) -> str:
    return ("" if text.startswith("---") else "---\n") + text + ("" if text.endswith("\n") else "\n")
