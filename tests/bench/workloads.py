"""Endless requests for a settled XR of databases. No two are alike, and their maps are in random order."""

import itertools
import random

from function.values.proto.encode import Encoder
from tests.compose.harness import combine, convert, patch, step_input, string, transform

SIZES = {"small": (1, 3), "typical": (10, 8), "large": (60, 10)}
"""Resources, and patches in each."""

# Replaced in the encoded bytes by numbers of the same width, so that the client stays cheap beside the server.
_XR, _INPUT = "<--xr-->", "<-input>"
_ORDERS = 6
_TIME = "2025-03-04T05:06:07Z"
_GO_TEMPLATE = """{{- $xr := .observed.composite.resource }}
{{- range $number := until %d }}
{{- $name := print "db-" $number }}
---
apiVersion: %s
kind: %s
metadata:
  annotations:
    {{ setResourceNameAnnotation $name }}
    {{- if eq (getResourceCondition "Ready" (index $.observed.resources $name)).Status "True" }}
    gotemplating.fn.crossplane.io/ready: "True"
    {{- end }}
  labels:
    example.org/owner: {{ $xr.spec.team }}-{{ $number }}
spec:
  providerConfigRef:
    name: {{ $xr.spec.account | default "default" }}
  forProvider:
    region: {{ $xr.spec.region | quote }}
    class: {{ get (dict "basic" "db.small" "premium" "db.large") $xr.spec.plan }}
    identifier: {{ $xr.metadata.name | trunc 40 }}-{{ $number }}
    diskMiB: {{ mul $xr.spec.diskGiB 1024 }}
    tags: {{ merge (dict "tier" "data") $xr.spec.tags | toYaml | nindent 6 }}
{{- end }}
"""
_serials = itertools.count()


def label(name):
    return "{} ({} x {})".format(name, *SIZES[name])


def requests(resources, patches, *, inputs=1):
    """Requests as bytes, which rotate through that many distinct inputs."""
    templates = [{"name": f"db-{n}", "base": _base(n), "patches": _patches(n)[:patches]} for n in range(resources)]
    return _stream(step_input(*templates), inputs)


def templated_requests(*, inputs=1):
    """The typical workload with `${}` in place of every patch. It composes the same."""
    numbers = range(SIZES["typical"][0])
    endpoints = {f"db{n}": f"${{resources['db-{n}'].status.atProvider.endpoint}}" for n in numbers}
    templates = [{"name": f"db-{n}", "template": _template(n)} for n in numbers]
    return _stream(step_input(*templates) | {"status": {"endpoints": endpoints}}, inputs)


def loop_requests(items):
    """That many resources from one `forEach`."""
    loop = {"name": "db", "forEach": {"items": list(range(items))}, "template": _template("${item}")}
    return _stream(step_input(loop), 1, items)


def go_template_requests(count=SIZES["typical"][0], *, inputs=1):
    """That many resources from one Go template."""
    header = {"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate", "source": "Inline"}
    base = _base(0)
    template = _GO_TEMPLATE % (count, base["apiVersion"], base["kind"])
    return _stream(header | {"metadata": {"name": _INPUT}, "inline": {"template": template}}, inputs, count)


def auto_ready_requests(*, inputs=1):
    return _after_a_step({"apiVersion": "autoready.fn.crossplane.io/v1beta1", "metadata": {"name": _INPUT}}, inputs)


