"""When Kubernetes' own kinds are healthy, as function-auto-ready judges. Few of them have a Ready condition."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from function.kube.objects import API_VERSION, KIND
from function.values import Json
from function.values.document import ABSENT, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import FieldPath
from function.values.work import spend

_AUTOSCALER_FAILURES = ("FailedGetScale", "FailedUpdateScale", "FailedGetResourceMetric", "InvalidSelector")
# These kinds are unhealthy if a field has the wrong type, even one that their rule does not read.
_TYPED_FIELDS: dict[str, dict[type, str]] = {
    "CronJob": {str: "spec.schedule spec.concurrencyPolicy", dict: "spec.jobTemplate"},
    "HorizontalPodAutoscaler": {
        int: "spec.minReplicas spec.maxReplicas status.currentReplicas status.desiredReplicas",
        datetime: "status.lastScaleTime",
    },
    "Job": {
        int: "spec.completions spec.parallelism status.active status.failed status.ready status.succeeded",
        bool: "spec.suspend",
        datetime: "status.startTime status.completionTime",
    },
    "PersistentVolumeClaim": {list: "spec.accessModes status.accessModes status.conditions", dict: "status.capacity"},
    "Pod": {list: "spec.containers status.containerStatuses", str: "status.podIP", datetime: "status.startTime"},
    "ReplicaSet": {int: "status.replicas status.readyReplicas status.fullyLabeledReplicas"},
}


class _MalformedError(Exception):
    """A field has a type that its kind does not allow."""


def has_health_rule(api_version: str, kind: str) -> bool:
    return _rule(api_version, kind) is not None


def health(resource: Readable) -> bool | None:
    """Whether the observed resource is healthy. None if there is no rule for its kind."""
    rule = _rule(resource.text(API_VERSION), resource.text(KIND))
    if rule is None:
        return None
    try:
        for wanted, paths in _TYPED_FIELDS.get(resource.text(KIND), {}).items():
            for path in paths.split():
                _field(resource, path, wanted)
        return rule(resource)
    except (_MalformedError, ShapeError):
        return False


def _rule(api_version: str, kind: str) -> Callable[[Readable], bool] | None:
    return _RULES.get(("v1" if api_version == "/v1" else api_version, kind))


def _peek(resource: Readable, path: str) -> Json:
    return resource.peek(FieldPath.of(*path.split(".")))


def _count(resource: Readable, path: str, default: int | None = None) -> int | None:
    """Anything but a number counts as absent."""
    value = _peek(resource, path)
    return int(value) if type(value) in (int, float) else default


def _field(resource: Readable, path: str, wanted: type, default: Json = None) -> Any:
    return _checked(resource.get(FieldPath.of(*path.split("."))), wanted, default)


def _checked(value: Json, wanted: type, default: Json = None) -> Any:
    if value is None or value is ABSENT:
        return default
    if wanted is datetime:
        return _time(_checked(value, str))
    if wanted is int and type(value) is float and value.is_integer():
        return int(value)
    if type(value) is not wanted:
        raise _MalformedError
    return value


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise _MalformedError from None
    if time.tzinfo is None or text[10] != "T":
        raise _MalformedError
    return time


def _true_conditions(resource: Readable) -> list[str]:
    """Their types, in order."""
    conditions = [_checked(each, dict, {}) for each in _field(resource, "status.conditions", list, [])]
    spend(len(conditions))
    for condition in conditions:
        _checked(condition.get("lastTransitionTime"), datetime)
        for key in ("type", "status", "reason", "message"):
            _checked(condition.get(key), str)
    return [each.get("type") for each in conditions if each.get("status") == "True"]


def _first_condition(good: tuple[str, ...], bad: tuple[str, ...]) -> Callable[[Readable], bool]:
    """A rule by which the first of these conditions that is true decides."""
    return lambda resource: next((each in good for each in _true_conditions(resource) if each in good + bad), False)


def _all_counts_are(resource: Readable, wanted: int | None, *fields: str) -> bool:
    return wanted is not None and all(_count(resource, f"status.{field}") == wanted for field in fields)


def _deployment(resource: Readable) -> bool:
    if not _all_counts_are(resource, _count(resource, "spec.replicas", 1), "updatedReplicas", "availableReplicas"):
        return False
    conditions = _field(resource, "status.conditions", list, [])
    return any(
        type(each) is dict and (each.get("type"), each.get("status")) == ("Available", "True") for each in conditions
    )


def _stateful_set(resource: Readable) -> bool:
    revision = _peek(resource, "status.currentRevision")
    updated = type(revision) is str and revision == _peek(resource, "status.updateRevision")
    replicas = _count(resource, "spec.replicas", 1)
    return updated and _all_counts_are(resource, replicas, "readyReplicas", "currentReplicas")


def _daemon_set(resource: Readable) -> bool:
    nodes = _count(resource, "status.desiredNumberScheduled")
    return _all_counts_are(resource, nodes, "numberReady", "updatedNumberScheduled", "numberAvailable")


def _replica_set(resource: Readable) -> bool:
    seen = _field(resource, "status.observedGeneration", int, 0) >= _field(resource, "metadata.generation", int, 0)
    enough = _field(resource, "status.availableReplicas", int, 0) >= _field(resource, "spec.replicas", int, 1)
    return bool(seen and enough) and "ReplicaFailure" not in _true_conditions(resource)


def _pod(resource: Readable) -> bool:
    state = _field(resource, "status.phase", str), _field(resource, "spec.restartPolicy", str)
    ready = "Ready" in _true_conditions(resource)
    return state[0] == "Succeeded" or (ready and state == ("Running", "Always"))


def _cron_job(resource: Readable) -> bool:
    scheduled = _field(resource, "status.lastScheduleTime", datetime)
    succeeded = _field(resource, "status.lastSuccessfulTime", datetime)
    active = [_checked(each, dict) for each in _field(resource, "status.active", list, [])]
    if _field(resource, "spec.suspend", bool):
        return True
    return scheduled is not None and (bool(active) or (succeeded is not None and succeeded >= scheduled))


def _has_address(resource: Readable) -> bool:
    return bool(_field(resource, "status.loadBalancer.ingress", list))


_RULES: dict[tuple[str, str], Callable[[Readable], bool]] = {
    **{("v1", kind): lambda _: True for kind in ("ConfigMap", "Namespace", "Secret", "ServiceAccount")},
    ("v1", "PersistentVolumeClaim"): lambda resource: _peek(resource, "status.phase") == "Bound",
    ("v1", "Pod"): _pod,
    ("v1", "Service"): lambda resource: _peek(resource, "spec.type") != "LoadBalancer" or _has_address(resource),
    ("apps/v1", "DaemonSet"): _daemon_set,
    ("apps/v1", "Deployment"): _deployment,
    ("apps/v1", "ReplicaSet"): _replica_set,
    ("apps/v1", "StatefulSet"): _stateful_set,
    ("autoscaling/v2", "HorizontalPodAutoscaler"): _first_condition(
        ("ScalingActive", "ScalingLimited"), _AUTOSCALER_FAILURES
    ),
    ("batch/v1", "CronJob"): _cron_job,
    ("batch/v1", "Job"): _first_condition(("Complete",), ("Failed", "Suspended")),
    ("networking.k8s.io/v1", "Ingress"): _has_address,
}
