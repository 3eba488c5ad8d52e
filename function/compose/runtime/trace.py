"""What a traced run records besides its writes: each patch, expression and readiness check."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Final

from function.compose.plan.expressions import Expression
from function.compose.plan.patches import Operation, Patch
from function.step.notices import Place
from function.step.trace import Cause, Side, Trace, Write
from function.values import Json
from function.values.document import Document, Readable
from function.values.fieldpath import FieldPath

IN_SCOPE: Final = "$trace"
"""Where expressions find the trace among their variables. No expression can name it."""
NOT_OBSERVED: Final = "the resource does not exist yet"


@dataclass(frozen=True, slots=True)
class PatchRun:
    patch: Patch
    resource: str
    sources: tuple[Json, ...] = ()
    """The value at each of `patch.from_paths`, or ABSENT."""
    steps: dict[Place, tuple[Json, Json]] = field(default_factory=dict)
    """What went into each step that was reached, and what came out. A `cel` step's result is an Evaluation."""
    skipped: object = None
    """Why it wrote nothing: an Absence, or NOT_OBSERVED. None if it wrote."""


@dataclass(frozen=True, slots=True)
class PatchWrite(Write):
    patch: PatchRun = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Evaluation:
    expression: Expression
    resource: str
    """The template's name, for its conditions and what names its resources."""
    result: Json
    """JSON, ABSENT, or the PendingError."""


@dataclass(frozen=True, slots=True)
class CheckRun:
    place: Place
    resource: str
    passed: bool


class ResourcesTrace(Trace):
    def __init__(self, side_of: Callable[[Document], Side]) -> None:
        super().__init__()
        self._side_of = side_of
        self.patches: list[PatchRun] = []
        self.evaluations: list[Evaluation] = []
        self.checks: list[CheckRun] = []

    def wrote(
        self, document: Document, resource: str, cause: Cause, place: Place, path: FieldPath | None = None
    ) -> None:
        self.writes.append(Write(self._side_of(document), resource, cause, place, document.whole(), path))

    def watching(self, apply_patch: Callable[..., Json]) -> Callable[..., Json]:
        """`apply_patch`, noting what it does."""

        def apply(run: object, patch: Patch, source: Readable, target: Document, owner: str, scope: Json) -> Json:
            seen: dict[Place, tuple[Json, Json]] = {}
            steps = [
                replace(step, apply=_noting(step.apply, step.place, seen)) if callable(step.apply) else step
                for step in patch.steps
            ]
            sources = tuple(map(source.peek, patch.from_paths))
            skipped = apply_patch(run, replace(patch, steps=tuple(steps)), source, target, owner, scope)
            self.patches.append(PatchRun(patch, owner, sources, seen, skipped))
            # The connection Secret's patches write to its name alone, which is no resource.
            if skipped is None and (owner or patch.target is not Side.RESOURCE):
                side, after = self._side_of(target), target.whole()
                self.writes.append(
                    PatchWrite(side, owner, Cause.PATCH, patch.place, after, patch.to_path, patch=self.patches[-1])
                )
            return skipped

        return apply


def _noting(operation: Operation, place: Place, seen: dict[Place, tuple[Json, Json]]) -> Operation:
    def apply(value: Json) -> Json:
        result = operation(value)
        seen[place] = value, result
        return result

    return apply
