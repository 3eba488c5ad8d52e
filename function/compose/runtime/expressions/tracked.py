"""Objects as expressions see them: read on demand, and knowing their own path, so that what is absent has a name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from function.expressions.model import LazyList, LazyMap, MissingError, PendingError
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import Segment, format_path
from function.values.go.json import whole_as_int
from function.values.hints import did_you_mean
from function.values.proto.wire import WireMap
from function.values.work import enter, spend

Path = tuple[Segment, ...]


class WaitError(PendingError):
    """Something that may yet come is not there."""

    def __init__(self, awaited: str, *, path: Path = (), resource: str = "", suspicion: str = "") -> None:
        super().__init__(awaited)
        self.path = path
        """From the variable down. It may have a computed key, so no message shows it."""
        self.resource = resource
        """The live resource that lacks it."""
        self.suspicion = suspicion
        """Why waiting may not help."""


@dataclass(slots=True)
class Origin:
    """Where an object comes from, which decides what an absent field means."""

    awaits: Callable[[Path], bool]
    resource: str = ""

    def missing(self, base: Path, *below: Segment, computed: bool = False) -> MissingError:
        path = (*base, *below)
        text = format_path(path[:-1]) + "[...]" if computed else format_path(path)
        # The keys that lead here may be computed, and so far longer than the expression.
        spend(len(path) // 2 + len(text) // 8)
        if self.awaits(path):
            return WaitError(text, path=path, resource=self.resource)
        return MissingError(f"{text} is absent.")


FINAL, AWAITED = Origin(lambda _: False), Origin(lambda _: True)


def track(value: Json, path: Path, origin: Origin = FINAL) -> Json:
    if type(value) is dict or type(value) is WireMap:
        return TrackedMap(value, path, origin)
    if type(value) is list:
        enter(len(path), 2 * len(value))
        items = LazyList(track(item, (*path, index), origin) for index, item in enumerate(value))
        items.missing = partial(origin.missing, path)
        return items
    return whole_as_int(value) if type(value) is float else value


class TrackedMap(LazyMap):
    __slots__ = ("_entries", "_origin", "_path", "_whole", "known")

    def __init__(self, entries: Mapping[str, Json], path: Path, origin: Origin) -> None:
        self._entries = entries
        self._path = path
        self._origin = origin
        self.known: dict[str, Json] = {}
        self._whole: dict[str, Json] | None = None

    def get(self, key: str) -> Json:
        if key in self.known:
            return self.known[key]
        spend(4)
        value = self._entries.get(key, ABSENT)
        if type(value) is not str:
            value = track(value, (*self._path, key), self._origin)
        self.known[key] = value
        return value

    def origin(self) -> Origin:
        """That of a copy of it under another name."""
        return replace(self._origin, awaits=AWAITED.awaits) if self._origin.awaits(self._path) else FINAL

    def keys(self) -> list[str]:
        spend(len(self._entries))
        return sorted(self._entries)

    def plain(self) -> dict[str, Json]:
        # Decoding it again would copy all of its text.
        if self._whole is None:
            entries = self._entries
            self._whole = whole_as_int(entries.whole() if isinstance(entries, WireMap) else entries)
        return self._whole

    def missing(self, *path: Segment, computed: bool = False) -> MissingError:
        error = self._origin.missing(self._path, *path, computed=computed)
        if isinstance(error, WaitError) or computed:
            return error
        return _AbsentFieldError(str(error), path[-1], self._entries if len(path) == 1 else {})


class _AbsentFieldError(MissingError):
    """Finds its suggestion only if it is shown: most are absorbed by `||` or a readiness check."""

    def __init__(self, message: str, key: Segment, siblings: Mapping[str, Json]) -> None:
        super().__init__(message)
        self._key, self._siblings = str(key), siblings

    def __str__(self) -> str:
        hint = did_you_mean(self._key, sorted(self._siblings)) or " If it may be, read it with .? and orValue()."
        return super().__str__() + hint
