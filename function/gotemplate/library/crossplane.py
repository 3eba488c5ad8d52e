"""function-go-templating's functions that read the request. Each gives a copy, as if it had gone through JSON."""

import base64
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

from function.gotemplate.functions import define
from function.gotemplate.kinds import Byte, Bytes, BytesMap, NilBytesMap, NilList, NilMap, Object, Value, is_map
from function.gotemplate.library.encoders import as_json
from function.gotemplate.run import Run
from function.gotemplate.times import Time
from function.gotemplate.unread import UnreadMap
from function.values.errors import BadSyntaxError, BadValueError
from function.values.fieldpath import Segment, parse_path
from function.values.go import json
from function.values.go.duration import SECOND
from function.values.go.layouts import RFC_3339, parse_time
from function.values.work import enter, spend

RESOURCE_NAME = "gotemplating.fn.crossplane.io/composition-resource-name"
EXTRA_RESOURCES_KEY = "apiextensions.crossplane.io/extra-resources"

define("setResourceNameAnnotation", "string")(lambda name: f"{RESOURCE_NAME}: {name}")

_ABSENT = object()


def _at(value: Value, *segments: Segment) -> Value:
    for segment in segments:
        if isinstance(segment, str) and is_map(value):
            value = value.get(segment, _ABSENT)
        elif isinstance(segment, int) and type(value) is list and segment < len(value):
            value = value[segment]
        else:
            return _ABSENT
    return value


def _key(name: str) -> tuple[Segment, ...]:
    """The name goes into a field path, where digits are a list's index and brackets have a meaning."""
    spend(4)
    try:
        return parse_path(f"[{name}]").segments
    except BadSyntaxError:
        return (2**32,)


def _through_json(value: Value, depth: int = 1) -> Value:
    if type(value) is UnreadMap:
        return value.deep_copy()
    if is_map(value) and value:
        enter(depth, len(value) + 1)
        return {key: item if type(item) is str else _through_json(item, depth + 1) for key, item in value.items()}
    if type(value) is list:
        enter(depth, len(value))
        return [_through_json(item, depth + 1) for item in value]
    plain = json.whole_as_int(as_json(value, depth))
    return int(plain) if isinstance(plain, int) and not isinstance(plain, bool) else plain


def _copy_at(run: Run, request: Value, empty: Value, *segments: Segment) -> Value:
    """`empty` unless a value of its kind is there."""
    value = _at(request, *segments)
    fits = isinstance(value, list if isinstance(empty, list) else dict)
    copy = _through_json(value) if fits else None
    if run.trace and (path := run.trace.path_of(request)) is not None:
        run.trace.found_within(path, segments, copy)
    return empty if copy is None else copy


@define("getCompositeResource", "run map")
def _composite(run: Run, request: Value) -> Value:
    return _copy_at(run, request, NilMap(), "observed", "composite", "resource")


@define("getComposedResource", "run map string")
def _composed(run: Run, request: Value, name: str) -> Value:
    return _copy_at(run, request, NilMap(), "observed", "resources", *_key(name), "resource")


@define("getComposedConnectionDetails", "run map string")
def _connection_details(run: Run, request: Value, name: str) -> Value:
    return _copy_at(run, request, NilMap(), "observed", "resources", *_key(name), "connectionDetails")


@define("getExtraResources", "run map string")
def _required(run: Run, request: Value, name: str) -> Value:
    segments = (*_key(name), "items")
    section = "extraResources" if _at(request, "requiredResources", *segments) is _ABSENT else "requiredResources"
    return _copy_at(run, request, NilList(), section, *segments)


@define("getExtraResourcesFromContext", "run map string")
def _required_earlier(run: Run, request: Value, name: str) -> Value:
    return _copy_at(run, request, NilList(), "context", EXTRA_RESOURCES_KEY, *_key(name), "items")


