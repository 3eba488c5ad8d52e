"""Reduces a hand-written OpenAPI schema to what Kubernetes keeps of it, and refuses what it cannot read."""

import json
import re
from functools import partial
from math import isfinite
from typing import TypeVar, cast

from function.values import Json
from function.values.go.json import whole_as_int
from function.values.hints import describe_type

Path = tuple[str | int, ...]
Schema = dict[str, Json]
T = TypeVar("T")

OPEN = "x-kubernetes-preserve-unknown-fields"
INT_OR_STRING = "x-kubernetes-int-or-string"
RULES = "x-kubernetes-validations"
EMBEDDED = "x-kubernetes-embedded-resource"
LIST_TYPE, LIST_KEYS = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
TAKES = "x-patchwork-takes"
"""Ours: what an anyOf accepts, in words."""
IMPLICIT = ("apiVersion", "kind", "metadata")
"""The fields that a resource has, whatever its schema says."""

_ESCAPED = {"dot": ".", "dash": "-", "slash": "/", "underscores": "__"}
# An empty value of these is the same as none.
_PLAIN: dict[str, type] = {
    **dict.fromkeys(("id", "$schema", "description", "type", "format", "title", "pattern"), str),
    **dict.fromkeys(("exclusiveMaximum", "exclusiveMinimum", "uniqueItems", "nullable"), bool),
    **dict.fromkeys((EMBEDDED, INT_OR_STRING), bool),
    **dict.fromkeys(("enum", "required", LIST_KEYS, RULES), list),
    **dict.fromkeys(("externalDocs", "dependencies"), dict),
}
# Of these, zero and false mean something.
_EXACT: dict[str, type] = {
    **dict.fromkeys(("maximum", "minimum", "multipleOf"), float),
    **dict.fromkeys(("maxLength", "minLength", "maxItems", "minItems", "maxProperties", "minProperties"), float),
    **dict.fromkeys(("$ref", LIST_TYPE, "x-kubernetes-map-type"), str),
    **dict.fromkeys(("default", "example"), object),
    OPEN: bool,
}
_SCHEMA_MAPS = ("properties", "patternProperties", "definitions")
_SCHEMA_LISTS = ("allOf", "anyOf", "oneOf")
_SCHEMA_OR_FLAG = ("additionalProperties", "additionalItems")
_KEYWORDS = {
    keyword.lower(): keyword
    for keyword in (*_PLAIN, *_EXACT, *_SCHEMA_MAPS, *_SCHEMA_LISTS, *_SCHEMA_OR_FLAG, "items", "not")
}


class DefinitionError(Exception):
    """An XRD or CRD is malformed. `path` leads to the field, from the top of the document."""

    def __init__(self, path: Path, complaint: str) -> None:
        field = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")
        super().__init__(f"{field or 'the definition'} {complaint}")
        self.path = path


def canonical(value: Json) -> str:
    """The same text for the same JSON, in which 1 is 1.0 and is not true."""
    return json.dumps(whole_as_int(value), sort_keys=True)


def is_finite(number: float) -> bool:
    return isinstance(number, int) or isfinite(number)


def unescaped(name: str) -> str:
    """The field that a CEL rule means by a name such as `x__dash__y` or `__namespace__`."""
    return re.sub(r"__([a-z]+)__", lambda match: _ESCAPED.get(match[1], match[1]), name)


def typed(value: Json, wanted: type[T], path: Path) -> T:
    """The value, or an empty one for null."""
    if value is None:
        return wanted()
    if isinstance(value, wanted) or (wanted is float and type(value) is int):
        return cast(T, value)
    raise DefinitionError(path, f"must be {describe_type(wanted())}, not {describe_type(value)}")


def known_keywords(schema: Json, path: Path = (), *, any_case: bool = False) -> dict[str, Json]:
    """A copy of the schema without unknown and empty keywords. Each of the rest has its proper type."""
    kept = {}
    for written, value in typed(schema, dict, path).items():
        keyword = _KEYWORDS.get(written.lower())
        if not keyword or value is None or not (any_case or keyword == written):
            continue
        if (read := _read(keyword, value, (*path, written), any_case)) is not None:
            kept[keyword] = read
    return kept


def _read(keyword: str, value: Json, path: Path, any_case: bool) -> Json:
    # Crossplane reads an XRD's keywords in any case, except below these.
    inner = partial(known_keywords, any_case=any_case and keyword not in (*_SCHEMA_OR_FLAG, "items"))
    if keyword == "required":
        return [typed(name, str, (*path, index)) for index, name in enumerate(typed(value, list, path))] or None
    if keyword in _PLAIN:
        return typed(value, _PLAIN[keyword], path) or None
    if keyword in _EXACT:
        return typed(value, _EXACT[keyword], path)
    if keyword in _SCHEMA_MAPS:
        return {name: inner(each, (*path, name)) for name, each in typed(value, dict, path).items()} or None
    if keyword in _SCHEMA_LISTS or (keyword == "items" and isinstance(value, list)):
        return [inner(each, (*path, index)) for index, each in enumerate(typed(value, list, path))] or None
    if keyword in _SCHEMA_OR_FLAG and isinstance(value, bool):
        return value
    return inner(value, path)
