"""A compiled mutation."""

from collections.abc import Callable
from dataclasses import dataclass

from function.compose.plan.expressions import Expression, Node, Reads
from function.step.notices import Place
from function.values.fieldpath import FieldPath


@dataclass(frozen=True, slots=True)
class Mutation:
    place: Place
    api_version: Callable[[str], object]
    kind: Callable[[str], object]
    name: Callable[[str], object]
    step_only: bool
    path: FieldPath
    value: Node
    reads: Reads
    """What `value` reads."""
    condition: Expression | None
    reason: str
    on_conflict: str
