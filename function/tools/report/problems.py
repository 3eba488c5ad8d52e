"""What a tool tells its user about their files, and the two ways in which a tool gives up."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Severity: TypeAlias = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Location:
    """A file, or a place in one. Lines and columns count from 1."""

    file: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Problem:
    location: Location | None
    message: str
    severity: Severity = "error"

    def __str__(self) -> str:
        return f"{self.location or 'patchwork'}: {self.severity}: {self.message}"


class ToolError(Exception):
    """The tool cannot go on. `problems` holds the reasons, after any warnings that came before them."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


class UnusableError(ToolError):
    """A file cannot be read, or the call is wrong."""


class FatalError(ToolError):
    """The pipeline ran, and Crossplane would apply nothing."""