@define("getCredentialData", "run map string")
def _credentials(run: Run, request: Value, name: str) -> BytesMap:
    data = _copy_at(run, request, NilMap(), "credentials", name, "credentialData", "data")
    run.has_decoded = True
    with suppress(TypeError, ValueError):
        spend(sum(map(len, data.values())) // 4)
        return BytesMap((key, Bytes(map(Byte, base64.b64decode(text)))) for key, text in data.items()) or NilBytesMap()
    return NilBytesMap()


class _ConditionType(str):
    go_type = "v2.ConditionType"


class _ConditionStatus(str):
    go_type = "v1.ConditionStatus"


class _ConditionReason(str):
    go_type = "v2.ConditionReason"


class _KubernetesTime(Time):
    go_type = "v1.Time"
    members = {name: member for name, member in Time.members.items() if not name.startswith("Marshal")} | {
        "Time": ("", lambda self: Time(self.nanoseconds))
    }

    def as_json(self) -> Value:
        return None if self.nanoseconds == Time().nanoseconds else self.rounded(SECOND).format(RFC_3339)

    def as_yaml(self) -> Value:
        return self.format(RFC_3339)


@dataclass(frozen=True)
class Condition(Object):
    type: str = ""
    status: str = ""
    last_transition_time: Time = _KubernetesTime()  # noqa: RUF009
    reason: str = ""
    message: str = ""
    observed_generation: int = 0

    go_type: ClassVar[str] = "v2.Condition"

    @classmethod
    def read(cls, written: Value) -> "Condition":
        """Raises BadValueError where Go's decoding fails."""
        spend(10)
        if written is None:
            return cls()
        if not isinstance(written, dict):
            raise BadValueError(written, "is not a map")
        kinds = dict.fromkeys(("type", "status", "reason", "message", "lastTransitionTime"), str)
        given = {key: written[key] for key in (*kinds, "observedGeneration") if written.get(key) is not None}
        for key, value in given.items():
            if not isinstance(value, kinds.get(key, int)) or isinstance(value, bool):
                raise BadValueError(written, f"needs {'a string' if key in kinds else 'a whole number'} as its {key}")
        time, generation = given.pop("lastTransitionTime", None), given.pop("observedGeneration", 0)
        condition = cls(**given, observed_generation=int(generation))
        if time is None:
            return condition
        return replace(condition, last_transition_time=_KubernetesTime(parse_time(RFC_3339, time)[0]))

    def _fields(self) -> dict[str, Value]:
        return {name: read(self) for name, (_, read) in self.members.items()}

    def text(self) -> str:
        return (
            "{"
            + " ".join(each.text() if isinstance(each, Time) else str(each) for each in self._fields().values())
            + "}"
        )

    def as_json(self) -> Value:
        fields = {name[0].lower() + name[1:]: as_json(value) for name, value in self._fields().items()}
        optional = ("message", "observedGeneration")
        return json.InOrder({name: value for name, value in fields.items() if value or name not in optional})

    def as_yaml(self) -> Value:
        return json.InOrder({name.lower(): value for name, value in self._fields().items()})


Condition.members = {
    "Type": ("", lambda self: _ConditionType(self.type)),
    "Status": ("", lambda self: _ConditionStatus(self.status)),
    "LastTransitionTime": ("", lambda self: self.last_transition_time),
    "Reason": ("", lambda self: _ConditionReason(self.reason)),
    "Message": ("", lambda self: self.message),
    "ObservedGeneration": ("", lambda self: self.observed_generation),
}


def _conditions_in(status: Value) -> list[Condition] | None:
    """None if it is no sound status."""
    listed = status.get("conditions") if isinstance(status, dict) else status
    if listed is None:
        return []
    with suppress(BadValueError):
        if isinstance(status, dict) and isinstance(listed, list):
            return [Condition.read(each) for each in listed]
    return None


@define("getResourceCondition", "string map")
def _condition(wanted: str, resource: Value) -> Condition:
    conditions = _conditions_in(_at(resource, "resource", "status"))
    if conditions is None:
        conditions = _conditions_in(_at(resource, "status")) or []
    return next((each for each in conditions if each.type == wanted), Condition(wanted, "Unknown"))
