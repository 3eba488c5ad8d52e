"""What the rules share while they check one step: its Plan, the schemas in reach, and the findings so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from function.compose.plan.expressions import Expression
from function.compose.plan.plan import Plan
from function.step.notices import Place
from function.tools.analysis.inference.model import Inferred
from function.tools.analysis.rules import UNKNOWN_PATH
from function.tools.files.documents import Document
from function.tools.report.findings import Finding, Rule
from function.tools.schemas.shapes import NoSuchPath, Shape, follow
from function.values.fieldpath import Segment, format_path
from function.values.hints import printable


@dataclass(frozen=True)
class Kind:
    """The type of an object. Its shape is empty if there is no schema for it."""

    api_version: str = ""
    name: str = ""
    shape: Shape = field(default_factory=dict)


@dataclass(frozen=True)
class InputCheck:
    """For a step of any kind."""

    document: Document
    """The step's input."""
    xr: Kind
    findings: list[Finding]

    def report(self, rule: Rule, place: Place, message: str) -> None:
        self.findings.append(Finding(rule, self.document.at(*place).location, message))

    def follow(
        self, kind: Kind, path: Sequence[Segment], place: Place, *, wildcards: bool = False, rule: Rule = UNKNOWN_PATH
    ) -> Shape:
        """The shape at the path. If the kind lacks it, that is reported and the shape is empty."""
        found = follow(kind.shape, path, wildcards=wildcards)
        if isinstance(found, NoSuchPath):
            self.report(rule, place, f"{printable(kind.name)} has no {format_path(path)}: {found.reason}")
            return {}
        return found


@dataclass(frozen=True)
class StepCheck(InputCheck):
    """For a `Resources` step."""

    plan: Plan
    kinds: dict[str, Kind]
    """Those of this step's templates and of earlier steps', by name."""
    required: dict[str, Kind]
    legacy: bool = False
    """Whether the step was made of a legacy Composition."""
    guarded: bool = False
    """Whether a condition may keep some of an enum's values from what is being checked."""
    inferred: dict[Expression, Inferred] = field(default_factory=dict)
    """What is known of each expression that compiled. `infer_step` fills it."""

    def under(self, *conditions: object) -> "StepCheck":
        return replace(self, guarded=True) if any(conditions) else self

    def has_mistake(self, place: Place) -> bool:
        return any(mistake.place[: len(place)] == place for mistake in self.plan.mistakes)

    def kind_of(self, template: str) -> Kind:
        return self.kinds.get(template) or Kind()
