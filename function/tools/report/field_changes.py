"""The fields in which two JSON values differ."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import Enum
from typing import NamedTuple

from function.values import Json

FieldPath = tuple[str | int, ...]


class Absent(Enum):
    ABSENT = "absent"


ABSENT = Absent.ABSENT


class FieldChange(NamedTuple):
    # An index counts in the new list, or in the old one for an item that is removed.
    path: FieldPath
    old: Json
    new: Json


def changes(old: Json, new: Json) -> list[FieldChange]:
    """In order of key. What only one side has is one change, with ABSENT for the other side."""
    return list(_changes(old, new, ()))


def _changes(old: Json, new: Json, path: FieldPath) -> Iterator[FieldChange]:
    if same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _changes(old.get(key, ABSENT), new.get(key, ABSENT), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_changes(old, new, path)
    else:
        yield FieldChange(path, old, new)


def same(old: Json, new: Json) -> bool:
    """Equality as JSON has it: 1 is 1.0, but not true."""
    if old is new:
        return True
    if old != new:
        return False
    if isinstance(old, dict):
        return all(same(item, new[key]) for key, item in old.items())
    if isinstance(old, list):
        return all(map(same, old, new))
    return isinstance(old, bool) == isinstance(new, bool)


def _list_changes(old: list[Json], new: list[Json], path: FieldPath) -> Iterator[FieldChange]:
    """Aligns the lists first, so that one item put in front is one change."""
    if len(old) == len(new):
        runs = [(0, len(old), 0, len(new))]
    else:
        matcher = SequenceMatcher(None, [frozen(item) for item in old], [frozen(item) for item in new])
        runs = [opcode[1:] for opcode in matcher.get_opcodes()]
    for old_start, old_end, new_start, new_end in runs:
        paired = min(old_end - old_start, new_end - new_start)
        for offset in range(paired):
            yield from _changes(old[old_start + offset], new[new_start + offset], (*path, new_start + offset))
        for index in range(old_start + paired, old_end):
            yield FieldChange((*path, index), old[index], ABSENT)
        for index in range(new_start + paired, new_end):
            yield FieldChange((*path, index), ABSENT, new[index])


def frozen(value: Json) -> object:
    """A hashable stand-in, equal for values that are the `same`."""
    if isinstance(value, dict):
        return frozenset((key, frozen(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(frozen, value))
    return (bool, value) if isinstance(value, bool) else value
