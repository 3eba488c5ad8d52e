"""Keeping a field as it was last applied, while its source is absent."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from function.compose.runtime.state import Composed, Kept, Run
from function.kube.applied import Written
from function.kube.objects import KIND
from function.kube.wrapping import wraps
from function.step.notices import Place
from function.step.trace import Cause
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath
from function.values.merge import same_json

_OTHER_DATA = {"data": "stringData", "stringData": "data"}


@dataclass(frozen=True, slots=True)
class KeptField:
    place: Place
    """That of what waits."""
    path: FieldPath
    or_remove: bool
    """Whether it is left out if it was never applied."""

    @classmethod
    def of(cls, place: Place, path: FieldPath, *, or_remove: bool) -> "KeptField":
        return cls(place, outside_lists(path), or_remove)

    def find(self, run: Run, name: str, target: Document) -> tuple[FieldPath, Json]:
        """Where the value goes, and the value, or ABSENT."""

        def written(path: FieldPath) -> Json:
            if path.key == self.path.key:
                return Written.COMPUTED
            return Written.UNKNOWN if (value := target.peek(path)) is ABSENT else value

        applied = _applied(run, name, target, written)
        value, segments = applied.peek(self.path), self.path.segments
        if value is ABSENT and segments and segments[0] in _OTHER_DATA and target.text(KIND) == "Secret":
            # Both are stored as `data`, so a key may have been applied as either.
            path = FieldPath.of(_OTHER_DATA[str(segments[0])], *segments[1:])
            old, new = applied.peek(path), target.peek(path)
            return path, old | new if type(old) is dict and type(new) is dict else old
        return self.path, value

    def apply(self, run: Run, name: str, target: Document) -> None:
        path, value = self.find(run, name, target)
        if value is not ABSENT:
            with suppress(ShapeError):
                target.set(path, value)
        elif self.or_remove and self.path is not ROOT:
            target.remove(self.path)
        if run.trace:
            run.trace.wrote(target, name, Cause.KEPT, self.place, None if value is ABSENT else path)

    def remember(self, run: Run, name: str) -> None:
        """Tell mutations and later steps."""
        if self.path is not ROOT:
            run.kept.setdefault(name, Kept()).paths[self.path.key] = self.path

    def stands(self, index: int, replaced: dict[str, int]) -> bool:
        """Whether no later patch wrote over it. `replaced` has, by a written path's key, how many were kept before."""
        path = self.path
        while replaced.get(path.key, 0) <= index:
            if path is ROOT:
                return True
            path = path.parent
        return False


def keep_xr_field(run: Run, place: Place, path: FieldPath, resource: str = "") -> None:
    """The XR's status is not applied as a resource is, so it keeps its observed value."""
    path = outside_lists(path)
    if (value := run.xr.peek(path)) is not ABSENT:
        with suppress(ShapeError):
            run.desired_xr.set(path, value)
    if run.trace:
        run.trace.wrote(run.desired_xr, resource, Cause.KEPT, place, None if value is ABSENT else path)


def outside_lists(path: FieldPath) -> FieldPath:
    """The items of a list may have moved, so a field inside a list stands for the whole list."""
    end = next((i for i, each in enumerate(path.segments) if isinstance(each, int) or each == WILDCARD), None)
    return FieldPath.of(*path.segments[:end])


def restore_kept_lists(run: Run, composed: Composed, before: Readable, appended_to: FieldPath) -> None:
    """A kept list already has what a patch appends to it, and would otherwise grow in every reconcile."""
    kept, desired = run.kept[composed.name], composed.desired
    applied = _applied(run, composed.name, desired, lambda _: Written.UNKNOWN)
    paths = [outside_lists(appended_to)]
    while paths:
        value = before.peek(path := paths.pop())
        if type(value) is dict and kept.overlaps(path):
            paths += map(path.child, value)
        elif type(value) is list and kept.overlaps(path) and _is_same_list(value, applied.peek(path)):
            with suppress(ShapeError):
                desired.set(path, value)


def _is_same_list(items: list[Json], applied: Json) -> bool:
    """Rather than one that replaced it. Mutations and patches may have written inside its items, but remove nothing."""
    if type(applied) is not list or len(items) != len(applied):
        return False
    return all(
        new.keys() >= old.keys() if type(new) is type(old) is dict else same_json(new, old)
        for new, old in zip(items, applied, strict=True)
    )


def _applied(run: Run, name: str, target: Document, written: Callable[[FieldPath], Json]) -> Document:
    observed = run.observed(name)
    assert observed is not None
    return run.last_applied(name).to_keep(written, unwrapped=wraps(observed, target))
