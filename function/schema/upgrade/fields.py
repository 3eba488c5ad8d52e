"""Walks two schemas of one version side by side: types, fields, maps, list items and what is required."""

from collections.abc import Iterator

from function.schema.keywords import EMBEDDED, IMPLICIT, INT_OR_STRING, OPEN, RULES, Schema, canonical
from function.schema.upgrade.alternatives import KEYWORDS, TooManyCasesError, newly_refused
from function.schema.upgrade.cel import compare_rules
from function.schema.upgrade.rules import Change, Site, field_path, from_to
from function.schema.upgrade.values import compare_values
from function.values import Json
from function.values.work import spend

_MAP = "additionalProperties"
_ANY, _EITHER = "any", "int-or-string"
_SCALARS = ("string", "integer", "number", "boolean", _EITHER)
_BOTH_TYPES = ([{"type": "integer"}, {"type": "string"}], [{"type": "string"}, {"type": "integer"}])
_UNSUPPORTED = ("$ref", "patternProperties", "dependencies", "additionalItems", "definitions")
# These check an object after its defaults are filled in. allOf and anyOf may contain the others.
_WHOLE_OBJECT_CHECKS = ("maxProperties", "oneOf", "not", "allOf", "anyOf", RULES)
_PROSE = ("description", "title", "example", "externalDocs")
_NEW_VERSION = "Revert it, or make the change in a new version."
_IMPLICIT_FIELDS = {name: {"type": "string"} for name in IMPLICIT} | {"metadata": {"type": "object", OPEN: True}}
_NODE_WORK = 20
_SHOWN_FACTS = 6


