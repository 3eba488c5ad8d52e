"""Takes away from a value all that a test does not need."""

from collections.abc import Callable, Iterator
from itertools import combinations

from function.schema.keywords import Path
from function.tools.samples.trees import keys_of, parts, replaced, value_at
from function.values import Json

_MOST_PAIRED = 8


def shrunk(value: Json, roots: list[Path], holds: Callable[[Json], bool]) -> Json:
    """A value that `holds`, and from which no field or item below the roots can be taken so that it still does."""
    while True:
        before = value
        for root in roots:
            value = _shrunk_at(value, root, holds)
        if value is before and (value := _without_a_pair(value, roots, holds)) is before:
            return value


def _shrunk_at(value: Json, path: Path, holds: Callable[[Json], bool]) -> Json:
    size = len(keys_of(value_at(value, path)))
    # All at once, then by halves: most of a full XR has nothing to do with a finding.
    while size:
        end = len(keys_of(value_at(value, path)))
        while end > 0:
            keys = keys_of(value_at(value, path))[max(end - size, 0) : end]
            if holds(smaller := _without(value, path, keys)):
                value = smaller
            end -= size
        size //= 2
    for key in keys_of(value_at(value, path)):
        value = _shrunk_at(value, (*path, key), holds)
    return value


def _without_a_pair(value: Json, roots: list[Path], holds: Callable[[Json], bool]) -> Json:
    """A rule may ask for both of two fields, or neither."""

    def smaller() -> Iterator[Json]:
        for root in roots:
            for path, part in parts(value_at(value, root), root):
                if isinstance(part, dict) and len(part) <= _MOST_PAIRED:
                    yield from (_without(value, path, list(pair)) for pair in combinations(part, 2))

    return next(filter(holds, smaller()), value)


def _without(value: Json, path: Path, keys: list[str | int]) -> Json:
    part = value_at(value, path)
    left = {key: part[key] for key in keys_of(part) if key not in keys}
    return replaced(value, path, left if isinstance(part, dict) else list(left.values()))
