"""What `render` says of the faults in its output."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from function.tools.pipeline.objects.placeholders import has_placeholder
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.faults import faults_of
from function.tools.report.problems import Problem, Severity
from function.tools.schemas.catalog import Schemas, lacking_note
from function.values.hints import quote


@dataclass
class ValidationResult:
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    status: int = 0


@dataclass(frozen=True)
class Validation:
    """`--schemas` and `--kubeconfig`. Without paths, only the built-in schemas judge, and only in notes."""

    paths: Sequence[str] = ()
    kubeconfig: str | None = None

    def schemas(self) -> Schemas:
        """Read afresh."""
        return Schemas(paths=self.paths, kubeconfig=self.kubeconfig)

    def of(self, outcomes: list[Outcome], schemas: Schemas) -> ValidationResult:
        """The outcomes must be traced."""
        validated = ValidationResult()
        for each in (fault for outcome in outcomes for fault in faults_of(outcome, schemas, has_placeholder)):
            subject = "the XR's status" if each.resource is None else f"resource {quote(each.resource)}"
            is_error = bool(self.paths) and each.fault.is_certain and each.resource is not None
            message = f"{subject}: {each.fault.message}"
            is_unasked = not self.paths and each.resource is not None
            severity: Severity = "error" if is_error else "note" if is_unasked else "warning"
            validated.problems.append(Problem(each.location, message, severity))
            validated.status |= is_error
        if schemas.problems:
            return ValidationResult(validated.problems + schemas.problems, status=2)
        if self.paths and schemas.lacking:
            validated.notes.append(lacking_note(schemas.lacking))
        return validated
