"""What a Plan says that an expression reads."""

import pytest

from function.compose.compiler.compile import compile_input
from function.values.proto.structs import to_struct
from function.values.work import Budget


@pytest.mark.parametrize(
    ("expression", "sources"),
    [
        ("xr.spec.status == 'environment.a'", []),
        ("has(xr.status.id)", [("status", "id")]),
        ("size(xr) > 0", [("status", "")]),
        ("resources[?'my-db'].status.ok.orValue(false)", [("resources", "my-db")]),
        ("environment.?a.b.orValue(context.c)", [("environment", "a"), ("context", "c")]),
        ("environment[xr.spec.key]", [("environment", "")]),
        ("context['apiextensions.crossplane.io/environment'].a", [("environment", "")]),
        ("xr.spec.list.all(resources, resources.ok)", []),
        ("observed.composite.resource.spec.ok", []),
        ("observed.resources.db.resource.status.ok", [("observed", "")]),
        ("desired.composite.resource.status.ok", [("observed", ""), ("status", "ok")]),
    ],
)
def test_an_expression_names_what_it_reads(expression, sources):
    resources = [{"name": "my-db", "base": {"apiVersion": "v1", "kind": "Secret"}}]
    with Budget():
        plan = compile_input(to_struct({"condition": expression, "resources": resources}))
    assert not plan.mistakes
    assert plan.condition.sources == set(sources)
