"""CEL's values in Python. JSON's are themselves and bytes are `bytes`; the others are defined here."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar

from function.expressions.model import EvaluationError, LazyList, LazyMap
from function.values import Json
from function.values.go.strconv import INT64_MAX, INT64_MIN
from function.values.work import spend

UINT64_MAX = 2**64 - 1
SECOND = 10**9
_TIMESTAMPS = range(-62_135_596_800 * SECOND, 253_402_300_800 * SECOND)


class UInt(int):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Type:
    name: str


@dataclass(slots=True, eq=False)
class Optional:
    """The empty one is NONE."""

    value: Json


NONE = Optional(None)


@dataclass(frozen=True, slots=True, order=True)
class Timestamp:
    nanoseconds: int
    """Since 1970."""

    def __post_init__(self) -> None:
        if self.nanoseconds not in _TIMESTAMPS:
            raise EvaluationError("the timestamp is out of range: its year must be from 1 to 9999")


@dataclass(frozen=True, slots=True, order=True)
class Duration:
    nanoseconds: int

    def __post_init__(self) -> None:
        if not INT64_MIN <= self.nanoseconds <= INT64_MAX:
            raise EvaluationError("the duration is out of range: the limit is about 292 years")


class BoolKey(Enum):
    """A bool as a map's key, since a dict takes True for 1."""

    FALSE = False
    TRUE = True


_KINDS: dict[type, str] = {
    type(None): "null",
    bool: "bool",
    UInt: "uint",
    int: "int",
    float: "double",
    str: "string",
    bytes: "bytes",
    list: "list",
    LazyList: "list",
    dict: "map",
    LazyMap: "map",
    Type: "type",
    Optional: "optional",
    Timestamp: "timestamp",
    Duration: "duration",
}
_TYPE_NAMES = {
    "null": "null_type",
    "optional": "optional_type",
    "timestamp": "google.protobuf.Timestamp",
    "duration": "google.protobuf.Duration",
}
TYPE_OF_KIND = {name: Type(_TYPE_NAMES.get(name, name)) for name in _KINDS.values()}
TYPES = {each.name: each for each in TYPE_OF_KIND.values()}
NUMBERS = frozenset(("int", "uint", "double"))


class Opaque(ABC):
    """A value of one of Kubernetes' libraries, such as a URL. Defining a subclass adds its type."""

    KIND: ClassVar[str]
    TYPE: ClassVar[str]

    def __init_subclass__(cls) -> None:
        _KINDS[cls] = cls.KIND
        TYPES[cls.TYPE] = TYPE_OF_KIND[cls.KIND] = Type(cls.TYPE)

    @abstractmethod
    def text(self) -> str:
        """What stands for it in JSON and in text."""

    def identity(self) -> str:
        """The same for equal values of its type, and only for them."""
        return self.text()


def kind(value: Json) -> str:
    """The name of a value's type, as messages and signatures write it."""
    try:
        return _KINDS[type(value)]
    except KeyError:
        for base in type(value).__mro__:
            if base in _KINDS:
                return _KINDS.setdefault(type(value), _KINDS[base])
    raise EvaluationError("a value is not JSON")


def a_kind(value: Json) -> str:
    return with_article(kind(value))


def with_article(name: str) -> str:
    return name if name in ("null", "bytes") else f"an {name}" if name in ("int", "optional", "IP") else f"a {name}"


def checked_int(number: int) -> int:
    if INT64_MIN <= number <= INT64_MAX:
        return number
    raise EvaluationError("integer overflow: the result does not fit an int, which has 64 bits")


def checked_uint(number: int) -> UInt:
    if 0 <= number <= UINT64_MAX:
        return UInt(number)
    raise EvaluationError("integer overflow: the result does not fit a uint, which has 64 bits and no sign")


def stored_key(key: Json) -> Json:
    return (BoolKey.TRUE if key else BoolKey.FALSE) if type(key) is bool else key


def written_key(key: Json) -> Json:
    return key.value if type(key) is BoolKey else key


def whole_map(value: Json) -> dict[Json, Json]:
    """A map as a dict, which the caller must not change."""
    entries: dict[Json, Json] = value if isinstance(value, dict) else value.plain()
    return entries


def ordered_keys(value: Json) -> list[Json]:
    """A map's keys as CEL values: bools, then numbers, then strings."""
    if not isinstance(value, dict):
        keys: list[Json] = value.keys()
        spend(len(keys))
        return keys
    text_size = sum(len(key) for key in value if type(key) is str)
    spend(len(value) + text_size * len(value).bit_length() // 512)
    if all(type(key) is str for key in value):
        return sorted(value)
    return sorted(map(written_key, value), key=lambda key: (type(key) is str, type(key) is not bool, key))
