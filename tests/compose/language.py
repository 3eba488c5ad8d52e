"""Builders for inputs with expressions, and a Crossplane that fetches what a step requires."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.kube.objects import TEMPLATE_ANNOTATION
from tests.compose.harness import NAME, OURS, ask, composite, given, obj, request

VPC_ID = "resources.vpc.status.id"
SECRET = "app-connection-secret"
READY = {"conditions": [{"type": "Ready", "status": "True"}]}


def ref(expression):
    return "${" + expression + "}"


def res(name=NAME, spec=None, kind="Bucket", **fields):
    """A resource with a `template`."""
    return {"name": name, "template": obj(kind, **given(spec=spec)), **fields}


VPC = res("vpc", kind="VPC")


def vpc(**status):
    return {"vpc": obj("VPC", status=status)}


def each(items, key=None, **fields):
    return res(forEach=given(items=items, key=key), **fields)


def member(owner=NAME, kind="Bucket", **fields):
    """A live resource that a `forEach` or `resourceName` made."""
    return obj(kind, metadata={"annotations": {TEMPLATE_ANNOTATION: owner}}, **fields)


def from_expression(expression, target="spec.out", **fields):
    return {"type": "FromExpression", "expression": expression, "toFieldPath": target, **fields}


def variables(**expressions):
    return [{"name": name, "expression": expression} for name, expression in expressions.items()]


def need(name="config", kind="ConfigMap", **selector):
    if "matchLabels" not in selector:
        selector.setdefault("matchName", name)
    return {"name": name, "apiVersion": "v1", "kind": kind, **selector}


def stored(name="config", data=None, kind="ConfigMap", **metadata):
    return obj(kind, "v1", metadata={"name": name, **metadata}, **given(data=data))


def config(name, data, **labels):
    return stored(name, data, "EnvironmentConfig", labels=labels)


def with_status(status, spec=None):
    return composite(spec) | {"status": status}


def said(out):
    """The `Composed` condition's status, reason and message."""
    condition = out.conditions["Composed"]
    return condition.status == fnv1.STATUS_CONDITION_TRUE, condition.reason, condition.message


def first_request(*templates, needs=None, modern=True, header=OURS, **options):
    """`needs` is the input's `required`."""
    built = request(*templates, header=header, **options)
    if needs:
        built.input.update({"required": needs})
    if modern:
        built.meta.capabilities.append(fnv1.CAPABILITY_REQUIRED_RESOURCES)
    return built


def step(*templates, cluster=(), modern=True, runner=None, **options):
    """Call until the requirements settle, as Crossplane does. The outcome's `calls` holds every answer."""
    built, calls, before = first_request(*templates, modern=modern, **options), [], {}
    sent = built.required_resources if modern else built.extra_resources
    for _ in range(6):
        calls.append(out := ask(built, runner))
        asked = dict(out.response.requirements.resources if modern else out.response.requirements.extra_resources)
        if out.fatal or asked == before:
            out.calls = calls
            return out
        before = asked
        built.context.CopyFrom(out.response.context)
        sent.clear()
        for key, selector in asked.items():
            sent[key].SetInParent()
            for found in cluster:
                if _selects(selector, found, modern):
                    sent[key].items.add().resource.update(found)
    raise AssertionError("the requirements never settle")


def _selects(selector, found, modern):
    metadata = found["metadata"]
    if found["kind"] != selector.kind or (modern and selector.namespace not in ("", metadata.get("namespace"))):
        return False
    if selector.HasField("match_name"):
        return metadata["name"] == selector.match_name
    return dict(selector.match_labels.labels).items() <= metadata.get("labels", {}).items()
