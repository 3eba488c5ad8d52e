"""A record of what one run did, for `explain` and for coverage. The server passes none, and pays nothing for it.

It holds values as they were, secrets included: whoever shows them must hide what `secrets` recognises.
"""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Final

from function.compose.plan.expressions import Formula
from function.compose.plan.patches import Operation, Patch, Side
from function.step.notices import Place
from function.values import Json
from function.values.document import Document, Readable
from function.values.fieldpath import FieldPath

if TYPE_CHECKING:
    from function.compose.runtime.state import Run

IN_SCOPE: Final = "$trace"
"""Where expressions find the Trace among their variables. No expression can name it."""
NOT_OBSERVED: Final = "the resource does not exist yet"


class Cause(enum.Enum):
    BASE = "base"
    TEMPLATE = "template"
    LIVE_NAME = "live name"
    PATCH = "patch"
    HOLD = "live value"
    STATUS = "status"
    SECRET = "connection secret"
    MUTATION = "mutation"
    STAMP = "composed metadata"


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
class Write:
    """An object just after something wrote to it. A resource that is then held back has Writes too."""

    target: Side
    resource: str
    """The resource that was being rendered, if any."""
    cause: Cause
    place: Place
    after: dict[str, Json]
    path: FieldPath | None = None
    """Where it wrote, even if that changed nothing. It may have wildcards."""
    patch: PatchRun | None = None


@dataclass(frozen=True, slots=True)
class Evaluation:
    formula: Formula
    resource: str
    """The template's name, for its conditions and what names its resources."""
    result: Json
    """JSON, ABSENT, or the PendingError."""


@dataclass(frozen=True, slots=True)
class CheckRun:
    place: Place
    resource: str
    passed: bool


class Trace:
    def __init__(self) -> None:
        self.run: Run
        """With the Plan, what waits and what is held back."""
        self.writes: list[Write] = []
        self.patches: list[PatchRun] = []
        self.evaluations: list[Evaluation] = []
        self.checks: list[CheckRun] = []

    def follow(self, run: "Run") -> None:
        self.run, run.trace, run.scope[IN_SCOPE] = run, self, self

    def stop(self) -> None:
        """Lets a tool evaluate the finished run's expressions again, without adding to the record."""
        self.run.scope.pop(IN_SCOPE, None)

    def wrote(
        self,
        document: Document,
        resource: str,
        cause: Cause,
        place: Place,
        path: FieldPath | None = None,
        patch: PatchRun | None = None,
    ) -> None:
        sides = {id(self.run.desired_xr): Side.XR, id(self.run.environment): Side.ENVIRONMENT}
        self.writes.append(
            Write(sides.get(id(document), Side.RESOURCE), resource, cause, place, document.whole(), path, patch)
        )

    def watching(self, apply_patch: Callable[..., Json]) -> Callable[..., Json]:
        """`apply_patch`, noting what it does."""

        def apply(run: "Run", patch: Patch, source: Readable, target: Document, owner: str, scope: Json) -> Json:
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
                self.wrote(target, owner, Cause.PATCH, patch.place, patch.to_path, self.patches[-1])
            return skipped

        return apply


def _noting(operation: Operation, place: Place, seen: dict[Place, tuple[Json, Json]]) -> Operation:
    def apply(value: Json) -> Json:
        result = operation(value)
        seen[place] = value, result
        return result

    return apply
