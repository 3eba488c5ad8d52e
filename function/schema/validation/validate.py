"""Tests a value against each keyword of its schema, with no pruning or defaulting."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf

from function.schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    RULES,
    TAKES,
    Path,
    Schema,
    canonical,
)
from function.schema.validation.fields import as_schema, schema_of
from function.schema.validation.model import UNCHECKED, UNKNOWN, UNKNOWN_KEY, Finding, is_known
from function.values import Json
from function.values.formats import has_format, regexp
from function.values.go.json import whole_as_int
from function.values.go.strconv import INT64_MAX, INT64_MIN
from function.values.hints import quote

_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_SIZES: dict[type, str] = {str: "Length", list: "Items", dict: "Properties"}


def validate(value: Json, schema: Schema, old: Json = None, path: Path = ()) -> Iterator[Finding]:
    if value is UNKNOWN:
        return
    types = ["integer", "string"] if schema.get(INT_OR_STRING) else [schema["type"]] if "type" in schema else []
    if types and not any(_is_of_type(value, each) for each in types) and not (value is None and schema.get("nullable")):
        yield Finding("type", path, f"is not of type {' or '.join(types)}", value, schema)
        return
    # Null is in no enum, not even in one that lists it.
    if (
        "enum" in schema
        and is_known(value)
        and (value is None or canonical(value) not in map(canonical, schema["enum"]))
    ):
        yield Finding("enum", path, f"is not one of {quote(schema['enum'])}", value, schema)
    if value is None:
        return
    for kind, message in (*_bounds(value, schema), *_content(value, schema)):
        yield Finding(kind, path, message, value, schema)
    yield from _children(value, schema, old, path)
    for branch in schema.get("allOf", ()):
        yield from validate(value, branch, None, path)
    yield from (Finding(kind, path, message, value, schema) for kind, message in _alternatives(value, schema))
    if RULES in schema:
        # Most schemas have no rules, and the evaluator is slow to load.
        from function.schema.validation.cel import broken_rules

        yield from broken_rules(value, schema, old, path)


def _is_of_type(value: Json, name: str) -> bool:
    if _TYPES.get(type(value)) != "number":
        return _TYPES.get(type(value)) == name
    is_whole = type(whole_as_int(value)) is int and INT64_MIN <= value <= INT64_MAX
    return is_whole if name == "integer" else name == "number" and abs(value) < inf


def _bounds(value: Json, schema: Schema) -> Iterator[tuple[str, str]]:
    size = _SIZES.get(type(value))
    if size and is_known(value):
        measure, least, most = len(value), f"min{size}", f"max{size}"
    elif _is_of_type(value, "number"):
        measure, least, most = value, "minimum", "maximum"
    else:
        return
    for bound, sign in ((least, -1), (most, 1)):
        flag = f"exclusive{bound.title()}"
        if bound in schema and (
            sign * measure > sign * schema[bound] or (schema.get(flag) and measure == schema[bound])
        ):
            yield bound, f"breaks {flag if schema.get(flag) else bound} {quote(schema[bound])}"
    if not size and 0 < (step := schema.get("multipleOf", 0)) < inf and Fraction(str(value)) % Fraction(str(step)):
        yield "multipleOf", f"breaks multipleOf {quote(step)}"


def _content(value: Json, schema: Schema) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and (pattern := schema.get("pattern")):
        if not (compiled := regexp(pattern)):
            yield UNCHECKED, f"the pattern {quote(pattern)} could not be run"
        elif not compiled.matches(value):
            yield "pattern", f"does not match {quote(pattern)}"
    if not has_format(value, schema.get("format", "")):
        yield "format", f"is not of format {schema['format']}"
    if isinstance(value, list) and schema.get(LIST_TYPE) in ("set", "map"):
        identities = list(filter(None, (_identity(item, schema) for item in value)))
        if len(set(identities)) < len(identities):
            yield (
                LIST_TYPE,
                f"has two items with the same {' and '.join(map(str, schema.get(LIST_KEYS, ()))) or 'value'}",
            )


def _identity(item: Json, schema: Schema) -> str:
    """What tells an item from the others in a list of type set or map. Empty if that is not known."""
    if schema.get(LIST_KEYS) and isinstance(item, dict) and UNKNOWN_KEY not in item:
        item = [item.get(str(key)) for key in schema[LIST_KEYS]]
    return canonical(item) if is_known(item) else ""


def _children(value: Json, schema: Schema, old: Json, path: Path) -> Iterator[Finding]:
    if isinstance(value, list):
        # Only in a list of type map can an item be paired with its old value.
        paired = {_identity(item, schema): item for item in old} if LIST_KEYS in schema and type(old) is list else {}
        for index, item in enumerate(value):
            before = paired.get(_identity(item, schema)) if paired else None
            yield from validate(item, as_schema(schema.get("items")), before, (*path, index))
    elif isinstance(value, dict):
        for key in dict.fromkeys(
            (*schema.get("required", ()), *(("apiVersion", "kind") if schema.get(EMBEDDED) else ()))
        ):
            if key not in value and UNKNOWN_KEY not in value:
                yield Finding("required", (*path, key), "is required", None, schema)
        for key, item in value.items():
            if key != UNKNOWN_KEY and (inner := schema_of(schema, key)):
                yield from validate(item, inner, old.get(key) if type(old) is dict else None, (*path, key))


def _alternatives(value: Json, schema: Schema) -> Iterator[tuple[str, str]]:
    """With parts of the value unknown, a branch that fails does fail, but one that fits may not."""

    def fitting(branches: list[Schema]) -> int:
        return sum(not any(validate(value, branch)) for branch in branches)

    if "anyOf" in schema and not fitting(schema["anyOf"]):
        yield "anyOf", f"takes {schema[TAKES]}" if TAKES in schema else "fits no branch of anyOf"
    if "oneOf" in schema and ((count := fitting(schema["oneOf"])) == 0 or (count > 1 and is_known(value))):
        yield "oneOf", "does not fit exactly one branch of oneOf"
    if "not" in schema and is_known(value) and fitting([schema["not"]]):
        yield "not", "fits what `not` forbids"
