"""Maps that stay as protobuf bytes until a template first looks inside. Most of a request is never read."""

from collections.abc import Callable
from typing import Any

from function.gotemplate.kinds import Map, Value
from function.values.go.json import whole_as_int
from function.values.proto.wire import parse_shallow, parse_shallow_list
from function.values.work import enter, spend

_BYTES_PER_UNIT = 256


def _reading_first(name: str) -> Callable[..., Any]:
    method = getattr(dict, name)

    def call(self: "UnreadMap", *arguments: Any) -> Any:
        self.read()
        return method(self, *arguments)

    return call


class UnreadMap(Map):
    """Any use fills in one level and turns it into a Map, which is as fast as a dict."""

    __slots__ = ()

    def __init__(self, source: bytes | Map) -> None:
        """From a Struct's bytes, or as a copy of a map that no template can reach."""
        self.source = source

    def deep_copy(self) -> "UnreadMap":
        """All copies read one map, and so share its text."""
        if isinstance(self.source, bytes):
            self.source = UnreadMap(self.source)
        spend(1)
        return UnreadMap(self.source)

    def read(self) -> None:
        # Keeping the bytes would hold them once for each level around them.
        source, self.source = self.source, b""
        self.__class__ = Map  # type: ignore[assignment]
        if not isinstance(source, bytes):
            enter(1, 2 * len(source))
            self.update([(key, _copy(item, 1)) for key, item in source.items()])
            return
        fields = parse_shallow(source).fields
        enter(1, len(fields) + len(source) // _BYTES_PER_UNIT)
        for key in fields:
            item = fields[key]
            # Most values are strings or maps, and asking for those costs less than asking for the kind.
            self[key] = item.string_value or (UnreadMap(wire) if (wire := item.struct_value) else _value(item, 1))

    __contains__ = _reading_first("__contains__")
    __eq__ = _reading_first("__eq__")
    __getitem__ = _reading_first("__getitem__")
    __iter__ = _reading_first("__iter__")
    __len__ = _reading_first("__len__")
    __setitem__ = _reading_first("__setitem__")
    get = _reading_first("get")
    items = _reading_first("items")
    keys = _reading_first("keys")
    pop = _reading_first("pop")
    values = _reading_first("values")


def _copy(value: Value, depth: int) -> Value:
    if type(value) is list:
        enter(depth, 2 * len(value))
        return [_copy(item, depth + 1) for item in value]
    return UnreadMap(value) if isinstance(value, Map) else value


def _value(value: Any, depth: int) -> Value:
    kind = value.WhichOneof("kind")
    if kind == "struct_value":
        return UnreadMap(value.struct_value)
    if kind == "list_value":
        wire = value.list_value
        enter(depth, len(wire) // _BYTES_PER_UNIT)
        items = parse_shallow_list(wire).values
        enter(depth, len(items))
        return [item.string_value or _value(item, depth + 1) for item in items]
    if kind == "number_value":
        return whole_as_int(value.number_value)
    return None if kind is None or kind == "null_value" else getattr(value, kind)
