"""Keeping a field at its live value while its source is absent."""

from contextlib import suppress
from dataclasses import dataclass

from function.compose.runtime.policy.pause import PAUSE_MARKERS
from function.compose.runtime.state import Run
from function.kube.objects import ANNOTATIONS, KIND, METADATA
from function.kube.wrapping import MANIFEST, wraps
from function.step.notices import Place
from function.step.trace import Cause
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath

_NEVER_KEPT = [
    # Writing back an old one of these can make a provider think that a creation never finished.
    *(ANNOTATIONS.child(f"crossplane.io/external-create-{state}") for state in ("pending", "succeeded", "failed")),
    # The API server's own. It refuses an apply that has the first, or a stale second.
    *map(METADATA.child, ("managedFields", "resourceVersion", "uid", "generation", "creationTimestamp")),
    *map(METADATA.child, ("deletionTimestamp", "deletionGracePeriodSeconds")),
]


@dataclass(frozen=True, slots=True)
class KeptField:
    """A field that keeps its live value."""

    place: Place
    """That of what waits."""
    path: FieldPath
    live: Readable
    or_remove: bool
    """Whether it is left out when it has no live value."""

    @classmethod
    def of(cls, place: Place, path: FieldPath, live: Readable, *, or_remove: bool) -> "KeptField":
        """The items of a live list may have moved, so a field inside a list keeps the whole list."""
        kept = next((i for i, each in enumerate(path.segments) if isinstance(each, int) or each == WILDCARD), None)
        return cls(place, FieldPath.of(*path.segments[:kept]), live, or_remove)

    def apply(self, run: Run, target: Document, resource: str = "") -> None:
        path, value = self._live_field(target)
        if value is not ABSENT:
            unwanted = self._unwanted(target)
            with suppress(ShapeError):
                target.set(path, value)
            for each in unwanted:
                target.remove(each)
        elif self.or_remove and self.path is not ROOT:
            target.remove(self.path)
        if run.trace:
            run.trace.wrote(target, resource, Cause.KEPT, self.place, None if value is ABSENT else path)

    def _live_field(self, target: Document) -> tuple[FieldPath, Json]:
        value, segments = self._live(target, self.path), self.path.segments
        if value is ABSENT and target.text(KIND) == "Secret" and segments[:1] == ("stringData",):
            # The API server moves these to `data`.
            path = FieldPath.of("data", *segments[1:])
            live, written = self._live(target, path), target.peek(path)
            return path, live | written if type(live) is dict and type(written) is dict else live
        return self.path, value

    def _live(self, target: Document, path: FieldPath) -> Json:
        if wraps(self.live, target):
            return self.live.peek(FieldPath.of(*MANIFEST.segments, *path.segments))
        return self.live.peek(path)

    def _unwanted(self, target: Document) -> list[FieldPath]:
        """What others put in the live metadata. Held with the rest, a pause would outlast resuming."""
        if not ANNOTATIONS.key.startswith(self.path.key):
            return []
        markers = [path for path, value in PAUSE_MARKERS if self._live(target, path) == value != target.peek(path)]
        return [path for path in (*_NEVER_KEPT, *markers) if path.key.startswith(self.path.key)]

    def is_within(self, path: FieldPath) -> bool:
        return self.path.key.startswith(path.key)
