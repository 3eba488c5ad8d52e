"""Compares what two schemas say about one value: its enum, bounds, pattern, format, default and list type."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from function.schema.keywords import LIST_KEYS, LIST_TYPE, Schema, canonical, is_finite
from function.schema.upgrade.rules import Change, Site, from_to
from function.values import Json
from function.values.formats import CHECKED_FORMATS
from function.values.hints import quote

_MAP_TYPE = "x-kubernetes-map-type"
_REFUSED = "Objects that were valid may be refused: revert it, or make the change in a new version."
_OPEN_FORMATS = ("", "int64", "double", "password")
_NARROWED_FORMATS = (("int64", "int32"), ("double", "float"))
_SHOWN_VALUES = 8


def compare_values(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    for compare in (_enum, _bounds, _steps, _text, _list_type):
        yield from compare(old, new, site)
    if old.get("nullable") and not new.get("nullable"):
        message = f"nullable {from_to(True, False)} A null is then dropped, defaulted or refused: revert it."
        yield site.change("nullable-removed", message, "nullable")
    if canonical(before := old.get("default")) != canonical(after := new.get("default")):
        message = f"the default {from_to(before, after)} Check the objects that leave this field out."
        yield site.change("default-changed", message, "default")
    if (before := old.get(_MAP_TYPE, "granular")) != (after := new.get(_MAP_TYPE, "granular")):
        yield _merging(site, _MAP_TYPE, before, after)


def _enum(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    if "enum" not in new:
        return
    if "enum" not in old:
        yield site.change("enum-added", f"took any value, and now only {_some(new['enum'])}. {_REFUSED}", "enum")
        return
    kept = set(map(canonical, new["enum"]))
    if lost := [value for value in old["enum"] if canonical(value) not in kept]:
        message = f"the enum loses {_some(lost)}, leaving {_some(new['enum'])}. {_REFUSED}"
        yield site.change("enum-value-removed", message, "enum")


def _some(values: list[Json]) -> str:
    rest = len(values) - _SHOWN_VALUES
    return ", ".join(map(quote, values[:_SHOWN_VALUES])) + (f" and {rest} more" if rest > 0 else "")


def _bounds(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    for size in ("Length", "Items", "Properties"):
        least, most = f"min{size}", f"max{size}"
        if new.get(least, 0) > old.get(least, 0):
            yield _tightened(site, least, old.get(least), new[least])
        if most in new and (most not in old or new[most] < old[most]):
            yield _tightened(site, most, old.get(most), new[most])
    for keyword, flag in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if keyword in new and (keyword not in old or _tightness(new, keyword, flag) > _tightness(old, keyword, flag)):
            before, after = (
                f"{quote(each[keyword])}, exclusive" if keyword in each and flag in each else each.get(keyword)
                for each in (old, new)
            )
            yield _tightened(site, keyword, before, after)


def _tightness(schema: Schema, keyword: str, flag: str) -> tuple[float, bool]:
    bound, exclusive = schema[keyword] * (1 if keyword == "minimum" else -1), flag in schema
    if schema.get("type") == "integer" and is_finite(bound):
        return (floor(bound) + 1 if exclusive else ceil(bound)), False
    return bound, exclusive


def _steps(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    before, after = old.get("multipleOf", 1 if old.get("type") == "integer" else None), new.get("multipleOf")
    if not after or before == after:
        return
    if not (before and is_finite(before) and is_finite(after)) or Fraction(str(before)) % Fraction(str(after)):
        yield _tightened(site, "multipleOf", old.get("multipleOf"), after)


def _tightened(site: Site, keyword: str, before: Json, after: Json) -> Change:
    return site.change("bound-tightened", f"{keyword} {from_to(before, after)} {_REFUSED}", keyword)


def _text(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    if "pattern" in new and old.get("pattern") != new["pattern"]:
        message = f"the pattern {from_to(old.get('pattern'), new['pattern'])} {_REFUSED}"
        yield site.change("pattern-changed", message, "pattern")
    before, after = (each.get("format", "").replace("-", "") for each in (old, new))
    if before == after or after in _OPEN_FORMATS:
        return
    message = f"the format {from_to(old.get('format'), new['format'])}"
    if after in CHECKED_FORMATS or (before, after) in _NARROWED_FORMATS:
        yield site.change("format-tightened", f"{message} {_REFUSED}", "format")
    else:
        yield site.change("unclassified", f"{message} Check that the live values fit it.", "format")


def _list_type(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    before, after = old.get(LIST_TYPE, "atomic"), new.get(LIST_TYPE, "atomic")
    if new.get("uniqueItems") and not old.get("uniqueItems") and before == "atomic":
        yield site.change("list-type-tightened", f"uniqueItems {from_to(False, True)} {_REFUSED}", "uniqueItems")
    if before != after:
        if after == "atomic" or before == "map":
            yield _merging(site, LIST_TYPE, before, after)
        else:
            yield site.change("list-type-tightened", f"{LIST_TYPE} {from_to(before, after)} {_REFUSED}", LIST_TYPE)
    elif after == "map":
        old_keys, new_keys = (set(map(str, each.get(LIST_KEYS, ()))) for each in (old, new))
        if old_keys - new_keys:
            message = f"{LIST_KEYS} {from_to(old[LIST_KEYS], new.get(LIST_KEYS))} {_REFUSED}"
            yield site.change("list-type-tightened", message, LIST_KEYS)
        elif old_keys != new_keys:
            yield _merging(site, LIST_KEYS, old.get(LIST_KEYS), new[LIST_KEYS])


def _merging(site: Site, keyword: str, before: Json, after: Json) -> Change:
    message = f"{keyword} {from_to(before, after)} Server-side apply merges it differently: check who shares it."
    return site.change("unclassified", message, keyword)
