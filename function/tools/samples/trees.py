"""Reading and changing a value by path. A change gives a new value, which shares the rest with the old."""

from collections.abc import Iterator

from function.schema.keywords import Path
from function.values import Json
from function.values.document import ABSENT


def value_at(value: Json, path: Path) -> Json:
    for key in path:
        if isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            value = value.get(key, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def replaced(value: Json, path: Path, new: Json) -> Json:
    """The path's parent must exist. ABSENT removes the field or item."""
    if not path:
        return new
    key, copy = path[0], value.copy()
    inner = replaced(value_at(value, (key,)), path[1:], new)
    if inner is not ABSENT:
        copy[key] = inner
    elif value_at(value, (key,)) is not ABSENT:
        del copy[key]
    return copy


def keys_of(value: Json) -> list[str | int]:
    return list(value) if isinstance(value, dict) else list(range(len(value))) if isinstance(value, list) else []


def parts(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """The value and all that it holds, each before its own parts."""
    yield path, value
    for key in keys_of(value):
        yield from parts(value[key], (*path, key))


def general(path: Path) -> Path:
    """The same path for every item of a list."""
    return tuple(0 if isinstance(key, int) else key for key in path)
