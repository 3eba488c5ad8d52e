"""Tests one value of a live object against the keywords and CEL rules of its own schema."""

import json
from collections.abc import Iterator
from functools import cache

import jsonschema_rs

from function.expressions.compile import compile_program
from function.expressions.model import CompileError, EvaluationError, MissingError, Program
from function.schema.keywords import INT_OR_STRING, Schema
from function.schema.upgrade.values import LIST_KEYS, LIST_TYPE, canonical
from function.values import Json
from function.values.errors import BadSyntaxError, LimitError
from function.values.go.regexp import Regexp
from function.values.hints import quote

_BOUNDS = (
    *("minimum", "maximum", "multipleOf", "minLength", "maxLength"),
    *("minItems", "maxItems", "minProperties", "maxProperties"),
)
# The formats that JSON Schema has too.
_FORMATS = ("date-time", "date", "email", "hostname", "ipv4", "ipv6", "uri", "uuid")
_TYPES = ("object", "array", "string", "integer", "number", "boolean")
WRONG_TYPE = "is not of type"
_INT32 = range(-(2**31), 2**31)


def complaints(value: Json, schema: Schema) -> Iterator[str]:
    types = (
        ["integer", "string"] if schema.get(INT_OR_STRING) else [each for each in _TYPES if each == schema.get("type")]
    )
    if types and not _validator(canonical({"type": types})).is_valid(value):
        yield f"{WRONG_TYPE} {' or '.join(types)}"
        return
    if "enum" in schema and canonical(value) not in map(canonical, schema["enum"]):
        yield f"is not one of {quote(schema['enum'])}"
    for bound in filter(schema.__contains__, _BOUNDS):
        exclusive = f"exclusive{bound.title()}"
        keyword = exclusive if exclusive in schema else bound
        if not _validator(canonical({keyword: schema[bound]})).is_valid(value):
            yield f"breaks {keyword} {quote(schema[bound])}"
    if (
        isinstance(value, str)
        and "pattern" in schema
        and not ((regexp := _regexp(schema["pattern"])) and regexp.matches(value))
    ):
        yield f"does not match {quote(schema['pattern'])}"
    if not _has_format(value, schema.get("format")):
        yield f"is not of format {schema['format']}"
    if isinstance(value, list) and schema.get(LIST_TYPE) in ("set", "map"):
        keys = [str(key) for key in schema.get(LIST_KEYS, ())]
        identities = [[item.get(key) for key in keys] if keys and isinstance(item, dict) else item for item in value]
        if len(set(map(canonical, identities))) < len(value):
            yield f"has two items with the same {' and '.join(keys) or 'value'}"


def meets_rule(value: Json, rule: str) -> bool | None:
    """None if the rule cannot be run here. A rule on a transition sees a write that changes nothing."""
    expression = _expression(rule)
    try:
        result = expression and expression.evaluate({"self": value, "oldSelf": value})
    except MissingError:
        # The API server takes a rule that reads an absent field for a refusal.
        return False
    except (EvaluationError, LimitError):
        return None
    return result if isinstance(result, bool) else None


@cache
def _expression(rule: str) -> Program | None:
    # The engine does not know the escapes by which a rule names a field such as `x-y`.
    if "__" in rule:
        return None
    try:
        return compile_program(rule, ("self", "oldSelf"))
    except (CompileError, LimitError):
        return None


@cache
def _validator(keywords: str) -> jsonschema_rs.Validator:
    try:
        return jsonschema_rs.validator_for(json.loads(keywords), validate_formats=True)
    except ValueError:
        # The API server refuses such a bound, and with it the whole definition.
        return jsonschema_rs.validator_for({})


def _has_format(value: Json, name: str | None) -> bool:
    if name == "int32" and type(value) is int:
        return value in _INT32
    return name not in _FORMATS or _validator(canonical({"format": name})).is_valid(value)


@cache
def _regexp(pattern: str) -> Regexp | None:
    try:
        return Regexp(pattern)
    except (BadSyntaxError, LimitError):
        return None
