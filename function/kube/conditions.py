"""Reading `status.conditions` as function-patch-and-transform does, for readiness."""

import re
from datetime import date
from functools import lru_cache

from function.kube.objects import STATUS
from function.values import Json
from function.values.document import ABSENT
from function.values.go.json import whole_as_int
from function.values.proto.structs import decode_list
from function.values.proto.wire import WireDocument
from function.values.work import Budget, spend

_CONDITIONS = STATUS.child("conditions")
_LONGEST_REMEMBERED = 1024
_TEXT_FIELDS = ("type", "status", "reason", "message", "lastTransitionTime")
_TIMESTAMP = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)T(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[+-](?:[01]\d|2[0-4]):(?:[0-5]\d|60))",
    re.ASCII,
)


def condition_status(resource: WireDocument, wanted_type: str) -> str:
    """The condition's status: "Unknown" if it is not listed, and empty if there is no sound status to list it in."""
    wire = resource.list_wire(_CONDITIONS)
    if len(wire) + len(wanted_type) > _LONGEST_REMEMBERED:
        spend(len(wire) // 8)
        return _status(wire, wanted_type)
    if wire:
        return _remembered_status(wire, wanted_type)
    listless = resource.peek(_CONDITIONS) in (ABSENT, None, [])
    return "Unknown" if listless and isinstance(resource.peek(STATUS), dict | None) else ""


def find_condition(resource: WireDocument, wanted_type: str) -> dict[str, Json] | None:
    if wanted_type.encode() not in resource.wire:
        return None
    conditions = resource.peek(_CONDITIONS)
    listed = conditions if type(conditions) is list else ()
    return next((each for each in listed if type(each) is dict and each.get("type") == wanted_type), None)


def _status(wire: bytes, wanted_type: str) -> str:
    # Not counted, so that a request's work does not depend on what is remembered.
    with Budget():
        conditions = decode_list(wire)
    if not all(map(_is_sound, conditions)):
        return ""
    for condition in conditions:
        if condition and condition.get("type") == wanted_type:
            return condition.get("status") or ""
    return "Unknown"


# Crossplane sends a settled resource's conditions unchanged every minute, and reading them is a fifth of a request.
_remembered_status = lru_cache(maxsize=4096)(_status)


def _is_sound(condition: Json) -> bool:
    if type(condition) is not dict:
        return condition is None
    for key, value in condition.items():
        if type(value) is not str and value is not None and key in _TEXT_FIELDS:
            return False
    generation, time = condition.get("observedGeneration"), condition.get("lastTransitionTime")
    return (generation is None or type(whole_as_int(generation)) is int) and (time is None or _is_timestamp(time))


def _is_timestamp(text: str) -> bool:
    match = _TIMESTAMP.fullmatch(text)
    try:
        # Python has no year 0. The year 400 has the same calendar.
        return match is not None and bool(date(int(match[1]) or 400, int(match[2]), int(match[3])))
    except ValueError:
        return False
