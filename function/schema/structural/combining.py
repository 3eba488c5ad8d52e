"""Merges draft schemas: the parts of an `allOf`, and the branches of a union.

A draft has no references. One without a type takes any value, and `additionalProperties: {}` makes an object open.
"""

from function.schema.keywords import INT_OR_STRING, Schema
from function.values import Json

EXTRA = "additionalProperties"
# Marks a draft that takes any value only because its branches have different types.
MIXED = "mixed"
BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_FLAGS = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
_COMPARISONS = (*BOUNDS, *_FLAGS.values(), "multipleOf", "pattern", "enum", "not")
_STRUCTURE = ("properties", EXTRA, "items")


def both(first: Schema, second: Schema) -> Schema:
    """The checks of both, and the fields of either. The second's description and default win."""
    merged = first | second
    for key in [key for key in first if key in second and first[key] != second[key]]:
        one, other = first[key], second[key]
        if key in (EXTRA, "items"):
            merged[key] = both(one, other)
        elif key in ("required", "allOf", "x-kubernetes-validations"):
            merged[key] = _distinct(one + other)
        elif key == "enum":
            merged[key] = [value for value in one if value in other]
        elif key == "type" and {one, other} == {"integer", "number"}:
            merged[key] = "integer"
    if names := first.get("properties", {}) | second.get("properties", {}):
        merged["properties"] = {name: both(_field(first, name) or {}, _field(second, name) or {}) for name in names}
    if more := [{key: first[key]} for key in ("pattern", "multipleOf", "not", "anyOf") if _differs(key, first, second)]:
        merged["allOf"] = merged.get("allOf", []) + more
    if any("type" in each and not each.get("nullable") for each in (first, second)):
        merged.pop("nullable", None)
    return merged | _tightest(first, second)


def either(branches: list[Schema]) -> Schema:
    """One draft that takes whatever a branch takes. What tells the branches apart is kept under `anyOf`."""
    values = _distinct([each for each in branches if each.get("type") != "null"])
    nullable = any(each.get("nullable") or each.get("type") == "null" for each in branches)
    if not values:
        return {"nullable": True, "enum": [None]}
    merged = dict(values[0]) if len(values) == 1 else _union(values)
    return merged | ({"nullable": True} if nullable else {})


def _union(branches: list[Schema]) -> Schema:
    types = {name for each in branches for name in _types(each)}
    if types == {"integer", "number"}:
        types = {"number"}
    shared = {
        key: value
        for key, value in branches[0].items()
        if key not in _STRUCTURE and all(key in each and each[key] == value for each in branches)
    }
    for bound, flag in _FLAGS.items():
        if bound not in shared:
            shared.pop(flag, None)
    if all("enum" in each for each in branches):
        shared["enum"] = _distinct([value for each in branches for value in each["enum"]])
    if types == {"integer", "string"}:
        return _one_of_each(branches) | shared | {INT_OR_STRING: True}
    if len(types) > 1 or "" in types:
        kept = {key: shared[key] for key in ("description", "default", "enum") if key in shared}
        return kept | ({} if "" in types or "enum" in kept else {MIXED: True})
    merged = shared | {"type": types.pop()}
    if merged["type"] == "object":
        merged |= _hoisted(branches)
        if "required" in merged:
            merged["required"] = [name for name in merged["required"] if all(name in _required(b) for b in branches)]
    elif merged["type"] == "array":
        merged["items"] = either([each.get("items", {}) for each in branches])
    checks = _distinct([_checks(each, merged) for each in branches])
    if all(checks) and not all(set(each) == {"enum"} for each in checks):
        merged["anyOf"] = checks
    return merged


def _one_of_each(branches: list[Schema]) -> Schema:
    """Bounds pass over strings and patterns over numbers, so one integer and one string can share a draft."""
    if sorted(each.get("type", "") for each in branches) != ["integer", "string"]:
        return {}
    kept = (*BOUNDS, *_FLAGS.values(), "pattern")
    return {key: value for each in branches for key, value in each.items() if key in kept}


def _hoisted(branches: list[Schema]) -> Schema:
    # cue shows `{...}` in a union as a branch that says nothing.
    branches = [each if each.keys() & {"properties", "required"} else {EXTRA: {}} | each for each in branches]
    properties = {}
    for name in dict.fromkeys(name for each in branches for name in each.get("properties", {})):
        # An open branch allows this name too, with a value of its own kind.
        found = [_field(each, name) for each in branches]
        properties[name] = either([each for each in found if each is not None])
        if None in found:
            # The server would add the default to objects of the other branches too.
            properties[name].pop("default", None)
    others = [each[EXTRA] for each in branches if EXTRA in each]
    return ({"properties": properties} if properties else {}) | ({EXTRA: either(others)} if others else {})


def _checks(branch: Schema, merged: Schema) -> Schema:
    """What a branch asks beyond the merged draft, in the keywords that the server allows under `anyOf`."""
    checks = {key: branch[key] for key in _COMPARISONS if key in branch and branch[key] != merged.get(key)}
    for bound, flag in _FLAGS.items():
        if flag in checks:
            checks[bound] = branch[bound]
    if "enum" in checks and branch.get("nullable"):
        checks["allOf"] = [{"enum": checks.pop("enum")}]
    own, hoisted = branch.get("properties", {}), merged.get("properties", {})
    if required := _required(branch):
        checks["required"] = required
    inner = {name: _checks(each, hoisted[name]) for name, each in own.items() if "type" in hoisted.get(name, {})}
    if inner := {name: each for name, each in inner.items() if each}:
        checks["properties"] = inner
    return checks


def _required(branch: Schema) -> list[str]:
    """A branch's default may be lost in the union, so its field has to be optional there."""
    return [name for name in branch.get("required", ()) if "default" not in (_field(branch, name) or {})]


def _tightest(first: Schema, second: Schema) -> Schema:
    bounds: Schema = {}
    for key in [key for key in BOUNDS if key in first and key in second]:
        bounds[key] = (max if key.startswith("min") else min)(first[key], second[key])
        if (flag := _FLAGS.get(key)) and (flag in first or flag in second):
            bounds[flag] = any(each.get(flag) and each[key] == bounds[key] for each in (first, second))
    return bounds


def _field(draft: Schema, name: str) -> Schema | None:
    found: Schema | None = draft.get("properties", {}).get(name, draft.get(EXTRA))
    return found


def _types(draft: Schema) -> tuple[str, ...]:
    return ("integer", "string") if draft.get(INT_OR_STRING) else (draft.get("type", ""),)


def _differs(key: str, first: Schema, second: Schema) -> bool:
    return key in first and key in second and first[key] != second[key]


def _distinct(values: list[Json]) -> list[Json]:
    # By repr, since Python takes True for 1.
    return list({repr(value): value for value in values}.values())
