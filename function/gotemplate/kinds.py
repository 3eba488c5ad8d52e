"""The Go types that a template can meet, beyond JSON's.

Plain `int` is int64, `list` is []any, `dict` is map[string]any, and None is nil. Each other type is a class that has
`go_type`. A template can tell them all apart: by `typeOf`, and by which functions take them.
"""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeAlias

from function.values.go.strings import in_byte_order
from function.values.work import SHORT_TEXT, enter, spend, spend_on_text

Value: TypeAlias = Any


class Int(int):
    __slots__ = ()
    go_type = "int"


class Unsigned(int):
    __slots__ = ()
    go_type = "uint64"


class Byte(Unsigned):
    __slots__ = ()
    go_type = "uint8"


class Nil:
    """A list or map that is nil. It is empty, but JSON has null for it, and `set` refuses it."""

    __slots__ = ()


class NilList(Nil, list[Value]):
    go_type = "[]interface {}"


class Strings(list[Value]):
    go_type = "[]string"


class NilStrings(Nil, Strings):
    pass


class Ints(list[Value]):
    go_type = "[]int"


class Lists(list[Value]):
    go_type = "[][]interface {}"


class Bytes(list[Value]):
    go_type = "[]uint8"


class NilBytes(Nil, Bytes):
    pass


class Map(dict[str, Value]):
    """The same to a template as a plain dict."""

    __slots__ = ("source",)
    go_type = "map[string]interface {}"
    source: "bytes | Map"


class NilMap(Nil, Map):
    pass


class StringMap(dict[str, Value]):
    go_type = "map[string]string"


class BytesMap(dict[str, Value]):
    go_type = "map[string][]uint8"


class NilBytesMap(Nil, BytesMap):
    pass


class AnyMap(dict[Value, Value]):
    go_type = "map[interface {}]interface {}"


class Object:
    """A value with fields or methods. Unless it is also a number, it is true and never empty."""

    __slots__ = ()
    go_type: ClassVar[str]
    go_kind: ClassVar[str] = "struct"
    members: ClassVar[dict[str, tuple[str, Callable[..., Value]]]] = {}
    """By name: the parameters, as `define` takes them, and what is called with the object and the arguments."""

    def text(self) -> str:
        """What `%v` prints."""
        raise NotImplementedError

    def as_json(self) -> Value:
        return self.text()

    def as_yaml(self) -> Value:
        return self.text()


_PLAIN_TYPES = {
    str: "string",
    int: "int64",
    float: "float64",
    bool: "bool",
    complex: "complex128",
    list: NilList.go_type,
    dict: Map.go_type,
    type(None): "<nil>",
}


def type_of(value: Value) -> str:
    return _PLAIN_TYPES.get(type(value)) or str(value.go_type)


def kind_of(value: Value) -> str:
    if isinstance(value, Object):
        return value.go_kind
    for kind, name in ((str, "string"), (list, "slice"), (dict, "map"), (type(None), "invalid")):
        if isinstance(value, kind):
            return name
    return type_of(value)


def is_map(value: Value) -> bool:
    """Whether it is a map[string]any."""
    return type(value) is dict or isinstance(value, Map)


def zero_item(mapping: Value) -> Value:
    """What a map gives for a key that it lacks."""
    return "" if isinstance(mapping, StringMap) else NilBytes() if isinstance(mapping, BytesMap) else None


def spend_on_keys(keys: Iterable[Value], times: int = 1) -> None:
    """Call before looking them up or sorting them. To tell that two long keys are equal is to read both."""
    for key in keys:
        if type(key) is str and len(key) > SHORT_TEXT:
            spend_on_text(len(key) * times)


def sorted_keys(mapping: Value) -> list[Value]:
    spend(len(mapping))
    spend_on_keys(mapping, len(mapping).bit_length() // 4 + 1)
    if isinstance(mapping, AnyMap):
        return sorted(mapping, key=_key_order)
    return in_byte_order(mapping)


def _key_order(key: Value) -> tuple[int, Value]:
    # Go orders keys of different types by where each type lies in memory.
    if isinstance(key, str):
        return 1, key
    if isinstance(key, int | float):
        return 2, key
    return (0, "") if key is None else (3, key.text())


def identity(value: Value, depth: int = 1) -> object:
    """Hashable, and equal for values that are equal to reflect.DeepEqual."""
    if type(value) is str:
        if len(value) > SHORT_TEXT:
            spend_on_text(len(value))
        return value
    parts: Iterable[object]
    if isinstance(value, dict):
        enter(depth, 2 * len(value))
        spend_on_keys(value)
        parts = frozenset((key, identity(item, depth + 1)) for key, item in value.items())
    elif isinstance(value, list):
        enter(depth, 2 * len(value))
        parts = tuple([identity(item, depth + 1) for item in value])
    else:
        return type(value), value
    return type_of(value), isinstance(value, Nil), parts
