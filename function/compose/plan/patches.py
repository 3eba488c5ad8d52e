"""Compiled patches."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from function.compose.plan.expressions import Expression
from function.compose.plan.reads import ENVIRONMENT, RESOURCES, Source, sources_of
from function.input.transforms import Transform
from function.step.notices import Place
from function.step.trace import Side
from function.values import Json
from function.values.fieldpath import FieldPath
from function.values.merge import Merge

Operation: TypeAlias = Callable[[Json], Json]


class WhenAbsent(enum.Enum):
    """What a patch does when its source is absent."""

    SKIP = enum.auto()
    REQUIRE = enum.auto()
    """Warn, and hold back the resource if it is new."""
    WAIT = enum.auto()
    """Hold back the resource if it is new. Otherwise warn, and keep the field's live value."""
    FAIL = enum.auto()


@dataclass(frozen=True, slots=True)
class Step:
    """One thing done to a patch's value: combining, a transform, or failing on a deferred mistake."""

    place: Place
    apply: Operation | Expression
    transform: Transform | None = None


@dataclass(frozen=True, slots=True)
class Patch:
    place: Place
    source: Side
    target: Side
    conditions: tuple[Expression, ...]
    from_paths: tuple[FieldPath, ...]
    expression: Expression | None
    """The source of a FromExpression patch, which has no paths."""
    combines: bool
    """Whether the first step takes the list of all the sources' values, rather than the one source's."""
    steps: tuple[Step, ...]
    to_path: FieldPath
    merge: Merge | None
    when_absent: WhenAbsent
    expands: bool
    """Whether `to_path` has wildcards."""
    may_match_nothing: bool
    """Whether a wildcard over an empty or absent list is fine."""
    writes_type: bool
    """Whether it may change the target's `apiVersion` or `kind`."""

    @property
    def expressions(self) -> list[Expression]:
        steps = (step.apply for step in self.steps)
        return [each for each in (*self.conditions, self.expression, *steps) if isinstance(each, Expression)]

    def sources(self, template: str) -> set[Source]:
        """What its paths and expressions read, by name, when it is a patch of that template."""
        sources = {source for each in self.expressions for source in each.sources}
        if self.source is Side.RESOURCE:
            return sources | {Source(RESOURCES, template)}
        variable = ENVIRONMENT if self.source is Side.ENVIRONMENT else "xr"
        return sources | {source for path in self.from_paths for source in sources_of(variable, path.segments)}


@dataclass(frozen=True, slots=True)
class PatchSet:
    """For the tools. Each template that uses it already has its patches."""

    place: Place
    name: str
    patches: tuple[Patch, ...]
    used: bool


class DeferredError(Exception):
    """A run reached a deferred mistake: one that function-patch-and-transform reports only if a run reaches it."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place
