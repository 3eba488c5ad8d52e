"""Compiled mutations and defaults, which apply to every resource that they match."""

from collections.abc import Callable
from dataclasses import dataclass

from function.compose.plan.expressions import Expression, Node, Reads
from function.step.notices import Place
from function.values.fieldpath import FieldPath


@dataclass(frozen=True, slots=True)
class Matching:
    place: Place
    api_version: Callable[[str], object]
    kind: Callable[[str], object]
    name: Callable[[str], object]

    def matches(self, api_version: str, kind: str, name: str) -> bool:
        return bool(self.name(name) and self.kind(kind) and self.api_version(api_version))


@dataclass(frozen=True, slots=True)
class Default(Matching):
    body: Node


@dataclass(frozen=True, slots=True)
class Mutation(Matching):
    step_only: bool
    path: FieldPath
    value: Node
    reads: Reads
    """What `value` reads."""
    condition: Expression | None
    pauses: bool
    """Whether it reads the XR's pause annotation, and so is how the author pauses what it matches."""
    reason: str
    on_conflict: str
