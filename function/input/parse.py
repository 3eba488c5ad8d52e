"""Reading an input into its models, with a message for each field that does not fit."""

from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from function.input.model import Model
from function.input.resources import Resources
from function.values import Json
from function.values.errors import LimitError
from function.values.fieldpath import Segment
from function.values.hints import describe_type, quote, suggest
from function.values.limits import INPUT_PARTS
from function.values.work import spend, spent

_WANTED = {
    "string_type": "a string",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "list_type": "a list",
    "dict_type": "a map",
    "model_type": "a map",
}
_METADATA = {
    **dict.fromkeys(("name", "generateName", "namespace", "uid", "resourceVersion", "selfLink"), "a string"),
    **dict.fromkeys(("creationTimestamp", "deletionTimestamp"), "a string"),
    **dict.fromkeys(("labels", "annotations"), "a map"),
    **dict.fromkeys(("ownerReferences", "finalizers", "managedFields"), "a list"),
    **dict.fromkeys(("generation", "deletionGracePeriodSeconds"), "a number"),
}
# Past this many, an input is not nearly right, and a suggestion for each would take long.
_MOST_ERRORS = 200
_ERROR_WORK = 20
_FREE_FORM = frozenset(("base", "map", "result", "fallbackValue", "metadata"))

_Input = TypeVar("_Input", bound=Model)


@dataclass(frozen=True, slots=True)
class FieldError:
    place: tuple[Segment, ...]
    message: str


def parse(data: dict[str, Json]) -> tuple[Resources, list[FieldError]]:
    return parse_as(Resources, data)


def parse_as(model: type[_Input], data: dict[str, Json]) -> tuple[_Input, list[FieldError]]:
    """The input without the fields that do not fit, so that the rest can still be checked. Takes over `data`."""
    # Reading a part took a unit of work at least, so a small input need not be counted.
    if spent() > INPUT_PARTS and _count_parts(data) > INPUT_PARTS:
        raise LimitError(
            f"it has too many patches, transforms and other parts: the limit is {INPUT_PARTS:,} outside the bases. "
            "Share patches in a patch set, or split the step in two."
        )
    # Validating makes every error before any can be counted, and each takes far more memory than its field.
    charged = _count_unknown(model, data) if spent() > INPUT_PARTS else 0
    spend(_ERROR_WORK * charged)
    in_metadata = _metadata_errors(data.get("metadata"))
    try:
        return model.model_validate(data), in_metadata
    except ValidationError as error:
        spend(_ERROR_WORK * max(error.error_count() - charged, 0))
        details = error.errors(include_url=False, include_context=False)
    field_errors = [FieldError(detail["loc"], _explain(model, detail)) for detail in details[:_MOST_ERRORS]]
    for detail in details:
        _discard(data, detail)
    return model.model_validate(data), in_metadata + field_errors


def _count_parts(data: dict[str, Json]) -> int:
    """The maps and list items that would each become a model, at far more cost than a plain value."""
    count, parts = 0, [data]
    while parts and count <= INPUT_PARTS:
        if type(part := parts.pop()) is dict:
            for key, value in part.items():
                if type(value) in (dict, list) and key not in _FREE_FORM:
                    inner = value if type(value) is list else [value]
                    count += len(inner)
                    parts += inner
    return count


def _count_unknown(annotation: Any, value: Json) -> int:
    annotation = _required(annotation)
    if get_origin(annotation) is list and type(value) is list:
        return sum(_count_unknown(get_args(annotation)[0], item) for item in value)
    if type(value) is not dict or not (type(annotation) is type(Model) and issubclass(annotation, Model)):
        return 0
    known = _fields_of(annotation)
    return sum(
        _count_unknown(known[key], inner) if key in known else 1
        for key, inner in value.items()
        if type(inner) in (dict, list) or key not in known
    )


@cache
def _fields_of(model: type[Model]) -> dict[str | None, Any]:
    return {field.alias: field.annotation for field in model.model_fields.values()}


def _required(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) is UnionType else annotation


def _metadata_errors(metadata: Json) -> list[FieldError]:
    """Nothing reads the input's own metadata, but a field indented under it by mistake would be lost silently."""
    field_errors = []
    for key, value in sorted(metadata.items())[:_MOST_ERRORS] if type(metadata) is dict else ():
        if key not in _METADATA:
            field_errors.append(FieldError(("metadata", key), f"unknown field {quote(key)}.{suggest(key, _METADATA)}"))
        elif value is not None and (found := describe_type(value)) != _METADATA[key]:
            field_errors.append(FieldError(("metadata", key), f"must be {_METADATA[key]}, not {found}."))
    return field_errors


def _explain(model: type[Model], detail: ErrorDetails) -> str:
    place, value = detail["loc"], detail["input"]
    if detail["type"] == "extra_forbidden":
        known = [field.alias or name for name, field in _model_at(model, place[:-1]).model_fields.items()]
        return f"unknown field {quote(place[-1])}.{suggest(str(place[-1]), known)}"
    wanted = _WANTED.get(detail["type"], "of another type")
    # A misplaced map or list may be a whole Secret, and a connection detail's value a password.
    hidden = type(value) in (dict, list) or wanted in ("a map", "a list") or "connectionDetails" in place
    found = describe_type(value) if hidden else quote(value)
    advice = ""
    if wanted == "a string" and type(value) in (bool, float):
        advice = " Put it in quotes."
    elif type(value) is str and detail["type"] in ("bool_type", "int_type", "float_type"):
        advice = " Write it without quotes."
    elif type(value) is str and "\n" in value:
        advice = ' Remove the "|".'
    elif wanted == "a list":
        advice = ' Start each item with "- ".'
    return f"must be {wanted}, not {found}.{advice}"


def _model_at(model: type[Model], place: tuple[Segment, ...]) -> type[Model]:
    current: Any = model
    for segment in place:
        is_container = get_origin(current) in (list, dict)
        current = _required(get_args(current)[-1] if is_container else _fields_of(current)[str(segment)])
    found: type[Model] = current
    return found


def _discard(data: Json, detail: ErrorDetails) -> None:
    """A list item is emptied instead, so that those after it keep their places."""
    place = detail["loc"]
    for segment in place[:-1]:
        data = data[segment]
    if isinstance(place[-1], int):
        data[place[-1]] = "" if detail["type"] == "string_type" else {}
    else:
        del data[place[-1]]
