"""The required resources that a Plan reads from the cluster."""

from dataclasses import dataclass

from function.compose.plan.expressions import Expression, ListOf, Reads, Text
from function.compose.plan.resources import ReadinessCheck
from function.step.notices import Place


@dataclass(frozen=True, slots=True)
class Requirement:
    place: Place
    texts: ListOf
    """The apiVersion, kind, name and namespace; then each label's key and value."""
    selects_many: bool
    has_namespace: bool
    literal_namespace: bool
    condition: Expression | None
    min_match: int
    readiness_checks: tuple[ReadinessCheck, ...]
    reads: Reads
    """What its selector and its condition read."""

    @property
    def expressions(self) -> list[Expression]:
        """Those of its condition, its selector and its readiness checks."""
        texts = (part for text in self.texts.items if isinstance(text, Text) for part in text.parts)
        parts = (self.condition, *texts, *(check.passes for check in self.readiness_checks))
        return [each for each in parts if isinstance(each, Expression)]
