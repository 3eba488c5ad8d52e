"""Reading an input into its models, with a message for each field that does not fit."""

from dataclasses import dataclass
from typing import get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from function.input.model import Model
from function.input.resources import Resources
from function.values import Json
from function.values.fieldpath import Segment
from function.values.hints import describe_type, quote, suggest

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
_MOST_MISFITS = 200


@dataclass(frozen=True, slots=True)
class Misfit:
    place: tuple[Segment, ...]
    message: str


def parse(data: dict[str, Json]) -> tuple[Resources, list[Misfit]]:
    """The input without the fields that do not fit, so that the rest can still be checked. Takes over `data`."""
    in_metadata = _metadata_misfits(data.get("metadata"))
    try:
        return Resources.model_validate(data), in_metadata
    except ValidationError as error:
        details = error.errors(include_url=False, include_context=False)
    misfits = [Misfit(detail["loc"], _explain(detail)) for detail in details[:_MOST_MISFITS]]
    for detail in details:
        _discard(data, detail["loc"])
    return Resources.model_validate(data), in_metadata + misfits


def _metadata_misfits(metadata: Json) -> list[Misfit]:
    """Nothing reads the input's own metadata, but a field indented under it by mistake would be lost silently."""
    misfits = []
    for key, value in sorted(metadata.items())[:_MOST_MISFITS] if type(metadata) is dict else ():
        if key not in _METADATA:
            misfits.append(Misfit(("metadata", key), f"unknown field {quote(key)}.{suggest(key, _METADATA)}"))
        elif value is not None and (found := describe_type(value)) != _METADATA[key]:
            misfits.append(Misfit(("metadata", key), f"must be {_METADATA[key]}, not {found}."))
    return misfits


def _explain(detail: ErrorDetails) -> str:
    place, value = detail["loc"], detail["input"]
    if detail["type"] == "extra_forbidden":
        known = [field.alias or name for name, field in _model_at(place[:-1]).model_fields.items()]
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


def _model_at(place: tuple[Segment, ...]) -> type[Model]:
    model: type[Model] = Resources
    for segment in place:
        if isinstance(segment, str):
            annotation = next(field.annotation for field in model.model_fields.values() if field.alias == segment)
            model = (get_args(annotation) or (annotation,))[0]
    return model


def _discard(data: Json, place: tuple[Segment, ...]) -> None:
    for segment in place[:-1]:
        data = data[segment]
    if isinstance(place[-1], int):
        data[place[-1]] = {}
    else:
        del data[place[-1]]
