"""`statusConditions`."""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.compose.harness import NAME, both_headers, obj
from tests.compose.language import VPC, VPC_ID, ref, res, step, vpc

UP = {"type": "NetworkReady", "status": f"{VPC_ID} == 'up'"}


def told(out):
    condition = out.conditions["NetworkReady"]
    return fnv1.Status.Name(condition.status).rpartition("_")[2], condition.reason, condition.message


@both_headers
@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"id": "up"}, ("TRUE", "Satisfied", "is up")),
        ({"id": "down"}, ("FALSE", "Unsatisfied", "is down")),
        ({}, ("UNKNOWN", "Waiting", "Waiting for resources.vpc.status.id")),
    ],
)
def test_the_status_follows_the_expression(status, expected, header):
    out = step(VPC, statusConditions=[UP | {"message": "is " + ref(VPC_ID)}], observed=vpc(**status), header=header)
    assert (told(out), out.xr_ready) == (expected, None)


@pytest.mark.parametrize(
    ("written", "status"),
    [("True", "TRUE"), ("Unknown", "UNKNOWN"), (False, "FALSE"), ("'False'", "FALSE"), ("xr.spec.?a", "UNKNOWN")],
)
def test_other_ways_to_give_a_status(written, status):
    assert told(step(statusConditions=[UP | {"status": written, "reason": ref("xr.kind")}]))[:2] == (status, "XApp")


@pytest.mark.parametrize(
    ("fields", "target"), [({}, fnv1.TARGET_COMPOSITE_AND_CLAIM), ({"target": "Composite"}, fnv1.TARGET_COMPOSITE)]
)
def test_the_target(fields, target):
    assert step(VPC, statusConditions=[UP | fields]).conditions["NetworkReady"].target == target


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        *(([UP | {"type": name}], f"sets {name} itself") for name in ("Ready", "Synced", "Responsive", "Composed")),
        ([UP | {"type": "is up"}], "one word"),
        ([UP, UP], "used twice"),
        ([{"type": "Up"}], "status: is required"),
        ([UP | {"status": "1"}], "must be true or false"),
    ],
)
def test_mistakes(conditions, words):
    assert words in step(VPC, statusConditions=conditions).fatal


def test_a_step_that_is_off_leaves_them_as_they_are():
    out = step(VPC, res(), statusConditions=[UP], condition="has(environment.on)", observed={NAME: obj()})
    assert "NetworkReady" not in out.conditions
