"""Enforcing one value at one field of a resource, which mutations and pausing share."""

from dataclasses import dataclass

from function.compose.runtime.state import Composed, Run
from function.kube.objects import NAME, NAMESPACE
from function.kube.secrets import is_secret
from function.kube.wrapping import wraps
from function.step.answer import Mutated
from function.step.notices import Code, FatalError, Place, placed
from function.step.secrets import HIDDEN
from function.step.trace import Cause
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath
from function.values.go.json import whole_as_int
from function.values.hints import describe_type, printable, quote
from function.values.merge import same_json
from function.values.sizes import text_bytes
from function.values.work import spend, spend_on_text

_FIELD_WORK = 30
_COMPUTED = "(computed)"


@dataclass(frozen=True, slots=True)
class EnforcedValue:
    place: Place
    value: Json
    reason: str
    on_conflict: str
    computed: bool = False
    """Whether an expression gave the value."""
    reads_cluster: bool = False
    """Whether that expression reads more than the XR's spec and metadata, and so may have read a secret."""


class Enforcer:
    """Gathers the conflicts, so that their author sees them all at once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._secrets = run.secrets()
        self._conflicts: list[tuple[Place, str]] = []

    def enforce_each(self, composed: Composed, pattern: FieldPath, enforced: EnforcedValue) -> None:
        """As `enforce`, at each field that a path with `[*]` stands for."""
        paths, wrong_shapes = expand(composed.desired, pattern)
        for path in paths:
            self.enforce(composed, path, enforced)
        # Override cannot help: nothing says which items should be there.
        for at, found in wrong_shapes if enforced.on_conflict != "Keep" else ():
            spend(_FIELD_WORK)
            problem = f"{at} is {describe_type(found)}, so there are no items to set, even with Override"
            self._conflicts.append((enforced.place, f"{self._required(composed, pattern, enforced)}, but {problem}"))

    def enforce(
        self, composed: Composed, path: FieldPath, enforced: EnforcedValue, *, live: Readable | None = None
    ) -> bool:
        """Whether the field now has the value. With `live`, another value on the live object is a conflict too."""
        spend(_FIELD_WORK)
        at, found = obstacle(composed.desired, path)
        if at is path and same_json(found, enforced.value):
            return True
        subject, outcome = "it" if at is path else str(at), "It is overridden."
        if found is ABSENT or found is None:
            by_hand = ABSENT if live is None else live.peek(path)
            if by_hand is ABSENT or by_hand is None or same_json(by_hand, enforced.value):
                self._write(composed, path, enforced)
                return True
            found, subject = by_hand, "on the live object it"
            outcome = "It is overridden, and resuming will not bring it back."
        if enforced.on_conflict == "Keep":
            return False
        # A wrapper's name was restored on the object inside it, which has its own.
        is_wrappers = _is_live_identity(composed, path, found) and wraps(
            composed.observed or composed.desired, composed.desired
        )
        if is_wrappers or ((kept := self._run.kept.get(composed.name)) and kept.overlaps(path)):
            self._write(composed, path, enforced)
            return True
        message = f"{self._required(composed, path, enforced)}, but {subject} is {self._shown(composed, found)}"
        if enforced.on_conflict == "Fail" and _is_live_identity(composed, path, found):
            outcome = "An object that exists cannot be renamed or moved, so it stays."
            self._run.warn(Code.CONFLICT, enforced.place, f"{message}. {outcome}", composed.name)
            return False
        if enforced.on_conflict == "Fail":
            self._conflicts.append((enforced.place, message))
            return False
        self._run.warn(Code.CONFLICT, enforced.place, f"{message}. {outcome}", composed.name)
        self._write(composed, path, enforced)
        return True

    def refuse_conflicts(self) -> None:
        if count := len(self._conflicts):
            lines = "".join(f"\n  {placed(place, message)}" for place, message in self._conflicts)
            advice = 'Change the resources, or write "onConflict: Override" or "Keep".'
            summary = f"Incompatible: {count} {'conflict' if count == 1 else 'conflicts'}, so nothing is changed."
            raise FatalError(self._conflicts[0][0], f"{summary} {advice}{lines}", Code.CONFLICT)

    def _write(self, composed: Composed, path: FieldPath, enforced: EnforcedValue) -> None:
        # The log holds no values of XRs or resources, only those written in the Composition.
        logged = _COMPUTED if enforced.computed else HIDDEN if is_secret(composed.desired) else _quote(enforced.value)
        make_way(composed.desired, path)
        composed.desired.set(path, enforced.value)
        self._run.composed[composed.name] = composed
        if self._run.trace:
            self._run.trace.wrote(composed.desired, composed.name, Cause.MUTATION, enforced.place, path)
        self._run.mutated.append(Mutated(composed.name, str(path), logged, enforced.reason))

    def _required(self, composed: Composed, path: FieldPath, enforced: EnforcedValue) -> str:
        value = self._shown(composed, enforced.value, derived=enforced.reads_cluster)
        reason = f" ({printable(enforced.reason)})" if enforced.reason else ""
        message = f"resource {quote(composed.name)}: {path} must be {value}{reason}"
        # Every conflict repeats the reason, and a list of them is copied several times.
        spend_on_text(4 * text_bytes(message))
        return message

    def _shown(self, composed: Composed, value: Json, *, derived: bool = False) -> str:
        return self._secrets.show(value, of=[composed.desired], derived=derived, text=_quote)


def _is_live_identity(composed: Composed, path: FieldPath, found: Json) -> bool:
    """Whether the value is the live name or namespace, which rendering restores and Crossplane insists on."""
    return (
        path.key in (NAME.key, NAMESPACE.key)
        and composed.observed is not None
        and composed.observed.text(path) == found
    )


def _quote(value: Json) -> str:
    return quote(whole_as_int(value))


def expand(document: Document, pattern: FieldPath) -> tuple[list[FieldPath], list[tuple[FieldPath, Json]]]:
    """The paths that the pattern stands for, and the values of the wrong shape that keep a `[*]` from any items."""
    if WILDCARD not in pattern.segments:
        return [pattern], []
    paths, wrong_shapes = [ROOT], []
    for segment in pattern.segments:
        spend(len(paths) * len(pattern.segments))
        if segment != WILDCARD:
            paths = [path.child(segment) for path in paths]
            continue
        holders, paths = paths, []
        for holder in holders:
            at, found = (ROOT, document.data) if holder is ROOT else obstacle(document, holder)
            if at is holder and type(found) in (dict, list):
                paths += document.children(holder)
            elif found is not ABSENT and found is not None:
                wrong_shapes.append((at, found))
    return paths, wrong_shapes


def make_way(document: Document, path: FieldPath) -> None:
    """Replace a null, or a value of the wrong shape, on the way to the path."""
    at, _ = obstacle(document, path)
    if at is not path:
        document.set(at, [] if isinstance(path.segments[len(at.segments)], int) else {})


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