def compare_schemas(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    # A map's schema may be compared with any number of fields.
    spend(_NODE_WORK + len(old.get("enum", ())) + len(new.get("enum", ())))
    if old == new:
        return
    before, after = _type(old), _type(new)
    if before != after:
        message = f"the type {from_to(before, after)}"
        if after != _ANY and not (after == _EITHER and before in ("integer", "string")):
            yield site.change("type-changed", f"{message} Existing values may not fit. {_NEW_VERSION}", "type")
            return
        yield site.change("type-widened", f"{message} Check that every client reads the new values.", "type")
    yield from compare_values(old, new, site)
    yield from compare_rules(old, new, site)
    yield from _alternatives(old, new, site)
    if before in _SCALARS:
        return
    yield from _openness(old, new, site)
    yield from _fields(old, new, site)
    yield from _required(old, new, site)
    old_items, new_items = old.get("items", {OPEN: True}), new.get("items", {OPEN: True})
    if isinstance(old_items, dict) and isinstance(new_items, dict):
        yield from compare_schemas(old_items, new_items, site.each("items"))
    elif old_items != new_items:
        yield _unclassified(old, new, site, "items")


def prunes_something(schema: Schema) -> bool:
    """Whether the API server could drop a field from a value of this schema."""
    if _type(schema) in _SCALARS:
        return False
    inner = [each for each in (schema.get("items"), schema.get(_MAP)) if isinstance(each, dict)]
    return not (inner or schema.get(OPEN)) or any(
        prunes_something(each)
        for name, each in [*schema.get("properties", {}).items(), *(("", each) for each in inner)]
        if name != "metadata"
    )


def lost_paths(source: Schema, target: Schema, path: str = "") -> Iterator[str]:
    """What a value of `source` can contain, and loses when it is pruned to `target`."""
    spend(_NODE_WORK)
    if source == target or _type(source) in _SCALARS:
        return
    if _type(target) not in (_type(source), _ANY):
        yield path
    elif _type(source) == "array":
        yield from lost_paths(_items(source), _items(target), f"{path}[*]")
    else:
        yield from _lost_fields(source, target, path)


def _items(schema: Schema) -> Schema:
    """An open list keeps the unknown fields of its items."""
    items = schema.get("items")
    return (items if isinstance(items, dict) else {}) | ({OPEN: True} if schema.get(OPEN) else {})


def _lost_fields(source: Schema, target: Schema, path: str) -> Iterator[str]:
    present, declared = source.get("properties", {}), target.get("properties", {})
    rest, values = _map_values(source), _map_values(target)
    if source.get(EMBEDDED):
        present = present | _IMPLICIT_FIELDS
    if rest is None and source.get(OPEN):
        rest = {OPEN: True}
    if rest is not None:
        present = present | {
            name: rest for name, each in declared.items() if name not in present and prunes_something(each)
        }
    for name, each in present.items():
        if name in IMPLICIT and (not path or target.get(EMBEDDED)):
            continue
        if (twin := declared.get(name, values)) is not None:
            yield from lost_paths(each, twin, field_path(path, name))
        elif not target.get(OPEN):
            yield field_path(path, name)
    if rest is not None and values is not None:
        yield from lost_paths(rest, values, f"{path}[*]")
    elif rest is not None and not target.get(OPEN):
        yield field_path(path, "*")


def _type(schema: Schema) -> str:
    if schema.get(INT_OR_STRING) or schema.get("anyOf") in _BOTH_TYPES:
        return _EITHER
    # v1beta1 let the type be left out.
    implied = "object" if "properties" in schema or _MAP in schema else "array" if "items" in schema else _ANY
    return str(schema.get("type", implied))


def _map_values(schema: Schema) -> Schema | None:
    values: Json = schema.get(_MAP, False)
    return {} if values is True else None if values is False else values


def _openness(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    before, after = _map_values(old), _map_values(new)
    keeps_all = new.get(OPEN) and new.get(_MAP) is not False
    if old.get(OPEN) and before is None and after is not None:
        yield from compare_schemas({OPEN: True}, after, site.each(_MAP))
    elif old.get(OPEN) and not keeps_all and after is None and old.get(_MAP) is not False:
        message = f"{OPEN} {from_to(True, False)} Undeclared fields are lost at the next write. {_NEW_VERSION}"
        yield site.change("preserve-unknown-fields-removed", message, OPEN)
    elif before is not None and after is not None:
        yield from compare_schemas(before, after, site.each(_MAP))
    elif before is not None and not keeps_all:
        message = f"the map's entries are no longer declared, and are lost at the next write. {_NEW_VERSION}"
        yield site.each(_MAP).change("field-removed", message)
    if new.get(EMBEDDED) and not old.get(EMBEDDED):
        message = f"{EMBEDDED} {from_to(False, True)} It now requires apiVersion and kind. {_NEW_VERSION}"
        yield site.change("required-added", message, EMBEDDED)
    elif old.get(EMBEDDED) and not new.get(EMBEDDED) and not keeps_all:
        declared = new.get("properties", {})
        if any(name not in declared or prunes_something(declared[name]) for name in IMPLICIT):
            message = f"{EMBEDDED} {from_to(True, False)} Its type and metadata are lost at the next write. Revert it."
            yield site.change("field-removed", message, EMBEDDED)


def _fields(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    before, after = old.get("properties", {}), new.get("properties", {})
    is_resource = not site.path or (old.get(EMBEDDED) and new.get(EMBEDDED))
    if is_resource:
        before, after = _with_implicit(before), _with_implicit(after)
    for name in sorted(before.keys() | after.keys()):
        here = site.child(name)
        was, now = before.get(name, _map_values(old)), after.get(name, _map_values(new))
        if was is not None and now is not None:
            yield from compare_schemas(was, now, here)
        elif name in before:
            fate = "is no longer checked or defaulted" if new.get(OPEN) else "is lost for good at the next write"
            message = f"this field, of type {_type(was)}, is removed, and its data {fate}. {_NEW_VERSION}"
            yield here.change("field-removed", message)
        elif old.get(OPEN) and (_type(now) != _ANY or prunes_something(now)):
            message = f"could hold anything, and is now of type {_type(now)}. Check the objects that already set it."
            yield here.change("open-field-declared", message)
        if (
            name not in before
            and "default" in now
            and (check := next(filter(new.__contains__, _WHOLE_OBJECT_CHECKS), ""))
        ):
            message = f"is new, and every object gets its default. Check that they still meet the parent's {check}."
            yield here.change("default-changed", message, "default")


def _with_implicit(fields: Schema) -> Schema:
    """Of metadata, a schema can only limit the name."""
    text = {"type": "string"}
    metadata = fields.get("metadata", {}).get("properties", {})
    return fields | {
        "apiVersion": text | fields.get("apiVersion", {}),
        "kind": text | fields.get("kind", {}),
        "metadata": {"properties": {name: text | metadata.get(name, {}) for name in ("name", "generateName")}},
    }


def _required(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    declared = set(old.get("required", ()))
    for name in sorted(_demanded(new) - _demanded(old)):
        if name in IMPLICIT and not site.path:
            continue
        how = "is required and loses its default" if name in declared else "is newly required, and has no default"
        message = f"{how}, so objects without it are refused. Give it a default, or leave it optional."
        yield site.child(name).change("required-added", message)


def _demanded(schema: Schema) -> set[str]:
    fields = schema.get("properties", {})
    return {name for name in schema.get("required", ()) if "default" not in fields.get(name, {})}


def _alternatives(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    for keyword in KEYWORDS:
        if keyword not in new or _is_plainly_safe(old, new, keyword):
            continue
        try:
            facts = newly_refused(old, new, keyword, is_root=not site.path)
        except TooManyCasesError:
            yield _unclassified(old, new, site, keyword)
            continue
        if facts is None:
            continue
        if keyword == "allOf" and keyword not in old and (plain := list(_demands_of_all(old, new, site))):
            yield from plain
            continue
        shown = [*facts[:_SHOWN_FACTS], *["so on"] * (len(facts) > _SHOWN_FACTS)]
        refused = f"a value where {' and '.join(shown)}" if facts else "every existing value"
        message = f"{keyword} {from_to(old.get(keyword), new[keyword])} It refuses {refused}. {_NEW_VERSION}"
        yield site.change("alternatives-tightened", message, keyword)
    for keyword in _UNSUPPORTED:
        if keyword in new and old.get(keyword) != new[keyword]:
            yield _unclassified(old, new, site, keyword)


def _is_plainly_safe(old: Schema, new: Schema, keyword: str) -> bool:
    if keyword == "not":
        return old.get(keyword) == new.get(keyword)
    before, after = _branches(old, keyword).keys(), _branches(new, keyword).keys()
    if keyword == "oneOf":
        # A repeated branch can never be the only one that fits.
        return before == after and len(old.get(keyword, ())) == len(new[keyword]) == len(after)
    return after <= before if keyword == "allOf" else not after or (bool(before) and before <= after)


def _demands_of_all(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    """What a new allOf asks of the value itself has the same rule as it would outside."""
    for branch in _branches(new, "allOf").values():
        spend(_NODE_WORK + len(old.get("enum", ())) + len(old.get("required", ())))
        yield from (each for each in compare_values(old, old | branch, site) if each.severity == "breaking")
        yield from _required(old, {**branch, "properties": new.get("properties", {})}, site)


def _branches(schema: Schema, keyword: str) -> dict[str, Schema]:
    """Without those that only spell out int-or-string."""
    branches = schema.get(keyword, [])
    if keyword == "anyOf" and branches in _BOTH_TYPES:
        return {}
    bare = [{key: value for key, value in each.items() if key not in _PROSE} for each in branches]
    return {canonical(each): each for each in bare if len(each) != 1 or each.get("anyOf") not in _BOTH_TYPES}


def _unclassified(old: Schema, new: Schema, site: Site, keyword: str) -> Change:
    message = f"{keyword} {from_to(old.get(keyword), new.get(keyword))} Check that the live objects still fit."
    return site.change("unclassified", message, keyword)
