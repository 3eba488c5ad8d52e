"""Requests for a `GoTemplate` step."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.json_format import ParseDict

from function.fn import FunctionRunner
from function.values.proto.structs import from_struct

HEAD = 'apiVersion: v1\nkind: Thing\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation "out" }}\n'
"""Five lines, which start the resource `out`."""


def request(template=None, *, spec=None, name="app", live=None, more=None, **fields):
    given = {"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate", "source": "Inline"}
    xr = {"apiVersion": "example.org/v1", "kind": "XApp", "metadata": {"name": name}, "spec": spec or {}}
    observed = {"composite": {"resource": xr}, "resources": {"out": {"resource": live}} if live else {}}
    whole = {"input": given | {"inline": {"template": template}} | fields, "observed": observed} | (more or {})
    return ParseDict(whole, fnv1.RunFunctionRequest())


def answer(*arguments, reconcile=0, tracing=False, **fields):
    result = FunctionRunner(tracing=tracing).answer(request(*arguments, **fields), reconcile)
    assert not result.crash
    return result


def out(response):
    assert not response.results
    return from_struct(response.desired.resources["out"].resource, ints=True)


def fatal(*arguments, **fields):
    (notice,) = answer(*arguments, **fields).notices
    assert notice.severity == fnv1.SEVERITY_FATAL
    return notice
