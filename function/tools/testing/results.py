"""The results of running tests. Secrets are already hidden in all of it."""

from dataclasses import dataclass, field

from function.tools.report.field_changes import FieldChange
from function.tools.report.problems import Location, Problem


@dataclass(frozen=True)
class Failure:
    location: Location | None
    message: str
    differences: tuple[FieldChange, ...] = ()
    """`old` is what was expected, and `new` what was rendered."""


@dataclass
class Result:
    file: str
    name: str
    """Empty for a file that has a mistake outside its tests."""
    failures: list[Failure] = field(default_factory=list)
    mistakes: list[Problem] = field(default_factory=list)
    """Why it could not run."""
    warnings: list[Problem] = field(default_factory=list)
    """The pipeline's, which may explain a failure, and those about names that may be mistyped."""
    seconds: float = 0

    @property
    def passed(self) -> bool:
        return not (self.failures or self.mistakes)


def exit_status(results: list[Result]) -> int:
    return 2 if any(each.mistakes for each in results) else int(any(each.failures for each in results))
