"""`defaults`, and the readiness that a kind has by default."""

import pytest

from tests.compose.harness import GO, NAME, OURS, both_headers, entry, obj, patch, template
from tests.compose.language import VPC, VPC_ID, each, ref, res, said, step


def default(spec, **match):
    return {"match": match or {"name": NAME}, "template": {"spec": spec}}


@both_headers
def test_the_resource_wins_then_later_defaults_and_only_maps_merge(header):
    first = default({"a": 1, "b": 1, "c": 1, "tags": {"x": 1}, "list": [1]})
    second = default({"a": 2, "b": ref("xr.spec.n"), "tags": {"y": 2}})
    own = template(spec={"a": 3, "tags": {"z": 3}, "list": [3]})
    out = step(own, defaults=[first, second], spec={"n": 2}, header=header)
    assert out.spec == {"a": 3, "b": 2, "c": 1, "tags": {"x": 1, "y": 2, "z": 3}, "list": [3]}


def test_patches_come_after_and_an_empty_optional_leaves_the_default():
    own = res(spec={"a": ref("xr.spec.?gone")}, patches=[patch("spec.n", "spec.list[1]")])
    assert step(own, defaults=[default({"a": 1, "list": [1]})], spec={"n": 2}).spec == {"a": 1, "list": [1, 2]}


def test_only_matching_resources_that_this_step_defines_get_them():
    templates = each(["a"]), res("queue", kind="Queue"), template(name="earlier", base=None)
    out = step(*templates, defaults=[default({"a": 1}, kind="B*")], desired={"earlier": obj()})
    assert [name for name, resource in out.resources.items() if "spec" in resource] == ["bucket-a"]


def test_a_default_that_waits_does_so_as_a_field_of_the_resource():
    waits = [default({"id": ref(VPC_ID), "n": 2})]
    assert said(step(VPC, res(), defaults=waits))[2] == '"bucket" waits for resources.vpc'
    assert step(VPC, res(), defaults=waits, observed={NAME: obj(spec={"id": "a", "n": 1})}).spec == {"id": "a", "n": 2}
    assert step(VPC, res(spec={"id": "own"}), defaults=waits).spec == {"id": "own", "n": 2}


def test_a_default_does_not_stand_in_for_a_field_that_waits():
    out = step(VPC, res(spec={"id": ref(VPC_ID)}), defaults=[default({"id": "x"})], observed={NAME: obj(spec={})})
    assert out.spec == {}


def test_item_is_not_in_reach():
    assert 'no variable "item"' in step(each(["a"]), defaults=[default({"a": ref("item")})]).fatal


@pytest.mark.parametrize(("header", "available", "ready"), [(OURS, 1, True), (OURS, 0, None), (GO, 1, None)])
def test_a_built_in_kind_is_ready_when_it_is_healthy(header, available, ready):
    status = {
        "updatedReplicas": 1,
        "availableReplicas": available,
        "conditions": [{"type": "Available", "status": "True"}],
    }
    live = {NAME: obj("Deployment", "apps/v1", spec={"replicas": 1}, status=status)}
    out = step(template(base=obj("Deployment", "apps/v1")), res("next", dependsOn=[NAME]), observed=live, header=header)
    assert (out.ready[NAME], "next" in out.resources) == (ready, bool(ready))


@pytest.mark.parametrize(
    ("source", "read"), [(res("db"), "connections.db.host"), (each(["a"], name="db"), "connections.db.a.host")]
)
def test_connection_details_are_strings_that_wait(source, read):
    name, reader = "db-a" if "forEach" in source else "db", res(spec={"host": ref(read)})
    for live in ({}, {name: obj()}, {name: entry(details={"port": "1"})}):
        assert '"bucket" waits for connections.db' in said(step(source, reader, observed=live))[2]
    assert step(source, reader, observed={name: entry(details={"host": "h"})}).spec == {"host": "h"}


@pytest.mark.parametrize(("live", "cure"), [(True, "MatchTrue"), (3, "MatchInteger")])
def test_a_check_of_the_wrong_type_names_the_right_one(live, cure):
    check = {"type": "MatchString", "fieldPath": "status.a", "matchString": "x"}
    assert cure in step(template(readinessChecks=[check]), observed={NAME: obj(status={"a": live})}).warnings[0]
