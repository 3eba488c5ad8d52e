"""Merging one value into another, with the results that Crossplane's merge policies give. Neither is changed."""

from dataclasses import dataclass

from function.values import Json
from function.values.errors import BadValueError
from function.values.hints import describe_type
from function.values.work import spend


@dataclass(frozen=True, slots=True)
class Merge:
    overwrite: bool
    """Whether the new value wins. Otherwise it only fills in what is absent or empty (`""`, `0`, `false`, `[]`)."""
    append: bool
    """Whether lists are joined."""

    def __call__(self, old: Json, new: Json) -> Json:
        if old is None or new is None:
            return new
        if self.append and type(old) is list and type(new) is list:
            # Only the outermost list drops repeats. Two empty lists give null, as in Crossplane.
            present = set(map(_identity, old))
            return old + [item for item in new if _identity(item) not in present] or None
        return self._combine(old, new)

    def _combine(self, old: Json, new: Json) -> Json:
        if type(new) is dict and type(old) is dict:
            spend(len(old) + len(new))
            merged = dict(old)
            for key, item in new.items():
                if item is not None or self.overwrite:
                    merged[key] = self._combine(old[key], item) if key in old else item
            return merged or new
        if self.append and type(new) is list and old is not None:
            if type(old) is not list:
                raise BadValueError(new, f"is a list, which cannot be appended to {describe_type(old)}")
            spend(len(old) + len(new))
            return old + new
        return new if self.overwrite or not old else old


def _identity(value: Json) -> object:
    """Equal for values that are the same in Go, where 1, 1.0 and true all differ."""
    spend(1)
    if type(value) is dict:
        return frozenset((key, _identity(item)) for key, item in value.items())
    if type(value) is list:
        return list, tuple(map(_identity, value))
    return type(value), value


def overlay(under: Json, over: Json) -> Json:
    """The plain deep merge: maps are joined, and anything else in `over` replaces what is under it."""
    if type(under) is not dict or type(over) is not dict:
        return over
    spend(len(under) + len(over))
    return under | {key: overlay(under.get(key), value) for key, value in over.items()}


def same_json(left: Json, right: Json) -> bool:
    """Equality as JSON has it: 1 is 1.0, but not true."""
    spend(1)
    if type(left) is dict and type(right) is dict:
        return left.keys() == right.keys() and all(same_json(item, right[key]) for key, item in left.items())
    if type(left) is list and type(right) is list:
        return len(left) == len(right) and all(map(same_json, left, right))
    return bool(left == right) and (type(left) is bool) == (type(right) is bool)
