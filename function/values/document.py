"""JSON objects, read and written by field path."""

from abc import ABC, abstractmethod
from math import isfinite
from typing import Final

from function.values import Json
from function.values.errors import BadValueError, ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath
from function.values.go.json import whole_as_int
from function.values.go.strings import valid_utf8
from function.values.hints import describe_type
from function.values.merge import Merge
from function.values.work import spend

ABSENT: Final = object()
"""What `get` gives for a path that leads nowhere. None is JSON's null, which is a value."""

# Copying this many references is one unit of work.
_CHEAP_COPY = 8
_EMPTY: Final[dict[str, Json]] = {}


class Readable(ABC):
    """An object to read. The values that it gives are shared, and must not be changed."""

    __slots__ = ()

    @abstractmethod
    def get(self, path: FieldPath) -> Json:
        """The value at the path, or ABSENT. ShapeError if the path runs through a value of the wrong type."""

    @abstractmethod
    def whole(self) -> dict[str, Json]: ...

    def peek(self, path: FieldPath) -> Json:
        """As `get`, but a path through a value of the wrong type is ABSENT too."""
        try:
            return self.get(path)
        except ShapeError:
            return ABSENT

    def text(self, path: FieldPath) -> str:
        """The string at the path; empty if there is anything else, or nothing."""
        try:
            value = self.get(path)
        except ShapeError:
            return ""
        return value if type(value) is str else ""

    @abstractmethod
    def exists(self, path: FieldPath) -> bool:
        """Whether `get` would find a value."""


def dead_end(holder: Json, item: FieldPath) -> Json:
    """What reading `item` gives when `holder` is not the map or list that it needs."""
    if holder is None and item.map_key is not None:
        return ABSENT
    raise _wrong_shape(holder, item)


def _wrong_shape(holder: Json, item: FieldPath) -> ShapeError:
    wanted = "a list" if item.map_key is None else "a map"
    if item.last == WILDCARD and type(holder) is list:
        wanted += ". [*] works only in the toFieldPath of a patch that is no Combine"
    return ShapeError(str(item.parent) or "the object", describe_type(holder), wanted)


class Document(Readable):
    """An object to write. It copies each map and list before changing it, so it can share the rest with a Plan."""

    __slots__ = ("_own", "data", "ints")

    def __init__(self, data: dict[str, Json], *, ints: bool = False) -> None:
        self.data = dict(data)
        self.ints = ints
        """Whether whole numbers are read as ints."""
        self._own: dict[str | None, Json] = {"": self.data}
        """The maps and lists that nothing else refers to, by the key of their path."""

    def get(self, path: FieldPath, *, as_stored: bool = False) -> Json:
        holder = self._own.get(path.map_key)
        value = holder.get(path.last, ABSENT) if type(holder) is dict else self.find(path)
        if type(value) is str or value is ABSENT:
            return value
        if path is ROOT:
            return None
        if path.key in self._own:
            self._own = {"": self.data}
        return whole_as_int(value) if self.ints and not as_stored else value

    def exists(self, path: FieldPath) -> bool:
        return self.find(path) is not ABSENT

    def whole(self) -> dict[str, Json]:
        self._own = {"": self.data}
        return dict(self.data)

    def set(self, path: FieldPath, value: Json) -> None:
        """Write the value as JSON would hold it, creating the maps and lists on the way. Lists grow with nulls."""
        if type(value) is str:
            if not value.isascii():
                value = valid_utf8(value)
        elif type(value) is float and not isfinite(value):
            raise BadValueError(value, "is not a number that JSON can hold")
        own = self._own
        holder = own.get(path.map_key)
        if type(holder) is not dict:
            if path is ROOT:
                return
            holder = self._holder_of(path)
        holder[path.last] = value
        if path.key in own:
            self._own = {"": self.data}

    def merge(self, path: FieldPath, value: Json, merge: Merge) -> None:
        # Only appending tells 1 from 1.0.
        old = self.get(path, as_stored=not merge.append)
        self.set(path, value if old is ABSENT else merge(old, value))

    def remove(self, path: FieldPath) -> None:
        """Drop a key from its map, if it is there."""
        if self.peek(path) is not ABSENT:
            del self._holder_of(path)[path.last]

    def expand(self, path: FieldPath) -> list[FieldPath]:
        """The path with each `*` replaced by every item or key that is there. What follows it need not exist."""
        if path is ROOT:
            return [ROOT]
        parents = self.expand(path.parent)
        spend(len(parents) * len(path.segments))
        if path.last == WILDCARD:
            return [child for parent in parents for child in self.children(parent)]
        return [parent.child(path.last) for parent in parents]

    def children(self, path: FieldPath) -> list[FieldPath]:
        value = self.find(path)
        if value is None or value is ABSENT:
            return []
        if type(value) not in (dict, list):
            raise ShapeError(str(path), describe_type(value), "a list or a map")
        spend(len(value) * (len(path.segments) + 2))
        return [path.child(key) for key in (sorted(value) if type(value) is dict else range(len(value)))]

    def find(self, path: FieldPath) -> Json:
        """As `get`, for a look that keeps nothing: the value may change with the next write."""
        value: Json = self.data
        for depth, key in enumerate(path.segments, 1):
            if type(value) is dict and type(key) is str:
                value = value.get(key, ABSENT)
            elif type(value) is list and type(key) is int:
                value = value[key] if key < len(value) else ABSENT
            else:
                value = dead_end(value, FieldPath.of(*path.segments[:depth]))
            if value is ABSENT:
                break
        return value

    def _holder_of(self, item: FieldPath) -> Json:
        """Our own copy of the map or list that holds the item, with room for it."""
        path = item.parent
        if item.map_key is not None and path.map_key is not None and path.key not in (own := self._own):
            # The usual case: a small map in a map.
            outer = own.get(path.map_key)
            if type(outer) is not dict:
                outer = self._holder_of(path)
            inner = outer.get(path.last, _EMPTY)
            if type(inner) is dict and len(inner) <= _CHEAP_COPY:
                inner = outer[path.last] = own[path.key] = inner.copy()
                return inner
        wanted: Json = list if item.map_key is None else dict
        holder: Json = self._own.get(path.key)
        if holder is None:
            outer = self._own.get(path.map_key)
            if type(outer) is not dict:
                outer = self._holder_of(path)
            # As in function-patch-and-transform, a null makes way in a list, but not in a map.
            if path.last not in outer if type(outer) is dict else outer[path.last] is None:
                holder = outer[path.last] = self._own[path.key] = wanted()
            elif type(holder := outer[path.last]) is wanted:
                if len(holder) > _CHEAP_COPY:
                    spend(len(holder) // _CHEAP_COPY)
                holder = outer[path.last] = self._own[path.key] = holder.copy()
        if type(holder) is not wanted:
            raise _wrong_shape(holder, item)
        if wanted is list and (key := int(item.last)) >= len(holder):
            spend((key - len(holder)) // _CHEAP_COPY)
            holder += [None] * (key + 1 - len(holder))
        return holder
