"""Reading and writing a Struct in place, by field path. Everything above this module sees plain values."""

from typing import TYPE_CHECKING, Final

from google.protobuf.struct_pb2 import NULL_VALUE, Struct, Value

from function.values import Json
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath
from function.values.gojson import whole_as_int
from function.values.merge import Merge
from function.values.structs import fill, unpack

if TYPE_CHECKING:
    from google.protobuf.internal.containers import MessageMap, RepeatedCompositeFieldContainer

ABSENT: Final = object()
"""What `get` gives for a path that leads nowhere. None is JSON's null, which is a value."""

_KINDS = {
    "struct_value": "a map",
    "list_value": "a list",
    "string_value": "a string",
    "number_value": "a number",
    "bool_value": "a boolean",
}
_NULL = ("null_value", None)


class Document:
    """One JSON object.

    Each step into a Struct is a call into C that builds a wrapper, so a Document remembers the containers it has
    opened. Change the Struct only through it.
    """

    __slots__ = ("_lists", "_maps", "ints", "struct")

    def __init__(self, struct: Struct, *, ints: bool = False) -> None:
        self.struct = struct
        self.ints = ints
        """Whether whole numbers are read as ints."""
        self._maps: dict[str, MessageMap[str, Value]] = {"": struct.fields}
        self._lists: dict[str, RepeatedCompositeFieldContainer[Value]] = {}

    def get(self, path: FieldPath) -> Json:
        """The value at the path, or ABSENT. ShapeError if the path runs through a value of the wrong type."""
        if path is ROOT:
            return None
        found = self._find(path)
        if found is None:
            return ABSENT
        if text := found.string_value:
            return text
        return whole_as_int(unpack(found)) if self.ints else unpack(found)

    def peek(self, path: FieldPath) -> Json:
        """As `get`, but a path through a value of the wrong type is ABSENT too."""
        try:
            return self.get(path)
        except ShapeError:
            return ABSENT

    def text(self, path: FieldPath) -> str:
        """The string at the path; empty if there is anything else, or nothing."""
        try:
            found = self._find(path)
        except ShapeError:
            return ""
        return "" if found is None else found.string_value

    def kind_at(self, path: FieldPath) -> str:
        """What is at the path, without reading it: "a map", "a list", "null" and so on; empty if nothing."""
        try:
            found = self._find(path)
        except ShapeError:
            return ""
        return "" if found is None else _describe(found)

    def set(self, path: FieldPath, value: Json) -> None:
        """Write the value, creating the maps and lists on the way. Lists grow with nulls."""
        if path is ROOT:
            return
        fill(self._slot(path), value)
        if path.key in self._maps or path.key in self._lists:
            self._forget()

    def merge(self, path: FieldPath, value: Json, merge: Merge) -> None:
        old = self.get(path)
        self.set(path, value if old is ABSENT else merge(old, value))

    def remove(self, path: FieldPath) -> None:
        """Drop a key from its map, if it is there."""
        if self.kind_at(path):
            del self._maps[path.parent_key][str(path.last)]
            self._forget()

    def children(self, path: FieldPath) -> list[FieldPath]:
        """The paths of the items of the list, or of the keys of the map, at the path."""
        if path is ROOT:
            return [path.child(key) for key in sorted(self.struct.fields)]
        found = self._find(path)
        kind = None if found is None else found.WhichOneof("kind")
        if found is None or kind in _NULL:
            return []
        if kind == "list_value":
            return [path.child(index) for index in range(len(found.list_value.values))]
        if kind == "struct_value":
            return [path.child(key) for key in sorted(found.struct_value.fields)]
        raise ShapeError(str(path), _describe(found), "a list or a map")

    def expand(self, path: FieldPath) -> list[FieldPath]:
        """The path with each `*` replaced by every item or key that is there. What follows it need not exist."""
        if path is ROOT:
            return [ROOT]
        parents = self.expand(path.parent)
        if path.last == WILDCARD:
            return [child for parent in parents for child in self.children(parent)]
        return [parent.child(path.last) for parent in parents]

    def exists(self, path: FieldPath) -> bool:
        """Whether `get` would find a value."""
        return path is ROOT or self._find(path) is not None

    def _forget(self) -> None:
        self._maps = {"": self._maps[""]}
        self._lists = {}

    def _find(self, path: FieldPath) -> Value | None:
        key = path.last
        if isinstance(key, str):
            fields = self._maps.get(path.parent_key)
            if fields is None:
                holder = self._find(path.parent)
                kind = None if holder is None else holder.WhichOneof("kind")
                if holder is None or kind in _NULL:
                    return None
                fields = self._open_map(path.parent, holder, kind)
            # Indexing alone would create the key, and `get` is slower than both.
            return fields[key] if key in fields else None  # noqa: SIM401
        items = self._lists.get(path.parent_key)
        if items is None:
            holder = self._find(self._list_path(path))
            if holder is None:
                return None
            items = self._open_list(path.parent, holder, holder.WhichOneof("kind"))
        return items[key] if key < len(items) else None

    def _slot(self, path: FieldPath) -> Value:
        """The Value at the path. One that is new has no kind yet."""
        key = path.last
        if isinstance(key, str):
            fields = self._maps.get(path.parent_key)
            if fields is None:
                holder = self._slot(path.parent)
                fields = self._open_map(path.parent, holder, _claim(holder, path.parent, "struct_value"))
            return fields[key]
        items = self._lists.get(path.parent_key)
        if items is None:
            holder = self._slot(self._list_path(path))
            items = self._open_list(path.parent, holder, _claim(holder, path.parent, "list_value"))
        for _ in range(key + 1 - len(items)):
            items.add(null_value=NULL_VALUE)
        return items[key]

    @staticmethod
    def _list_path(item: FieldPath) -> FieldPath:
        if item.parent is ROOT:
            raise ShapeError("the object", "a map", "a list")
        return item.parent

    def _open_map(self, path: FieldPath, holder: Value, kind: str | None) -> "MessageMap[str, Value]":
        if kind != "struct_value":
            raise ShapeError(str(path), _describe(holder), "a map")
        fields = self._maps[path.key] = holder.struct_value.fields
        return fields

    def _open_list(self, path: FieldPath, holder: Value, kind: str | None) -> "RepeatedCompositeFieldContainer[Value]":
        if kind != "list_value":
            raise ShapeError(str(path), _describe(holder), "a list")
        items = self._lists[path.key] = holder.list_value.values
        return items


class Snapshot(Document):
    """A Document that is only read, and often at the same paths. Callers share the values, and must not change them."""

    __slots__ = ("_values",)

    def __init__(self, struct: Struct) -> None:
        super().__init__(struct)
        self._values: dict[str, Json] = {}

    def get(self, path: FieldPath) -> Json:
        value = self._values.get(path.key)
        if value is None:
            value = self._values[path.key] = Document.get(self, path)
        return value


def _claim(holder: Value, path: FieldPath, wanted: str) -> str | None:
    """The kind of container that a write finds. As in Go, a null makes way in a list, but not in a map."""
    kind = holder.WhichOneof("kind")
    if kind is None or (kind == "null_value" and isinstance(path.last, int)):
        getattr(holder, wanted).SetInParent()
        return wanted
    return kind


def _describe(value: Value) -> str:
    return _KINDS.get(value.WhichOneof("kind") or "", "null")
