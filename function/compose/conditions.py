"""Reading `status.conditions` as the Go function does, for readiness."""

import re
from datetime import date

from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.gojson import whole_as_int

_STATUS = FieldPath.of("status")
_CONDITIONS = _STATUS.child("conditions")
_TEXT_FIELDS = frozenset(("type", "status", "reason", "message"))
_TIMESTAMP = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)T(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[+-](?:[01]\d|2[0-4]):(?:[0-5]\d|60))",
    re.ASCII,
)


def condition_status(resource: Document, wanted_type: str) -> str:
    """The condition's status: "Unknown" if it is not listed, and empty if there is no sound status to list it in."""
    conditions = resource.peek(_CONDITIONS)
    if conditions is ABSENT or conditions is None:
        return "Unknown" if resource.kind_at(_STATUS) in ("a map", "null") else ""
    if type(conditions) is not list or not all(map(_is_sound, conditions)):
        return ""
    for condition in conditions:
        if condition and condition.get("type") == wanted_type:
            return condition.get("status") or ""
    return "Unknown"


def _is_sound(condition: Json) -> bool:
    if type(condition) is not dict:
        return condition is None
    for key, value in condition.items():
        if value is None:
            continue
        if key in _TEXT_FIELDS:
            if type(value) is not str:
                return False
        elif key == "lastTransitionTime":
            if not _is_timestamp(value):
                return False
        elif key == "observedGeneration" and type(whole_as_int(value)) is not int:
            return False
    return True


def _is_timestamp(value: Json) -> bool:
    match = _TIMESTAMP.fullmatch(value) if type(value) is str else None
    try:
        # Python has no year 0. The year 400 has the same calendar.
        return match is not None and bool(date(int(match[1]) or 400, int(match[2]), int(match[3])))
    except ValueError:
        return False
