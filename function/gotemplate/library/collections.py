"""Sprig's lists and maps. A list function gives a new list, while `set`, `unset` and the merges change their map."""

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import (
    Lists,
    Nil,
    NilList,
    Strings,
    Value,
    identity,
    is_map,
    sorted_keys,
    spend_on_keys,
    type_of,
)
from function.gotemplate.library.numbers import whole
from function.gotemplate.printing import joined, string_of
from function.gotemplate.unread import UnreadMap
from function.values.go.strings import in_byte_order
from function.values.work import enter, spend, spend_on_text

Mapping = dict[str, Value]

# Copying a reference costs far less than the unit that reading a value does.
_REFERENCES_PER_UNIT = 8


def _list(value: Value) -> list[Value]:
    if not isinstance(value, list):
        raise CallError(f"needs a list, and is given {'nothing' if value is None else type_of(value)}")
    return value


def _to_copy(value: Value) -> list[Value]:
    spend(len(_list(value)) // _REFERENCES_PER_UNIT)
    return _list(value)


def _identities(value: Value) -> list[object]:
    spend(len(_list(value)) // 2)
    return [identity(item) for item in value]


define("list tuple", "any...")(lambda *items: list(items))
define("append push mustAppend mustPush", "any any")(lambda items, item: [*_to_copy(items), item])
define("prepend mustPrepend", "any any")(lambda items, item: [item, *_to_copy(items)])
define("first mustFirst", "any")(lambda items: items[0] if _list(items) else None)
define("last mustLast", "any")(lambda items: items[-1] if _list(items) else None)
define("rest mustRest", "any")(lambda items: items[1:] if _to_copy(items) else NilList())
define("initial mustInitial", "any")(lambda items: items[:-1] if _to_copy(items) else NilList())
define("reverse mustReverse", "any")(lambda items: _to_copy(items)[::-1])
define("compact mustCompact", "any")(lambda items: list(filter(None, _to_copy(items))))
define("concat", "any...")(lambda *lists: [item for items in lists for item in _to_copy(items)] or NilList())
define("has mustHas", "any any")(lambda item, items: items is not None and identity(item) in _identities(items))


@define("uniq mustUniq", "any")
def _unique(items: Value) -> list[Value]:
    firsts: dict[object, Value] = {}
    for key, item in zip(_identities(items), items, strict=True):
        firsts.setdefault(key, item)
    return list(firsts.values())


@define("without mustWithout", "any any...")
def _without(items: Value, *unwanted: Value) -> list[Value]:
    keys = set(map(identity, unwanted))
    return [item for key, item in zip(_identities(items), items, strict=True) if key not in keys]


@define("slice mustSlice", "any any...")
def _slice(items: Value, start: Value = 0, *more: Value) -> Value:
    if not _to_copy(items):
        return None
    first, end = whole(start), whole(more[0]) if more else len(items)
    if not 0 <= first <= end <= len(items):
        raise CallError(f"is given bounds outside the {len(items)} items that there are")
    return type(items)(items[first:end])


@define("chunk mustChunk", "int any")
def _chunk(size: int, items: Value) -> Lists:
    spend(len(_list(items)))
    if size > 0:
        return Lists(items[start : start + size] for start in range(0, len(items), size))
    if size < 0 and (len(items) - 1) // size == -1:
        return Lists()
    if size < 0 and len(items) == 1 and size != -1:
        return Lists([items[:]])
    raise CallError("needs a size above 0")


@define("toStrings", "any")
def _strings(value: Value) -> Strings:
    if isinstance(value, Strings):
        spend(len(value) // _REFERENCES_PER_UNIT)
        return value
    items = value if isinstance(value, list) else [value]
    spend(len(items))
    return Strings(string_of(item) for item in items if item is not None)


@define("sortAlpha", "any")
def _sort(value: Value) -> Strings:
    strings = _strings(value) if isinstance(value, list) else Strings([string_of(value)])
    spend(len(strings))
    spend_on_text(sum(map(len, strings)))
    strings[:] = in_byte_order(strings)
    return strings


define("join", "string any")(lambda separator, items: joined(separator, _strings(items)))


@define("dict", "any...")
def _dict(*items: Value) -> Mapping:
    keys = list(map(string_of, items[::2]))
    spend_on_keys(keys)
    return dict(zip(keys, (*items[1::2], ""), strict=False))


@define("set", "map string any")
def _set(mapping: Mapping, key: str, value: Value) -> Mapping:
    if isinstance(mapping, Nil):
        raise CallError('is given no map to write to. Add "| default dict"')
    mapping[key] = value
    return mapping


@define("unset", "map string")
def _unset(mapping: Mapping, key: str) -> Mapping:
    mapping.pop(key, None)
    return mapping


@define("omit", "map string...")
def _omit(mapping: Mapping, *keys: str) -> Mapping:
    spend(len(mapping) // 2)
    unwanted = set(keys)
    return {key: value for key, value in mapping.items() if key not in unwanted}


define("get", "map string")(lambda mapping, key: mapping.get(key, ""))
define("hasKey", "map string")(lambda mapping, key: key in mapping)
define("pick", "map string...")(lambda mapping, *keys: {key: mapping[key] for key in keys if key in mapping})
define("keys", "map...")(lambda *maps: Strings(key for mapping in maps for key in sorted_keys(mapping)))
define("values", "map")(lambda mapping: [mapping[key] for key in sorted_keys(mapping)])


@define("pluck", "string map...")
def _pluck(key: str, *maps: Mapping) -> list[Value]:
    spend_on_keys([key], len(maps))
    return [mapping[key] for mapping in maps if key in mapping]


@define("dig", "any...")
def _dig(*arguments: Value) -> Value:
    keys = arguments[:-2]
    if set(map(type, keys)) != {str}:
        raise CallError("takes one or more strings as keys, then a default, then a map")
    spend_on_keys(keys)
    fallback, value = arguments[-2:]
    for key in keys:
        if not is_map(value):
            raise CallError(f"needs a map to look in, and meets {'nothing' if value is None else type_of(value)}")
        if key not in value:
            return fallback
        value = value[key]
    return value


def _merge_into(target: Mapping, source: Mapping, overwrite: bool, depth: int) -> None:
    enter(depth, len(source))
    spend_on_keys(source)
    for key, new in list(source.items()):
        old = target.get(key)
        if isinstance(new, dict) and isinstance(old, dict) and not isinstance(old, Nil):
            _merge_into(old, new, overwrite, depth + 1)
            if old:
                continue
        if overwrite or (new is not None and not old):
            target[key] = new


def _merged(target: Mapping, sources: tuple[Mapping, ...], overwrite: bool) -> Mapping:
    for source in sources:
        if isinstance(target, Nil) and not isinstance(source, Nil):
            target = {}
        _merge_into(target, source, overwrite, 1)
    return target


define("merge mustMerge", "map map...")(lambda target, *sources: _merged(target, sources, False))
define("mergeOverwrite mustMergeOverwrite", "map map...")(lambda target, *sources: _merged(target, sources, True))


@define("deepCopy mustDeepCopy", "any")
def _deep_copy(value: Value) -> Value:
    if value is None:
        raise CallError("is given nothing to copy")
    return _copied(value, 1)


def _copied(value: Value, depth: int) -> Value:
    if type(value) is UnreadMap:
        return value.deep_copy()
    if not isinstance(value, list | dict):
        return value
    enter(depth, len(value) + 1)
    if isinstance(value, dict):
        return type(value)({key: _copied(item, depth + 1) for key, item in value.items()})
    return type(value)([_copied(item, depth + 1) for item in value])
