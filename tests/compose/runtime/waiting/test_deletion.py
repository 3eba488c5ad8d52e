"""What may delete a resource, and what may not."""

import pytest

from function.kube.objects import TEMPLATE_ANNOTATION
from tests.compose.harness import GO, NAME, both_headers, entry, obj, template
from tests.compose.language import (
    SECRET,
    VPC,
    VPC_ID,
    each,
    from_expression,
    member,
    need,
    ref,
    res,
    said,
    step,
    variables,
    vpc,
)

# Each is an empty optional.
SOURCES = ["resources.vpc.status.?x", "required.?config.x", "environment.?x", "context.?x", "xr.?status.x"]
sources = pytest.mark.parametrize("source", SOURCES)
routes = pytest.mark.parametrize("through_variable", [False, True], ids=["direct", "variable"])


def lacking(source, *templates, observed, **options):
    declared = variables(first=source, second="variables.first")
    kept = VPC | {"allowDeletion": True}
    return step(kept, *templates, observed=vpc() | observed, needs=[need()], variables=declared, **options)


@sources
@routes
@pytest.mark.parametrize("on_input", [False, True], ids=["resource", "input"])
def test_a_transient_condition_deletes_only_with_permission(source, through_variable, on_input):
    condition = {"condition": f"{'variables.second' if through_variable else source}.orValue(false)"}
    own, outer = ({}, condition) if on_input else (condition, {})
    kept = lacking(source, res(**own), observed={NAME: obj()}, **outer)
    assert NAME in kept.resources and "allowDeletion" in kept.warnings[0]
    allowed = lacking(source, res(allowDeletion=True, **own), observed={NAME: obj()}, **outer)
    new = lacking(source, res(**own), observed={}, **outer)
    for out in (allowed, new):
        assert NAME not in out.resources and (out.warnings, out.xr_ready) == ([], None)


@sources
@routes
@pytest.mark.parametrize("setting", ["items", "key", "resourceName"])
def test_transient_names_delete_only_with_permission(source, through_variable, setting):
    name = f"{'variables.second' if through_variable else source}.orValue('b')"
    naming = {
        "items": each(f"[{name}]"),
        "key": each([1], name),
        "resourceName": res(resourceName="bucket-" + ref(name)),
    }
    live = {"bucket-a": member()}
    out = lacking(source, naming[setting], observed=live)
    assert (set(out.resources), out.resources["bucket-a"]) == ({"vpc", "bucket-a", "bucket-b"}, member())
    assert [each for each in out.warnings if '"bucket-a" is kept' in each and "allowDeletion" in each]
    assert set(lacking(source, naming[setting] | {"allowDeletion": True}, observed=live).resources) == {
        "vpc",
        "bucket-b",
    }


@sources
def test_an_item_is_as_transient_as_its_list(source):
    loop = each(f"[{{'on': {source}.orValue(false)}}]", "'a'", condition="item.on")
    live = {"bucket-a": member()}
    assert "bucket-a" in lacking(source, loop, observed=live).resources
    assert "bucket-a" not in lacking(source, loop | {"allowDeletion": True}, observed=live).resources


def test_a_computed_name_cannot_reach_a_variable_below():
    declared = variables(a="true", b="variables[xr.spec.name]", c="environment.?x.orValue(false)")
    options = {"variables": declared, "observed": {NAME: obj()}}
    assert NAME in step(res(condition="variables.b"), spec={"name": "a"}, **options).resources
    assert "is absent" in step(res(condition="variables.b"), spec={"name": "c"}, **options).fatal


@both_headers
def test_a_condition_on_the_spec_deletes(header):
    out = step(res(condition="xr.spec.on"), spec={"on": False}, observed={NAME: obj()}, header=header)
    assert (out.resources, out.warnings) == ({}, [])


def test_an_input_that_is_switched_off_does_nothing():
    out = step(
        res(spec={"a": ref("xr.spec.typo")}),
        condition="false",
        status={"a": 1},
        needs=[need()],
        observed={NAME: obj()},
        desired={"earlier": obj()},
    )
    assert (out.resources, out.status, len(out.calls)) == ({"earlier": obj()}, None, 1)


def test_a_waiting_input_keeps_what_exists_and_creates_nothing():
    out = step(VPC, res(), res("new"), condition=f"{VPC_ID} != ''", observed=vpc() | {NAME: obj()})
    assert (set(out.resources), out.xr_ready) == ({"vpc", NAME}, False)


def test_the_forks_variables_delete_by_the_spec_alone_and_never_wait():
    def out(condition):
        return step(res(condition=condition), spec={"on": False}, observed={NAME: obj()}, header=GO)

    assert out("observed.composite.resource.spec.on").resources == {}
    for transient in (
        "has(observed.composite.resource.status)",
        "'x' in observed.resources",
        "'x' in desired.resources",
    ):
        assert NAME in out(transient).resources
    assert "observed.resources.vpc is absent" in out("observed.resources.vpc.resource.on").fatal
    assert "invalid input" in step(res(condition="has(observed.composite)")).fatal


