"""Runs test files. A mistake stops only the test, or the file, that has it."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from function.tools.files.documents import Document, Reader
from function.tools.pipeline.remote.containers import Containers
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.hiding import redactor_of
from function.tools.report.problems import FatalError, ToolError
from function.tools.testing.coverage import Coverage
from function.tools.testing.expectations import check_fatal, check_names, check_outcome
from function.tools.testing.observing import reconcile
from function.tools.testing.results import Failure, Result
from function.tools.testing.snapshots import Snapshots
from function.tools.testing.subject import Subject
from function.tools.testing.suite import Suite, find_files, read_suites
from function.tools.testing.unseen_names import UnseenNames


@dataclass(frozen=True)
class Job:
    file: str
    suite: Suite
    subject: Subject
    test: Document


class SuiteRunner:
    def __init__(
        self,
        *,
        update: bool = False,
        show_secrets: bool = False,
        containers: Containers | None = None,
        no_builtin: bool = False,
        templates_dir: str | None = None,
    ) -> None:
        self.results: list[Result] = []
        self.coverage = Coverage()
        self.snapshots = Snapshots(update=update)
        self._names: dict[str, UnseenNames] = {}
        self._show_secrets = show_secrets
        self._subject_of = partial(Subject, containers=containers, no_builtin=no_builtin, templates_dir=templates_dir)

    def run(self, paths: Sequence[str], progress: Callable[[Sequence[Job]], Iterable[Job]] = iter) -> list[Result]:
        """Raises UnusableError if there is no test file."""
        reader = Reader()
        files = find_files(paths)
        jobs: list[Job] = []
        for file in files:
            try:
                for suite in read_suites(file, reader):
                    subject = self._subject_of(suite)
                    jobs += [Job(file, suite, subject, test) for test in suite.tests]
            except ToolError as error:
                self.results.append(Result(file, "", mistakes=list(error.problems)))
        for job in progress(jobs):
            name = job.test.at("name").value
            result = Result(job.file, str(name or f"the test at line {job.test.location.line}"))
            start = time.perf_counter()
            try:
                self._run(job, result)
            except ToolError as error:
                result.mistakes += error.problems
            result.seconds = time.perf_counter() - start
            self.results.append(result)
        for names in self._names.values():
            for result, warning in names.warnings():
                result.warnings.append(warning)
        order = {file: index for index, file in enumerate(files)}
        self.results.sort(key=lambda result: order[result.file])
        return self.results

    def _run(self, job: Job, result: Result) -> None:
        case = job.suite.case(job.test)
        xr, compiled = job.subject.pair(case.xrs, job.test.at("xr"))
        last = reconcile(case, job.subject, compiled, xr)
        outcome = last.result
        # Only the last reconcile counts, since nothing is expected of the others.
        self.coverage.add(compiled, outcome)
        outcomes = [outcome] if isinstance(outcome, Outcome) else []
        given = [each.value for each in (*case.required, *last.state.others, *last.state.observed.values())]
        # Finding the values computed from secrets is slow, and a test that passes shows no value.
        redactor = cache(partial(redactor_of, outcomes, show=self._show_secrets, given=given))
        failures = [Failure(each.location, f"{each.message} [{each.rule.name}]") for each in last.flaws]
        if isinstance(outcome, FatalError):
            # To refuse an XR is one way to mend what it showed.
            is_mended = last.is_refusal and list(case.expect.mapping()) == ["noFindings"]
            failures = failures or ([] if is_mended else list(check_fatal(case, last, outcome)))
        else:
            check_names(case, last, compiled)
            # Several test files may be about one Composition.
            names = self._names.setdefault(repr(compiled.composition.document.value), UnseenNames(compiled))
            names.add(case, outcome, result)
            failures += list(check_outcome(case, last, outcome, redactor))
        try:
            if outcomes and (snapshot := case.expect.at("snapshot")).value:
                failures += self.snapshots.check(
                    snapshot, job.suite.path(snapshot), outcomes[0], may_write=not failures
                )
        finally:
            result.failures = [replace(each, message=redactor().text(each.message)) for each in failures]
        if failures and outcomes:
            result.warnings = redactor().problems(outcomes[0].warnings)
