"""Equality and order. Numbers compare by value whatever their types; other types never equal each other."""

import math

from function.expressions.kinds import NONE, NUMBERS, Opaque, Optional, a_kind, kind, whole_map, written_key
from function.expressions.model import EvaluationError
from function.values import Json
from function.values.document import ABSENT
from function.values.work import SHORT_TEXT, enter, spend, spend_on_text

ORDERED = ("int", "uint", "double", "bool", "string", "bytes", "timestamp", "duration")
OPTIONAL_COMPARED = "an optional never equals a plain value. Give it a default, as in x.orValue('')."


def equal(left: Json, right: Json, depth: int = 1) -> bool:
    sort, other = kind(left), kind(right)
    if sort != other:
        if "optional" in (sort, other):
            # As "false", a forgotten orValue() in a condition would delete the resource.
            raise EvaluationError(OPTIONAL_COMPARED)
        if "null" not in (sort, other) and (isinstance(left, Opaque) or isinstance(right, Opaque)):
            raise EvaluationError(f"{a_kind(left)} never equals {a_kind(right)}. Convert one, as with string(x).")
        if sort not in NUMBERS or other not in NUMBERS:
            return False
        return bool(float(left) == float(right) if "double" in (sort, other) else left == right)
    if sort == "list":
        if len(left) != len(right):
            return False
        enter(depth, len(left) + 3)
        return all(equal(a, b, depth + 1) for a, b in zip(left, right, strict=True))
    if sort == "map":
        return _equal_maps(whole_map(left), whole_map(right), depth)
    if sort == "optional":
        enter(depth, 1)
        return left is right if left is NONE or right is NONE else equal(left.value, right.value, depth + 1)
    if sort in ("string", "bytes") and len(left) > SHORT_TEXT and len(left) == len(right):
        spend_on_text(len(left))
    return bool(left.identity() == right.identity() if isinstance(left, Opaque) else left == right)


def _equal_maps(left: dict[Json, Json], right: dict[Json, Json], depth: int) -> bool:
    if len(left) != len(right):
        return False
    enter(depth, len(left) + 3)
    for key, value in left.items():
        if type(key) is str and len(key) > SHORT_TEXT:
            spend_on_text(len(key))
        found = right.get(key, ABSENT)
        if found is ABSENT or not equal(value, found, depth + 1):
            return False
    return True


def holds_only_plain_values(items: list[Json]) -> bool:
    """Whether each item can be compared with a string without an error."""
    return not any(issubclass(each, (Optional, Opaque)) for each in set(map(type, items)))


def fingerprint(value: Json) -> object:
    """Equal for equal values, and hashable, so that set operations take linear time.

    It is text, because tuples of numbers can be chosen to share one hash.
    """
    pieces: list[str] = []
    return "".join(pieces) if _describe(value, pieces, 1) else object()


def _describe(value: Json, pieces: list[str], depth: int) -> bool:
    """False for a value that holds NaN, and so equals nothing."""
    sort = kind(value)
    enter(depth, 2)
    if sort in ("string", "bytes"):
        spend_on_text(2 * len(value))
        pieces += (f"{sort}{len(value)}:", value if sort == "string" else value.decode("latin-1"))
    elif sort in NUMBERS:
        pieces.append(f"#{value if sort == 'double' and not value.is_integer() else int(value)};")
        return not math.isnan(value)
    elif sort == "list":
        pieces.append(f"[{len(value)}:")
        return all(_describe(item, pieces, depth + 1) for item in value)
    elif sort == "map":
        by_key = {str(fingerprint(written_key(key))): item for key, item in whole_map(value).items()}
        pieces.append(f"{{{len(by_key)}:")
        keys = sorted(by_key)
        pieces += keys
        spend(3 + len(keys))
        return all(_describe(by_key[key], pieces, depth + 1) for key in keys)
    elif sort == "optional":
        pieces.append("none" if value is NONE else "?")
        return _describe(value.value, pieces, depth + 1)
    elif isinstance(value, Opaque):
        pieces.append(sort)
        return _describe(value.identity(), pieces, depth)
    else:
        pieces.append(f"{value!r};")
    return True


def sorted_by(items: list[Json], keys: list[Json]) -> list[Json]:
    """A stable sort, by a key for each item."""
    rounds = len(keys).bit_length()
    spend(2 + len(keys) * (4 + rounds) // 8)
    sorts = set(map(kind, keys))
    # JSON does not tell 1 from 1.0, so a list of its numbers may hold both types.
    if len(sorts) > 1 and not sorts <= NUMBERS:
        raise EvaluationError(f"cannot sort a mix of {' and '.join(sorted(sorts))}. Convert them, as with string(x).")
    if not sorts.issubset(ORDERED):
        raise EvaluationError(f"cannot sort by {a_kind(keys[0])}. Use sortBy(x, x.name) with a string or a number.")
    if sorts & {"string", "bytes"}:
        spend_on_text(sum(map(len, keys)) * rounds // 8)
    elif sorts & {"timestamp", "duration"}:
        keys = [key.nanoseconds for key in keys]
    return [items[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]
