"""The status with which each of Kubernetes' own kinds is healthy, by the rules of `kube/health.py`."""

from function.tools.pipeline.objects.conditions import TIME, condition
from function.tools.pipeline.objects.placeholders import placeholder
from function.values import Json

_REPLICAS = ("replicas", "readyReplicas", "availableReplicas")
_NODES = (
    "desiredNumberScheduled",
    "currentNumberScheduled",
    "updatedNumberScheduled",
    "numberReady",
    "numberAvailable",
)


def healthy_status(name: str, kind: str, spec: dict[str, Json]) -> dict[str, Json]:
    """Empty for a kind that needs none."""
    counts = _REPLICAS if kind == "ReplicaSet" else (*_REPLICAS, "updatedReplicas")
    replicas = dict.fromkeys(counts, spec.get("replicas", 1)) | {"observedGeneration": 1}
    address = {key: placeholder(name, ("status", "loadBalancer", "ingress", 0, key)) for key in ("hostname", "ip")}
    balanced = {"loadBalancer": {"ingress": [address]}}
    revisions = dict.fromkeys(("currentRevision", "updateRevision"), placeholder(name, ("status", "updateRevision")))
    is_running = spec.get("restartPolicy") == "Always"
    by_kind: dict[str, dict[str, Json]] = {
        "CronJob": {"lastScheduleTime": TIME, "lastSuccessfulTime": TIME},
        "DaemonSet": dict.fromkeys(_NODES, 1),
        "Deployment": replicas | _true("Available", "Progressing"),
        "HorizontalPodAutoscaler": _true("AbleToScale", "ScalingActive"),
        "Ingress": balanced,
        "Job": {"succeeded": spec.get("completions", 1)} | _true("Complete"),
        "Namespace": {"phase": "Active"},
        "PersistentVolumeClaim": {"phase": "Bound"},
        "Pod": {"phase": "Running" if is_running else "Succeeded"} | _true("Ready"),
        "ReplicaSet": replicas,
        "Service": balanced if spec.get("type") == "LoadBalancer" else {},
        "StatefulSet": replicas | revisions | {"currentReplicas": spec.get("replicas", 1)},
    }
    return by_kind.get(kind, {})


def _true(*types: str) -> dict[str, Json]:
    return {"conditions": [condition(each, "True", each) for each in types]}
