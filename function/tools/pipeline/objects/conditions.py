"""Status conditions as Crossplane writes them, at the fixed time that `crossplane render` shows."""

import re
from collections.abc import Iterator

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.tools.files.documents import Document
from function.tools.report.problems import Problem
from function.values import Json
from function.values.hints import quote
from function.values.proto.structs import to_struct

TIME = "2024-01-01T00:00:00Z"
# Functions cannot set these.
SYSTEM_TYPES = ("Ready", "Synced", "Healthy", "UpToDate", "Responsive")

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)")
_STATUSES = {fnv1.STATUS_CONDITION_TRUE: "True", fnv1.STATUS_CONDITION_FALSE: "False"}


def condition(type_: str, status: str, reason: str, message: str = "") -> dict[str, Json]:
    return _normal({"type": type_, "status": status, "reason": reason, "message": message})


def from_function(given: fnv1.Condition) -> dict[str, Json]:
    return condition(given.type, _STATUSES.get(given.status, "Unknown"), given.reason, given.message)


def readiness(ready: fnv1.Ready, unready: list[str]) -> dict[str, Json]:
    """The Ready condition. If a function sets the XR's readiness, that wins over its resources'."""
    if ready == fnv1.READY_FALSE:
        return condition("Ready", "False", "Creating")
    if ready == fnv1.READY_TRUE or not unready:
        return condition("Ready", "True", "Available")
    names = unready[:3]
    if len(unready) > 3:
        names.append(f"and {len(unready) - 3} more")
    elif len(unready) == 3:
        names[2] = f"and {names[2]}"
    return condition("Ready", "False", "Creating", f"Unready resources: {', '.join(names)}")


def with_conditions(status: Json, *conditions: dict[str, Json]) -> dict[str, Json]:
    """A copy of a status in which each condition replaces the one of its type, or else comes last."""
    fields: dict[str, Json] = status if isinstance(status, dict) else {}
    existing = fields.get("conditions")
    by_type = {
        str(each.get("type")): _normal(each)
        for each in [*(existing if isinstance(existing, list) else ()), *conditions]
        if isinstance(each, dict)
    }
    return fields | {"conditions": list(by_type.values()) if by_type or existing == [] else None}


def is_unchanged(before: Json, after: dict[str, Json]) -> bool:
    """Compares two statuses. Crossplane keeps the time of a condition that stays the same, if it has one."""
    if not isinstance(before, dict) or not isinstance(listed := before.get("conditions"), list):
        return False
    timed = [each for each in listed if isinstance(each, dict) and each.get("lastTransitionTime")]
    retimed = before | {"conditions": [each | {"lastTransitionTime": TIME} for each in timed]}
    # As Structs, since Python takes true for 1.
    return len(timed) == len(listed) and retimed == after and to_struct(retimed) == to_struct(after)


def unreadable(resource: Document) -> Iterator[Problem]:
    """Warnings for hand-written conditions that a cluster would refuse, which silently leave a resource unready."""
    listed = resource.at("status", "conditions")
    for each in listed.items() if isinstance(listed.value, list) else ():
        status, time = each.at("status"), each.at("lastTransitionTime")
        if isinstance(status.value, bool):
            yield status.warning(f'this condition cannot be read: write its status in quotes, as "{status.value}"')
        if time.value is not None and not _RFC_3339.fullmatch(str(time.value)):
            yield time.warning(f"this condition cannot be read: {quote(time.value)} is not a time such as {TIME}")


def _normal(given: dict[str, Json]) -> dict[str, Json]:
    always = {key: given.get(key) or "" for key in ("type", "status", "reason")}
    if_set = {key: given[key] for key in ("message", "observedGeneration") if given.get(key)}
    return always | if_set | {"lastTransitionTime": TIME}
