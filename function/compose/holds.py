"""Keeping a field at its live value while its source is absent."""

from contextlib import suppress
from dataclasses import dataclass

from function.compose.errors import Place
from function.compose.objects import ANNOTATIONS, KIND, MANIFEST, WRAPPED_KIND
from function.compose.pause import ANNOTATION_SWITCHES
from function.compose.state import Run
from function.compose.trace import Cause
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath

# Writing back an old one of these can make a provider think that a creation never finished.
_PROVIDERS_ANNOTATIONS = [f"crossplane.io/external-create-{state}" for state in ("pending", "succeeded", "failed")]


@dataclass(frozen=True, slots=True)
class Hold:
    """A field that keeps its live value."""

    place: Place
    """That of what waits."""
    path: FieldPath
    live: Readable
    or_remove: bool
    """Whether it is left out when it has no live value."""

    @classmethod
    def of(cls, place: Place, path: FieldPath, live: Readable, *, or_remove: bool) -> "Hold":
        """The items of a live list may have moved, so a field inside a list holds the whole list."""
        kept = next((i for i, each in enumerate(path.segments) if isinstance(each, int) or each == WILDCARD), None)
        return cls(place, FieldPath.of(*path.segments[:kept]), live, or_remove)

    def apply(self, run: Run, target: Document, resource: str = "") -> None:
        path, value = self._live_field(target)
        if value is not ABSENT:
            with suppress(ShapeError):
                target.set(path, value)
            self._drop_markers(target)
        elif self.or_remove and self.path is not ROOT:
            target.remove(self.path)
        if run.trace:
            run.trace.wrote(target, resource, Cause.HOLD, self.place, None if value is ABSENT else path)

    def _live_field(self, target: Document) -> tuple[FieldPath, Json]:
        kind, segments = target.text(KIND), self.path.segments
        if kind and kind != self.live.text(KIND) and kind == self.live.text(WRAPPED_KIND):
            # A later step wraps the resource in a provider-kubernetes Object.
            return self.path, self.live.peek(FieldPath.of(*MANIFEST.segments, *segments))
        if kind == "Secret" and segments[:1] == ("stringData",) and self.live.peek(self.path) is ABSENT:
            # The API server moves these to `data`.
            path = FieldPath.of("data", *segments[1:])
            live, written = self.live.peek(path), target.peek(path)
            return path, live | written if type(live) is dict and type(written) is dict else live
        return self.path, self.live.peek(self.path)

    def _drop_markers(self, target: Document) -> None:
        """Held with all the other annotations, a pause would outlast resuming."""
        if ANNOTATIONS.key.startswith(self.path.key):
            for path, value in ANNOTATION_SWITCHES:
                if target.peek(path) == value:
                    target.remove(path)
            for name in _PROVIDERS_ANNOTATIONS:
                target.remove(ANNOTATIONS.child(name))

    def is_within(self, path: FieldPath) -> bool:
        return self.path.key.startswith(path.key)
