"""Templates, and the other places where an expression may stand."""

import subprocess
import sys

import pytest

from function.fn import FunctionRunner
from tests.compose.harness import NAME, composite, entry, obj, patch, string, template
from tests.compose.language import VPC, from_expression, ref, res, said, step, variables, vpc
from tests.paths import ROOT

SPEC = {"n": 2, "s": "x", "list": [1], "code": "${xr.kind}", "map": {"$if": "false", "${k}": "$${v}"}}


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("${xr.spec.n + 1}", 3),
        ("${xr.spec.list}", [1]),
        ("${null}", None),
        (" ${xr.spec.n}", " 2"),
        ("${xr.spec.s}-${1000000}-${1.5}-${true}", "x-1000000-1.5-true"),
        ("$${a} $a {b} $${${xr.spec.s}}", "${a} $a {b} ${x}"),
        ("${{'a': {'b': 1}}}", {"a": {"b": 1}}),
        ("""${'}' + "{" + '\\'}' + r'\\d' + '''}'}'''}!""", "}{'}\\d}'}!"),
        ("${'http://a'}\n", "http://a\n"),
        ("${xr.spec.n}\n", "2\n"),
        ("${xr.spec.list}\n", [1]),
        ("${{'a': 1}}\n\n", {"a": 1}),
        (["${when(false, [1])}\n"], []),
        ("${xr.spec.n / 0.5}", 4),
        ("${ip('FD00::1')} has ${quantity('1.5Gi')}", "fd00::1 has 1536Mi"),
        ("${1 // it's }\n}", 1),
        ({"a": "${xr.spec.?gone}", "b": "${xr.spec.?n}"}, {"b": 2}),
        (["${xr.spec.?gone}", 1], [1]),
        ({"a": {"$if": "xr.spec.n > 2", "b": "${xr.spec.gone}"}, "c": {"$if": "${true}", "d": 1}}, {"c": {"d": 1}}),
        ([{"$if": False}, {"$if": "true", "a": 1}], [{"a": 1}]),
        ({"k-${xr.spec.s}": 1, "${xr.spec.n}": 2, "$${k}": 3}, {"k-x": 1, "2": 2, "${k}": 3}),
        ("${xr.spec.code}", SPEC["code"]),
        ("a${xr.spec.code}", "a" + SPEC["code"]),
        ("${xr.spec.map}", SPEC["map"]),
    ],
)
def test_interpolation(written, filled):
    assert step(res(spec={"out": written}), spec=SPEC).spec == {"out": filled}


def test_a_base_is_never_interpolated():
    assert step(template(spec=SPEC)).spec == SPEC


def test_patches_run_after_the_template_and_leave_the_plan_alone():
    runner = FunctionRunner()
    patched = res(
        spec={"a": "${1}", "fixed": {"k": 1}}, patches=[patch("spec.n", "spec.a"), patch("spec.n", "spec.fixed.k")]
    )
    assert step(patched, spec=SPEC, runner=runner).spec == {"a": 2, "fixed": {"k": 2}}
    assert step(patched, runner=runner).spec == {"a": 1, "fixed": {"k": 1}}


def test_a_variable_is_evaluated_only_if_it_is_used():
    declared = variables(a="xr.spec.n", broken="xr.spec.gone", b="variables.a * context.k")
    assert step(res(spec={"b": "${variables.b}"}), variables=declared, spec=SPEC, context={"k": 3}).spec == {"b": 6}


def test_status_is_merged_over_an_earlier_steps():
    earlier = composite() | {"status": {"a": 1, "m": {"a": 1, "b": 1}}}
    assert step(status={"m": {"b": "${1 + 1}"}}, desired_xr=earlier).status == {"a": 1, "m": {"a": 1, "b": 2}}


@pytest.mark.parametrize(("fields", "seconds"), [({}, 60), ({"ttl": "1h30s"}, 3630)])
def test_ttl(fields, seconds):
    assert step(res(), **fields).response.meta.ttl.seconds == seconds


@pytest.mark.parametrize(
    ("written", "spec"),
    [
        (from_expression("xr.spec.s + 'y'", transforms=[string("Convert", convert="ToUpper")]), {"out": "XY"}),
        (from_expression("[2]", policy={"toFieldPath": "ForceMergeObjectsAppendArrays"}), {"out": [0, 2]}),
        (from_expression("xr.spec.?gone"), {"out": [0]}),
        (from_expression("1", condition="xr.spec.n == 1"), {"out": [0]}),
        (patch("spec.n", "spec.out", {"type": "cel", "cel": "value * xr.spec.n"}, condition="true"), {"out": 4}),
    ],
)
def test_expressions_in_patches(written, spec):
    assert step(template(written, spec={"out": [0]}), spec=SPEC).spec == spec


def test_an_empty_optional_is_a_required_source_that_is_not_found():
    out = step(template(from_expression("xr.spec.?gone", policy={"fromFieldPath": "Required"})))
    assert out.resources == {} and "xr.spec.?gone" in said(out)[2]


@pytest.mark.parametrize(("status", "ready"), [({"n": 2}, True), ({"n": 1}, None), ({}, None)])
def test_a_readiness_expression(status, ready):
    check = {"type": "Expression", "expression": "self.status.n > 1 && connection.user == 'me'"}
    out = step(res(readinessChecks=[check]), observed={NAME: entry(obj(status=status), details={"user": "me"})})
    assert (out.fatal, out.ready[NAME]) == (None, ready)


@pytest.mark.parametrize(
    ("status", "published", "details"),
    [({"host": "db"}, {"url": "old"}, {"url": "me@db"}), ({}, {"url": "old"}, {"url": "old"}), ({}, {}, {})],
)
def test_a_connection_detail_expression(status, published, details):
    detail = {"name": "url", "type": "FromExpression", "expression": "connection.user + '@' + self.status.host"}
    live = {NAME: entry(obj(status=status), details={"user": "me"})}
    out = step(res(connectionDetails=[detail]), observed=live, xr=entry(composite(), details=published))
    assert (out.fatal, out.details) == (None, details)


def test_only_an_input_with_expressions_loads_the_evaluator():
    script = f"""
import sys
from tests.compose.harness import run, template, patch, obj
loaded = lambda: any(name in sys.modules for name in ("cel_expr_python", "function.expressions.compile"))
print(run(template(patch("kind", "spec.a")), {{"name": "b", "template": obj()}}).fatal, loaded())
print(run({res(spec={"a": ref("1 + 1")})}).fatal, loaded())
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed.split() == ["None", "False", "None", "True"]


@pytest.mark.parametrize("made", ["transformMapEntry(i, x, {x: i})", "transformMap(i, x, x)"])
def test_a_key_that_a_map_made_from_a_live_list_lacks_is_waited_for(made):
    reader = res(spec={"out": ref(f"resources.vpc.status.zones.{made}.b")})
    out = step(VPC, reader, observed=vpc(zones=["a"]))
    assert not out.fatal
    assert said(out)[0] is False


@pytest.mark.parametrize(
    ("source", "is_foreign"),
    [
        *((each, True) for each in ("HOME", "PORT:-8080", "#list[@]", "aws:username", "var.environment")),
        *((each, True) for each in ("{ github.sha }", "{secrets.TOKEN}", "{ toJSON(matrix) }")),
        ("{'a': nothing}", False),
        ("xr.spec.a +", False),
    ],
)
def test_another_languages_braces_get_the_way_to_escape_them(source, is_foreign):
    assert ('write "$${"' in step(res(spec={"a": "run " + ref(source)})).fatal) == is_foreign
