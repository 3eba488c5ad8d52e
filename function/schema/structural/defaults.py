"""Says whether an API server would take a value as the default of a structural schema. One that does not fit, or that
has a field which would be pruned, makes it refuse the whole CRD.
"""

import ipaddress
import re
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

import re2

from function.schema.keywords import INT_OR_STRING, Schema
from function.schema.structural.combining import EXTRA
from function.values import Json

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
_SIZES: dict[type, str] = {str: "Length", list: "Items", dict: "Properties"}
# The formats that mean the same to the server as to our sources. Its `duration`, for one, is not pydantic's.
FORMATS: dict[str, Callable[[str], object]] = {
    "date-time": lambda text: (
        re.fullmatch(r".{10}T.{8}(\.\d+)?(Z|[+-]\d\d:\d\d)", text) and datetime.fromisoformat(text)
    ),
    "date": lambda text: "-" in text and date.fromisoformat(text),
    "uuid": re.compile(r"[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}").fullmatch,
    "ipv4": ipaddress.IPv4Address,
    "ipv6": ipaddress.IPv6Address,
    "email": re.compile(r"[\w.+-]+@[\w.-]+").fullmatch,
    "uri": re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:\S+").fullmatch,
}


def compiled(pattern: str) -> Any:
    """The pattern in Go's dialect, or None."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        return None


def fits(value: Json, schema: Schema) -> bool:
    if value is None:
        return bool(schema.get("nullable") or not ("type" in schema or INT_OR_STRING in schema)) and _listed(
            None, schema
        )
    allowed = (int, str) if schema.get(INT_OR_STRING) else _TYPES.get(schema.get("type", ""), (type(value),))
    return (
        type(value) in allowed
        and _listed(value, schema)
        and _within_bounds(value, schema)
        and _content_fits(value, schema)
        and all(fits(value, each) for each in schema.get("allOf", ()))
        and ("anyOf" not in schema or any(fits(value, each) for each in schema["anyOf"]))
        and not ("not" in schema and fits(value, schema["not"]))
    )


def _listed(value: Json, schema: Schema) -> bool:
    return "enum" not in schema or value in schema["enum"]


def _within_bounds(value: Json, schema: Schema) -> bool:
    if size := _SIZES.get(type(value)):
        return bool(schema.get(f"min{size}", 0) <= len(value) <= schema.get(f"max{size}", len(value)))
    if isinstance(value, bool):
        return True
    return bool(
        abs(value) < (2**63 if isinstance(value, int) else float("inf"))
        and schema.get("minimum", value) <= value <= schema.get("maximum", value)
        and not (schema.get("exclusiveMinimum") and value == schema["minimum"])
        and not (schema.get("exclusiveMaximum") and value == schema["maximum"])
        and float(value / (schema.get("multipleOf") or value or 1)).is_integer()
    )


def _content_fits(value: Json, schema: Schema) -> bool:
    if isinstance(value, str):
        try:
            formatted = schema.get("format") not in FORMATS or FORMATS[schema["format"]](value)
        except ValueError:
            return False
        return bool(formatted and compiled(schema.get("pattern", "")).search(value))
    if isinstance(value, list):
        repeats = schema.get("x-kubernetes-list-type") == "set" and len(set(map(repr, value))) < len(value)
        return not repeats and all(fits(each, schema.get("items", {})) for each in value)
    if isinstance(value, dict):
        closed = "type" in schema and not schema.get("x-kubernetes-preserve-unknown-fields")
        others = schema.get(EXTRA, None if closed else {})
        fields = [(each, schema.get("properties", {}).get(name, others)) for name, each in value.items()]
        complete = all(name in value for name in schema.get("required", ()))
        return complete and all(inner is not None and fits(each, inner) for each, inner in fields)
    return True
