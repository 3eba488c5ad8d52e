"""What a later step may do to an earlier one's work."""

import pytest

from tests.compose.harness import GO, NAME, OURS, both_headers, entry, obj, patch, template
from tests.compose.language import (
    SECRET,
    VPC,
    VPC_ID,
    from_expression,
    need,
    ref,
    res,
    said,
    step,
    stored,
    with_status,
)
from tests.compose.runtime.policy.building import mutation

PUBLIC = [mutation("spec.public", True, onConflict="Override")]
FLAG = {"condition": "required.config.data.on == 'y'", "needs": [need()]}


def test_a_step_kept_on_for_its_resources_changes_nothing_else():
    out = step(
        res("own"),
        condition="environment.?dev.orValue(false)",
        mutations=PUBLIC,
        status={"dev": True, "host": ref("environment.host")},
        xr=with_status({"host": "live"}),
        desired={NAME: obj(spec={})},
        observed={NAME: obj(), "own": obj(spec={"public": True})},
    )
    assert (out.spec, out.resources["own"]["spec"], out.status) == ({}, {"public": True}, {"host": "live"})


@pytest.mark.parametrize("live", [{"public": True}, {"public": False}, {}])
def test_the_mutations_of_a_waiting_step_wait(live):
    out = step(mutations=PUBLIC, desired={NAME: obj(spec={})}, observed={NAME: obj(spec=live)}, **FLAG)
    assert (out.spec, said(out)[:2]) == (live, (False, "Waiting"))
    assert "is not found" in out.warnings[0]


def test_a_waiting_step_lets_a_new_resource_of_an_earlier_step_be_created():
    options = {"desired": {NAME: obj(spec={})}, **FLAG}
    out = step(mutations=PUBLIC, **options)
    assert (out.spec, said(out)[0]) == ({}, False)
    assert step(mutations=PUBLIC, cluster=[stored(data={"on": "y"})], **options).spec == {"public": True}


def test_a_mutation_that_is_off_does_not_wait_with_its_step():
    options = {"desired": {NAME: obj(spec={})}, "observed": {NAME: obj(spec={"public": True})}, **FLAG}
    assert step(mutations=[PUBLIC[0] | {"condition": "false"}], **options).spec == {}


def test_the_status_of_a_waiting_step_stays_as_observed():
    out = step(
        status={"db": {"small": True, "size": ref("required.config.data.size")}, "new": 1},
        xr=with_status({"db": {"small": False, "size": "2", "id": "old"}}),
        desired_xr={"status": {"db": {"id": "new"}}},
        **FLAG,
    )
    assert out.status == {"db": {"small": False, "size": "2", "id": "new"}}


@pytest.mark.parametrize("live", [{"out": 2}, {}])
def test_an_absence_does_not_switch_on_a_template_with_no_base(live):
    patcher = template(from_expression("1"), base=None, condition=f"{VPC_ID} != ''")
    out = step(VPC, patcher, desired={NAME: obj(spec={"size": 1})}, observed={NAME: obj(spec=live)})
    assert out.spec == {"size": 1, **live}


@pytest.mark.parametrize(
    "idle", [patch("spec.absent", "spec.size"), from_expression("3", "spec.size", condition="false")]
)
def test_a_patch_that_would_write_nothing_does_not_wait_with_its_template(idle):
    patcher = template(idle, base=None, condition=f"{VPC_ID} != ''")
    out = step(VPC, patcher, desired={NAME: obj(spec={"size": 2})}, observed={NAME: obj(spec={"size": 1})})
    assert out.spec == {"size": 2}


def test_a_waiting_loop_with_no_base_strips_nothing_and_stops_nothing():
    patcher = template(from_expression("item"), base=None, forEach={"items": "resources.vpc.status.zones"})
    earlier = dict.fromkeys(["bucket-a", "bucket-b", "queue"], obj(spec={}))
    live = earlier | dict.fromkeys(["bucket-a", "queue"], obj(spec={"out": "a"}))
    out = step(VPC, patcher, desired=earlier, observed=live)
    assert [out.resources[name]["spec"] for name in earlier] == [{"out": "a"}, {}, {}]
    assert "vpc" in out.resources


PUBLISHED = obj(
    "Secret", "v1", metadata={"name": "mine", "namespace": "ns", "labels": {"a": "b"}}, data={"u": "eA==", "m": ""}
)
ELSEWHERE = [mutation(match={"kind": "Other"})]


def after_secret(*templates, desired=None, **options):
    return step(
        *templates,
        spec={"crossplane": {}},
        desired={SECRET: PUBLISHED} if desired is None else desired,
        desired_xr=entry(details={"u": "x"}),
        observed={NAME: obj()},
        **options,
    )


@both_headers
def test_a_policy_step_neither_changes_nor_makes_the_connection_secret(header):
    assert after_secret(mutations=ELSEWHERE, header=header).resources == {SECRET: PUBLISHED}
    assert after_secret(mutations=ELSEWHERE, header=header, desired={}).resources == {}


@pytest.mark.parametrize(
    ("header", "metadata", "others"), [(OURS, PUBLISHED["metadata"], {"m": ""}), (GO, {"name": "app-connection"}, {})]
)
def test_a_later_step_adds_its_keys_to_the_connection_secret(header, metadata, others):
    secret = after_secret(res(connectionDetails=[{"name": "v", "value": "x"}]), header=header).resources[SECRET]
    assert (secret["metadata"], secret["data"]) == (metadata, {"u": "eA==", "v": "eA==", **others})


def test_a_later_step_may_name_the_connection_secret():
    assert after_secret(res(), writeConnectionSecretToRef={"name": "b"}).resources[SECRET]["metadata"] == {"name": "b"}