def test_resource_name_takes_over_live_resources():
    live = {"old-a": obj(metadata={"name": "app-x1"})}
    [(name, taken)] = step(each(["a"], resourceName="old-${item}"), observed=live).resources.items()
    assert (name, taken["metadata"]["name"]) == ("old-a", "app-x1")
    assert taken["metadata"]["annotations"][TEMPLATE_ANNOTATION] == NAME


def test_expressions_know_a_renamed_resource_by_its_handle():
    out = step(VPC | {"resourceName": "net"}, res(spec={"id": ref(VPC_ID)}), observed={"net": vpc(id="a")["vpc"]})
    assert out.spec == {"id": "a"}


def test_a_waiting_template_claims_only_what_may_be_its_own():
    loop = each("resources.vpc.status.zones")
    assert "old" in step(VPC, loop, observed={"old": obj()}).resources
    others = {"bucket-a": member("other"), "bucket-b": obj("Queue"), "bucket-c": obj()}
    assert step(VPC, loop, observed=others, desired={"bucket-c": obj()}).resources.keys() == {"vpc", "bucket-c"}


@pytest.mark.parametrize("templates", [[each(["a", "b"], resourceName="x")], [res("x"), res(resourceName="x")]])
@both_headers
def test_a_name_produced_twice_is_fatal(templates, header):
    assert 'the name "x" is produced' in step(*templates, header=header).fatal


@pytest.mark.parametrize(
    "gate",
    [
        {"condition": "false"},
        {"condition": "environment.?x.hasValue()"},
        {"condition": f"{VPC_ID} != ''"},
        {"patches": [from_expression("1"), from_expression(VPC_ID, "spec.id")]},
    ],
)
def test_a_template_with_no_base_leaves_the_resource_as_it_came(gate):
    out = step(VPC, template(from_expression("1"), base=None) | gate, desired={NAME: entry(obj(spec={}), ready=True)})
    assert (out.resources[NAME], out.ready[NAME]) == (obj(spec={}), True)


@pytest.mark.parametrize("base", [None, obj()], ids=["patches it", "replaces it"])
def test_depends_on_holds_back_an_earlier_steps_new_resource(base):
    ordered = template(base=base, dependsOn=["vpc"])
    out = step(VPC, ordered, desired={NAME: obj()})
    assert (list(out.resources), out.xr_ready) == (["vpc"], False)
    assert NAME in step(VPC, ordered, desired={NAME: obj()}, observed={NAME: obj()}).resources


def test_a_template_with_no_base_passes_over_what_an_earlier_step_holds_back():
    first, patcher = step(VPC, res(dependsOn=["vpc"])), template(from_expression("1"), base=None)
    assert step(patcher, context=first.context).resources == {}
    assert "no earlier step" in step(patcher).fatal


DETAILS = {"connectionDetails": [{"name": "host", "type": "FromFieldPath", "fromFieldPath": "status.host"}]}
PUBLISHED = {SECRET: obj("Secret", "v1", data={"host": "ZGI="})}


def publishing(*templates, observed, **options):
    return step(*templates, spec={"crossplane": {}}, observed=PUBLISHED | observed, **options)


@pytest.mark.parametrize(
    ("source", "observed"),
    [
        (res(), {NAME: obj()}),
        (res(), {}),
        (res(dependsOn=["vpc"]), {}),
        (each("resources.vpc.status.zones", kind="Secret"), {}),
        (template(base=None, condition="environment.?x.hasValue()"), {NAME: obj()}),
    ],
    ids=["no field", "no resource", "held back", "unnamed", "patcher switched off"],
)
def test_the_connection_secret_outlasts_an_absent_source(source, observed):
    assert publishing(VPC, source | DETAILS, observed=observed).resources[SECRET]["data"] == {"host": "ZGI="}


def test_the_connection_secret_outlasts_a_transient_condition_on_the_input():
    out = publishing(template(base=None, **DETAILS), observed={NAME: obj()}, condition="environment.?x.hasValue()")
    assert SECRET in out.resources


@pytest.mark.parametrize("gate", [{"condition": "false"}, {"condition": "has(context.x)", "allowDeletion": True}])
def test_the_connection_secret_goes_with_its_last_source(gate):
    assert publishing(res(**gate, **DETAILS), observed={NAME: obj()}).resources == {}


def test_under_the_go_header_an_absent_source_drops_its_key():
    assert SECRET not in publishing(template(**DETAILS), observed={NAME: obj()}, header=GO).resources


def test_an_item_that_is_not_there_yet_is_waited_for():
    loop = each("resources.?vpc.status.zones.orValue([])")
    out = step(VPC, loop, res("route", {"id": ref("resources.bucket.a.status.id")}))
    assert (list(out.resources), said(out)[0]) == (["vpc"], False)
