"""Cutting an object down to the fields that some managers own, by its `metadata.managedFields`."""

import json
from collections.abc import Iterator, Mapping, Sequence

from function.values import Json
from function.values.proto.wire import WireMap
from function.values.work import built, enter, spend

Fields = Mapping[str, Json]
"""One level of a `fieldsV1`. Keys are `f:NAME` in a map; `k:KEYS`, `v:VALUE` or `i:INDEX` in a list; "." for itself."""

# Everyone writes to these, so they are never owned whole.
_SHARED = {("f:metadata",), *(("f:metadata", f"f:{key}") for key in ("labels", "annotations", "finalizers"))}


def owned_part(live: Fields, ours: Sequence[Fields], others: Sequence[Fields]) -> dict[str, Json]:
    """It reads only what `ours` list, and as much of `others` as it needs."""
    part: dict[str, Json] = _cut(live, ours, others, ())
    return part


def plain(value: Json) -> Json:
    """The value with nothing left as bytes."""
    if isinstance(value, WireMap):
        return value.whole()
    return [plain(item) for item in value] if type(value) is list else value


def below(sets: Sequence[Fields], key: str) -> list[Fields]:
    spend(len(sets))
    return [inner for fields in sets if isinstance(inner := fields.get(key), Mapping)]


def members(sets: Sequence[Fields]) -> list[str]:
    spend(sum(map(len, sets)) // 4)
    return sorted({key for fields in sets for key in fields if key != "."})


def _cut(value: Json, ours: Sequence[Fields], others: Sequence[Fields], at: tuple[str, ...]) -> Json:
    if not isinstance(value, Mapping | list):
        return value
    keys = members(ours)
    enter(len(at), 3 * len(keys))
    if not keys and not _is_shared(others, at):
        return plain(value)
    if isinstance(value, list):
        items = _owned_items(value, keys, _members_at(others, at))
        return [_cut(item, below(ours, key), others, (*at, key)) for key, item in items]
    owned = (key for key in keys if key.startswith("f:") and key[2:] in value)
    return {key[2:]: _cut(value[key[2:]], below(ours, key), others, (*at, key)) for key in owned}


def _is_shared(others: Sequence[Fields], at: tuple[str, ...]) -> bool:
    """A leaf is an atomic value, unless someone owns a part of it. Then it was applied empty."""
    return bool(_members_at(others, at)) or not at or at in _SHARED


def _members_at(sets: Sequence[Fields], at: tuple[str, ...]) -> list[str]:
    for key in at:
        sets = below(sets, key)
    return members(sets)


def _owned_items(items: list[Json], keys: list[str], theirs: list[str]) -> Iterator[tuple[str, Json]]:
    """In the live list's order. A key leaves out the key fields that its item lacks, so the longest match wins."""
    by_fields: dict[tuple[str, ...], dict[str, str]] = {}
    spend(len(theirs))
    for key in (*theirs, *keys):
        if key.startswith("k:") and isinstance(named := _parsed(key), dict):
            names = tuple(sorted(named))
            by_fields.setdefault(names, {})[_identity([named[name] for name in names])] = key
    by_fields = dict(sorted(by_fields.items(), key=lambda each: -len(each[0])))
    by_value = {_identity(_parsed(key)): key for key in keys if key.startswith("v:")}
    ours = set(keys)
    spend(len(items) * (2 + sum(3 + len(names) // 4 for names in by_fields)))
    for index, item in enumerate(map(plain, items)):
        found = [f"i:{index}" if f"i:{index}" in ours else None, by_value.get(_identity(item)) if by_value else None]
        if isinstance(item, dict):
            found += [owned.get(_identity([item.get(name) for name in names])) for names, owned in by_fields.items()]
        if (owner := next(filter(None, found), "")) in ours:
            yield owner, item


def _parsed(key: str) -> Json:
    try:
        # The wire has only floats.
        return json.loads(key[2:], parse_int=float)
    except (ValueError, RecursionError):
        return None


def _identity(value: Json) -> str:
    return built(json.dumps(value, sort_keys=True))