def environment_configs_requests(*, inputs=1):
    spec = {"defaultData": {"team": _INPUT}, "environmentConfigs": [{"ref": {"name": "shared"}}]}
    return _after_a_step({"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "spec": spec}, inputs)


def _after_a_step(given, inputs):
    """With the typical resources desired already."""
    count = SIZES["typical"][0]
    resources = (
        _field(2, _field(1, b"db-%d" % n), _field(2, _field(1, Encoder().struct(_base(n))))) for n in range(count)
    )
    desired = _field(3, *resources)
    return (wire + desired for wire in _stream(given | {"kind": "Input"}, inputs, count))


def _stream(given, inputs, resources=None):
    resources = resources or len(given["resources"])
    rng = random.Random(resources)
    orders = [_request(given, resources, rng) for _ in range(_ORDERS)]
    return (
        wire.replace(_XR.encode(), b"%08d" % next(_serials)).replace(_INPUT.encode(), b"%08d" % (number % inputs))
        for number, wire in enumerate(itertools.cycle(orders))
    )


def _request(given, resources, rng):
    def struct(value):
        return Encoder().struct(_shuffled(value, rng))

    observed = [
        _field(2, _field(1, b"db-%d" % n), _field(2, _field(1, struct(_observed(n)))))
        for n in rng.sample(range(resources), resources)
    ]
    return (
        _field(1, _field(1, _XR.encode() * 8))
        + _field(2, _field(1, _field(1, struct(_composite()))), *observed)
        + _field(4, struct(given))
    )


def _field(number, *parts):
    """A length-delimited protobuf field."""
    body = b"".join(parts)
    groups = [len(body) >> shift & 0x7F for shift in range(0, len(body).bit_length() or 1, 7)]
    return bytes([number * 8 + 2, *(group | 0x80 for group in groups[:-1]), groups[-1]]) + body


def _shuffled(value, rng):
    if isinstance(value, dict):
        return {key: _shuffled(value[key], rng) for key in rng.sample(sorted(value), len(value))}
    return [_shuffled(item, rng) for item in value] if isinstance(value, list) else value


def _base(number):
    settings = {
        "engine": "postgres",
        "publiclyAccessible": False,
        "description": f"database {number} of {_INPUT}",
        "subnetGroupSelector": {"matchControllerRef": True},
        "tags": {"tier": "data"},
        "rules": [{"port": 5432, "protocol": "tcp", "sources": ["10.0.0.0/8"]}],
    }
    return {
        "apiVersion": "sql.example.org/v1",
        "kind": "Instance",
        "metadata": {"labels": {"shard": str(number)}},
        "spec": {"forProvider": settings},
    }


def _patches(number):
    to = "spec.forProvider"
    return [
        patch("spec.region", f"{to}.region"),
        patch("status.atProvider.endpoint", f"status.endpoints.db{number}", type="ToCompositeFieldPath"),
        patch("spec.plan", f"{to}.class", transform("map", basic="db.small", premium=f"db.{_INPUT}")),
        patch("spec.team", "metadata.labels[example.org/owner]", string("Format", fmt=f"%s-{number}-{_INPUT}")),
        combine(["metadata.name", "spec.region"], f"%s-%s-{number}", f"{to}.identifier"),
        patch("spec.tags", f"{to}.tags", merge="MergeObjects"),
        patch("spec.diskGiB", f"{to}.diskMiB", transform("math", type="Multiply", multiply=1024)),
        patch("spec.account", "spec.providerConfigRef.name"),
        patch("spec.network.sources", f"{to}.rules[0].sources"),
        patch("spec.version", f"{to}.engineVersion", convert("string")),
    ]


def _template(number):
    obj = _base(number)
    obj["metadata"]["labels"]["example.org/owner"] = f"${{xr.spec.team}}-{number}-{_INPUT}"
    obj["spec"]["providerConfigRef"] = {"name": "${xr.spec.account}"}
    obj["spec"]["forProvider"] |= {
        "region": "${xr.spec.region}",
        "class": f"${{ {{'basic': 'db.small', 'premium': 'db.{_INPUT}'}}[xr.spec.plan] }}",
        "identifier": f"${{xr.metadata.name}}-${{xr.spec.region}}-{number}",
        "tags": "${merge(xr.spec.tags, {'tier': 'data'})}",
        "diskMiB": "${xr.spec.diskGiB * 1024}",
    }
    return obj


def _composite():
    spec = {
        "region": "eu-north-1",
        "plan": "premium",
        "team": f"team-{_XR}",
        "account": "production",
        "diskGiB": 200,
        "version": 17,
        "tags": {"cost-centre": _XR, "stage": "production"},
        "network": {"sources": ["10.1.0.0/16", "10.2.0.0/16"]},
    }
    return _live({"apiVersion": "example.org/v1", "kind": "XStore", "metadata": {}, "spec": spec}, f"store-{_XR}", {})


def _observed(number):
    obj, name = _base(number), f"store-{_XR}-{number}"
    settings = obj["spec"]["forProvider"]
    settings |= {f"defaulted{n}": f"default-{n}" for n in range(12)}
    obj["spec"] |= {"managementPolicies": ["*"], "providerConfigRef": {"name": "production"}}
    obj["metadata"]["annotations"] = {
        "crossplane.io/composition-resource-name": f"db-{number}",
        "crossplane.io/external-name": name,
    }
    reported = {f"reported{n}": f"value-{n}" if n % 3 else n for n in range(16)}
    return _live(obj, name, {"atProvider": {**settings, **reported, "endpoint": f"{name}.sql.example.org"}})


def _live(obj, name, status):
    """The object as an API server returns it. Its managedFields are as large as the rest."""
    conditions = [
        {"type": kind, "status": "True", "reason": "Available", "lastTransitionTime": _TIME}
        for kind in ("Synced", "Ready")
    ]
    status = {**status, "conditions": conditions}
    owned = {"crossplane": {"metadata": obj["metadata"], "spec": obj["spec"]}, "provider": {"status": status}}
    managed = [
        {"manager": manager, "operation": "Apply", "time": _TIME, "fieldsType": "FieldsV1", "fieldsV1": _keys(fields)}
        for manager, fields in owned.items()
    ]
    identity = {"name": name, "uid": f"{_XR}-0000-4000-8000-000000000000", "resourceVersion": _XR}
    return {**obj, "metadata": {**obj["metadata"], **identity, "managedFields": managed}, "status": status}


def _keys(value):
    return {f"f:{key}": _keys(item) for key, item in value.items()} if isinstance(value, dict) else {}
