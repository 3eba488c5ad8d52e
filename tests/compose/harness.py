"""Terse builders for inputs and requests, and the answer as plain values.

out = run(template(patch("spec.size", "spec.gb")), spec={"size": 5})
assert out.spec == {"gb": 5}
"""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.fn import FunctionRunner
from function.input.resources import OUR_HEADER as OURS
from function.input.resources import PATCH_AND_TRANSFORM_HEADER as GO
from function.kube.crossplane import ENVIRONMENT_KEY
from function.values.proto.structs import from_struct, to_struct

both_headers = pytest.mark.parametrize("header", [GO, OURS], ids=["go", "ours"])

NAME = "bucket"
"""The name of a template, unless it is given one."""

_READY = {True: fnv1.READY_TRUE, False: fnv1.READY_FALSE, None: fnv1.READY_UNSPECIFIED}
_READINESS = {code: ready for ready, code in _READY.items()}


def given(**fields):
    return {key: value for key, value in fields.items() if value is not None}


def obj(kind="Bucket", api_version="example.org/v1", **fields):
    return {"apiVersion": api_version, "kind": kind, **fields}


def composite(spec=None, **metadata):
    return obj("XApp", metadata={"name": "app", **metadata}, spec=spec or {})


def entry(resource=None, *, ready=None, details=None):
    """An observed or desired resource with its readiness or connection details. Without those, a dict will do."""
    encoded = {key: value.encode() for key, value in (details or {}).items()}
    return fnv1.Resource(resource=to_struct(resource or obj()), ready=_READY[ready], connection_details=encoded)


def template(*patches, name=NAME, spec=None, **fields):
    """A Bucket with that spec, unless `base` is given. `base=None` patches an earlier step's resource."""
    return given(**{"name": name, "base": obj(**given(spec=spec)), "patches": list(patches), **fields})


def patch(source, target=None, *transforms, required=False, merge=None, **fields):
    policy = given(fromFieldPath="Required" if required else None, toFieldPath=merge) or None
    return given(fromFieldPath=source, toFieldPath=target, transforms=list(transforms) or None, policy=policy) | fields


def combine(sources, fmt, target, *transforms, type="CombineFromComposite", **fields):
    variables = [{"fromFieldPath": source} for source in sources]
    settings = {"variables": variables, "strategy": "string", "string": {"fmt": fmt}}
    return patch(None, target, *transforms, type=type, combine=settings, **fields)


def transform(kind, /, **settings):
    return {"type": kind, kind: settings}


def string(kind, **settings):
    return transform("string", type=kind, **settings)


def convert(to_type, format=None):
    return transform("convert", **given(toType=to_type, format=format))


def step_input(*templates, header=GO, **fields):
    return {"apiVersion": header, "kind": "Resources", "resources": list(templates), **fields}


def request(
    *templates,
    spec=None,
    xr=None,
    observed=None,
    desired=None,
    desired_xr=None,
    env=None,
    context=None,
    required=None,
    input=None,
    **fields,
):
    """`spec` is the XR's, `env` the environment's content, and `required` lists of objects by name.

    Other keywords go to `step_input`, unless `input` gives the whole of it.
    """
    built = fnv1.RunFunctionRequest(input=to_struct(step_input(*templates, **fields) if input is None else input))
    built.observed.composite.CopyFrom(_as_entry(xr or composite(spec)))
    if desired_xr:
        built.desired.composite.CopyFrom(_as_entry(desired_xr))
    for state, resources in ((built.observed, observed), (built.desired, desired)):
        for name, resource in (resources or {}).items():
            state.resources[name].CopyFrom(_as_entry(resource))
    if context := (context or {}) | given(**{ENVIRONMENT_KEY: env}):
        built.context.CopyFrom(to_struct(context))
    for name, resources in (required or {}).items():
        built.required_resources[name].items.extend(map(_as_entry, resources))
    return built


def _as_entry(resource):
    return resource if isinstance(resource, fnv1.Resource) else entry(resource)


class Outcome:
    """A response as plain values. `fatal` is the message, or None."""

    def __init__(self, response):
        self.response = response
        desired = response.desired
        self.fatal = next((r.message for r in response.results if r.severity == fnv1.SEVERITY_FATAL), None)
        self.warnings = [r.message for r in response.results if r.severity == fnv1.SEVERITY_WARNING]
        self.conditions = {condition.type: condition for condition in response.conditions}
        self.ready = {name: _READINESS[each.ready] for name, each in desired.resources.items()}
        self.xr = from_struct(desired.composite.resource, ints=True)
        self.xr_ready = _READINESS[desired.composite.ready]
        self.status = self.xr.get("status")
        self.details = {key: value.decode() for key, value in desired.composite.connection_details.items()}
        self.context = from_struct(response.context, ints=True)
        self.env = {k: v for k, v in self.context.get(ENVIRONMENT_KEY, {}).items() if k not in ("apiVersion", "kind")}

    @property
    def resources(self):
        """By name. Reading them after a fatal result fails the test, with its message."""
        assert self.fatal is None, self.fatal
        return {name: from_struct(each.resource, ints=True) for name, each in self.response.desired.resources.items()}

    @property
    def spec(self):
        """That of the resource called NAME."""
        return self.resources[NAME].get("spec")

    @property
    def metadata(self):
        """That of the resource called NAME."""
        return self.resources[NAME].get("metadata")


def ask(built, runner=None):
    """Answer a request. An internal error is raised."""
    answer = (runner or FunctionRunner()).answer(built)
    if answer.crash:
        raise answer.crash
    return Outcome(answer.response)


def run(*templates, **options):
    """Answer `request(*templates, **options)`."""
    return ask(request(*templates, **options))


def through(value, *transforms, **options):
    """Patch the value through the transforms, to `spec["out"]`."""
    return run(template(patch("spec.in", "spec.out", *transforms)), spec={"in": value}, **options)
