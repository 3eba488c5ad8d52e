"""Enforcing one value at one field of a resource, which mutations and pausing share."""

from dataclasses import dataclass

from function.compose.errors import FatalError, Place, placed
from function.compose.objects import HIDDEN, holds_secret
from function.compose.secrets import Secrets
from function.compose.state import Composed, Mutated, Run
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, FieldPath
from function.values.hints import printable, quote
from function.values.merge import same_json
from function.values.work import spend

_FIELD_WORK = 30


@dataclass(frozen=True, slots=True)
class Demand:
    place: Place
    value: Json
    reason: str
    on_conflict: str
    secret: bool = False
    """Whether the value may have come from a Secret."""


class Enforcer:
    """Gathers the conflicts, so that their author sees them all at once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._secrets = Secrets(run.request)
        self._conflicts: list[tuple[Place, str]] = []

    def enforce(self, composed: Composed, path: FieldPath, demand: Demand, *, live: Readable | None = None) -> None:
        """With `live`, another value on the live object is a conflict too."""
        spend(_FIELD_WORK)
        at, found = obstacle(composed.desired, path)
        if at is path and same_json(found, demand.value):
            return
        subject = "it" if at is path else str(at)
        if found is ABSENT or found is None:
            by_hand = ABSENT if live is None else live.peek(path)
            if by_hand is ABSENT or by_hand is None or same_json(by_hand, demand.value):
                self._write(composed, at, path, demand)
                return
            found, subject = by_hand, "on the live object it"
        if demand.on_conflict == "Keep":
            return
        message = f"resource {quote(composed.name)}: {path} must be {self._shown(composed, demand)}"
        message += f" ({printable(demand.reason)})" if demand.reason else ""
        message += f", but {subject} is {self._authors(composed, found)}"
        if demand.on_conflict == "Fail":
            self._conflicts.append((demand.place, message))
        else:
            self._run.warn(demand.place, f"{message}. It is overridden.")
            self._write(composed, at, path, demand)

    def refuse_conflicts(self) -> None:
        if count := len(self._conflicts):
            lines = "".join(f"\n  {placed(place, message)}" for place, message in self._conflicts)
            advice = 'Change the resources, or write "onConflict: Override" or "Keep".'
            summary = f"Incompatible: {count} {'conflict' if count == 1 else 'conflicts'}, so nothing is changed."
            raise FatalError(self._conflicts[0][0], f"{summary} {advice}{lines}")

    def _write(self, composed: Composed, obstacle_at: FieldPath, path: FieldPath, demand: Demand) -> None:
        if obstacle_at is not path:
            following = path.segments[len(obstacle_at.segments)]
            composed.desired.set(obstacle_at, [] if isinstance(following, int) else {})
        composed.desired.set(path, demand.value)
        self._run.composed[composed.name] = composed
        self._run.mutated.append(Mutated(composed.name, str(path), self._shown(composed, demand), demand.reason))

    def _shown(self, composed: Composed, demand: Demand) -> str:
        return HIDDEN if demand.secret or holds_secret(composed.desired) else quote(demand.value)

    def _authors(self, composed: Composed, value: Json) -> str:
        # Any step may have copied a Secret's value into another resource.
        return HIDDEN if holds_secret(composed.desired) or self._secrets.are_in(value) else quote(value)


def obstacle(document: Document, path: FieldPath) -> tuple[FieldPath, Json]:
    """The value at the path; or, with its own path, a null or a value of the wrong shape on the way there."""
    at = path
    while at is not ROOT:
        try:
            found = document.find(at)
        except ShapeError:
            at = at.parent
            continue
        if found is not ABSENT:
            fits = at is not path and type(found) is (
                list if isinstance(path.segments[len(at.segments)], int) else dict
            )
            return (path, ABSENT) if fits else (at, found)
        at = at.parent
    return path, ABSENT
