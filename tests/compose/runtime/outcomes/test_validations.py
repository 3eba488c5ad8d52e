"""`validations`, and what their messages may show."""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.step.secrets import HIDDEN
from tests.compose.harness import NAME, both_headers, entry, obj
from tests.compose.language import VPC, VPC_ID, need, ref, res, said, step, stored, variables, vpc, with_status

SMALL = {"expression": "xr.spec.size <= 3", "message": "${xr.spec.size} is too many"}
NAMED = {"expression": "has(xr.spec.name)"}
QUOTA = {"expression": "xr.spec.size <= int(required.config.data.most)"}


@both_headers
def test_one_fatal_result_lists_every_failure_for_the_claim(header):
    out = step(
        res(), validations=[SMALL, {"expression": True}, NAMED | {"action": "Warn"}], spec={"size": 5}, header=header
    )
    [result] = out.response.results
    assert out.fatal.splitlines()[1:] == ["  5 is too many", "  has(xr.spec.name) is false"]
    assert result.target == out.conditions["Composed"].target == fnv1.TARGET_COMPOSITE_AND_CLAIM
    assert said(out) == (False, "Invalid", out.fatal)


@both_headers
def test_the_condition_clears_once_the_xr_is_valid(header):
    xr = with_status({"conditions": [{"type": "Composed", "status": "False", "reason": "Invalid"}]}, {"size": 1})
    assert said(step(validations=[SMALL], xr=xr, header=header))[0]


def test_warnings_are_one_result_and_stop_nothing():
    out = step(res(), validations=[each | {"action": "Warn"} for each in (SMALL, NAMED)], spec={"size": 5})
    [result] = out.response.results
    assert NAME in out.resources and result.target == fnv1.TARGET_COMPOSITE_AND_CLAIM
    assert "5 is too many" in result.message and "has(xr.spec.name)" in result.message


def test_a_validation_speaks_before_what_relies_on_it_fails():
    rules = [NAMED, {"expression": "size(xr.spec.name) < 9"}]
    assert "has(xr.spec.name) is false" in step(res(spec={"a": ref("xr.spec.name")}), validations=rules).fatal
    assert "xr.spec.name is absent" in step(res(), validations=rules[1:]).fatal


def test_while_one_waits_only_new_resources_are_held_back():
    options = {"needs": [need()], "spec": {"size": 1}, "observed": {NAME: obj()}, "desired": {"earlier": obj()}}
    out = step(res(spec={"a": 1}), res("new"), validations=[QUOTA], **options)
    assert (list(out.resources), out.spec, out.xr_ready) == ([NAME], {"a": 1}, False)
    assert '"new" waits for required.config' in said(out)[2]
    assert len(step(res(), res("new"), validations=[QUOTA | {"action": "Warn"}], **options).resources) == 3
    assert (
        len(step(res(), res("new"), validations=[QUOTA], cluster=[stored(data={"most": "2"})], **options).resources)
        == 3
    )


@pytest.mark.parametrize("read", [VPC_ID, "xr.status.id", "variables.id", "connections.vpc.id"])
def test_fail_cannot_read_what_it_could_block(read):
    rule, options = {"expression": f"{read} != 'a'"}, {"variables": variables(id=VPC_ID)}
    assert "could block its own cure" in step(VPC, validations=[rule], **options).fatal
    assert step(VPC, validations=[rule | {"action": "Warn"}], **options).fatal is None


@pytest.mark.parametrize(
    ("fields", "through"),
    [
        ({"matchName": ref(VPC_ID)}, "required[0].matchName"),
        ({"condition": "has(xr.status.id)"}, "required[0].condition"),
        ({"matchName": ref("required.other.data.name")}, "required[1].matchName"),
    ],
)
def test_fail_cannot_read_it_through_a_required_resource(fields, through):
    options = {
        "needs": [need(**fields), need("other", matchName=ref(VPC_ID))],
        "variables": variables(a="required.config"),
    }
    assert f"through {through}" in step(VPC, validations=[{"expression": "has(variables.a.data)"}], **options).fatal
    assert step(VPC, validations=[{"expression": True}], **options).fatal is None


def test_fail_cannot_wait_for_what_a_resource_that_it_holds_back_would_write():
    writer = res(patches=[{"type": "ToEnvironmentFieldPath", "fromFieldPath": "status.id", "toFieldPath": "net.id"}])
    options = {"environment": {"defaultData": {"net": {"size": 1}}}}
    assert (
        "patch writes later" in step(writer, validations=[{"expression": "environment.net.id != ''"}], **options).fatal
    )
    assert step(writer, validations=[{"expression": "environment.net.size == 1"}], **options).fatal is None


def test_a_message_may_show_a_list_and_a_mistake_in_it_hides_no_failure():
    rule = {"expression": False, "message": "${xr.spec.zones} are not in ${xr.spec.region}"}
    told, options = '["a"] are not in (unknown)', {"spec": {"zones": ["a"], "size": 5}}
    assert step(validations=[rule, SMALL], **options).fatal.splitlines()[1:] == [f"  {told}", "  5 is too many"]
    mistake, warning = step(validations=[rule | {"action": "Warn"}], **options).warnings
    assert mistake.startswith('validations[0].message: "xr.spec.region": xr.spec.region is absent')
    assert warning.endswith(told)


def test_a_step_that_is_off_validates_nothing():
    assert step(res(), validations=[NAMED], condition="has(environment.on)", observed={NAME: obj()}).fatal is None


@pytest.mark.parametrize(
    ("read", "shown"),
    [
        ("connections.vpc.token.upperAscii()", HIDDEN),
        ("variables.token", HIDDEN),
        ("required.login.data.pin + '0'", HIDDEN),
        ("xr.spec.copy", HIDDEN),
        ("required.login.metadata.name", "login"),
        (VPC_ID, "vpc-1"),
    ],
)
def test_a_message_shows_no_secret(read, shown):
    out = step(
        VPC,
        validations=[{"expression": False, "message": ref(read), "action": "Warn"}],
        variables=variables(token="connections.vpc.token.substring(1)"),
        needs=[need("login", "Secret")],
        cluster=[stored("login", {"pin": "MTIz"}, "Secret")],
        spec={"copy": "plum-otter"},
        observed={"vpc": entry(vpc(id="vpc-1")["vpc"], details={"token": "plum-otter"})},
    )
    assert out.warnings == [f"The XR fails 1 validation: {shown}"]
