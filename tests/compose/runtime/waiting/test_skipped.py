"""Optional patches that pass a value through the environment, while its source is away."""

import pytest

from tests.compose.harness import GO, combine, obj, patch, template
from tests.compose.language import READY, each, res
from tests.compose.runtime.waiting.cluster import Cluster

GIVE = patch("status.id", "net.id", type="ToEnvironmentFieldPath")
GIVER = template(GIVE, name="vpc")


def read(target="spec.id", source="net.id", **fields):
    return patch(source, target, type="FromEnvironmentFieldPath", **fields)


def one_step(*patches, giver=GIVER, spec=None, **fields):
    return [{"resources": [giver, template(*patches, name="db", spec=spec)], **fields}]


def giving(target, name="vpc"):
    return template(patch("status.id", target, type="ToEnvironmentFieldPath"), name=name)


def beside(target, other, *patches):
    """A second resource, which stays, gives another part of the same map or list."""
    return [{"resources": [giving(target), giving(other, "queue"), template(*patches, name="db")]}]


MERGING = read("spec.tags", "net", policy={"toFieldPath": "MergeObjects"})
APPENDING = read("spec.ids", "ids", policy={"toFieldPath": "MergeObjectsAppendArrays"})


def stalled(pipeline, status=None):
    cluster = Cluster(pipeline, {}).settle()
    before, cluster.stalled = cluster.applied(), {"vpc"}
    cluster.live["vpc"].lose_status()
    cluster.live["vpc"].status = status
    return cluster, before


def field(cluster):
    return cluster.live["db"].fields.get(("f:spec", "f:id"))


@pytest.mark.parametrize("status", [None, {"atProvider": {}}], ids=["no status", "not ready"])
@pytest.mark.parametrize(
    "pipeline",
    [
        one_step(read()),
        one_step(read(source="net")),
        one_step(read("spec.ids[0]"), patch("metadata.name", "spec.ids[1]")),
        one_step(combine(["net.id"], "%s-a", "spec.id", type="CombineFromEnvironment")),
        one_step(read(condition="true")),
        [{"resources": [GIVER]}, {"resources": [res("queue")]}, {"resources": [template(read(), name="db")]}],
        one_step(MERGING, spec={"tags": {"team": "a"}}),
        one_step(APPENDING, giver=giving("ids[0]"), spec={"ids": ["first"]}),
        beside("net.id", "net.queue", read(source="net")),
        beside("ids[0]", "ids[1]", read(source="ids")),
        beside("ids[1]", "ids[0]", read(source="ids")),
        beside("ids[0]", "ids[1]", read(source="ids[0]")),
        beside("nets[0].id", "nets[0].queue", read(source="nets")),
    ],
    ids=[
        *("field", "map", "list", "combined", "condition", "later step", "merged", "appended", "part of a map"),
        *("first of a list", "last of a list", "a gap in a list", "part of an item"),
    ],
)
def test_the_field_stays_and_composed_says_why(pipeline, status):
    cluster, before = stalled(pipeline, status)
    assert cluster.settle().applied() == before
    assert cluster.composed.startswith('"db" waits for') and cluster.composed.endswith('from "vpc"')
    cluster.stalled, cluster.live["vpc"].status = set(), None
    assert (cluster.settle().applied(), cluster.composed) == (before, "")


def test_the_field_stays_while_its_source_is_created_again():
    cluster = Cluster(one_step(read()), {}).settle()
    del cluster.live["vpc"]
    cluster.reconcile()
    assert field(cluster) == "id-vpc"


def test_the_field_stays_while_its_source_is_kept_whole():
    loop = each("environment.?names", name="vpc", patches=[GIVE])
    cluster = Cluster(one_step(read(), giver=loop, environment={"defaultData": {"names": ["a"]}}), {}).settle()
    cluster.pipeline = one_step(read(), giver=loop)
    assert field(cluster.settle()) == "id-vpc-a"


def test_the_rest_of_a_map_can_be_edited_meanwhile():
    cluster, _ = stalled(one_step(MERGING, spec={"tags": {"team": "a"}}))
    cluster.pipeline = one_step(MERGING, spec={"tags": {"team": "b"}})
    fields = cluster.settle().live["db"].fields
    assert [fields["f:spec", "f:tags", key] for key in ("f:team", "f:id")] == ["b", "id-vpc"]


def test_a_part_that_was_never_given_is_not_waited_for():
    cluster = Cluster(beside("ids[0]", "ids[1]", read(source="ids")), {})
    cluster.stalled = {"vpc"}
    assert (field(cluster.settle()), cluster.said) == ([None, "id-queue"], "")


def test_a_new_resource_is_not_held_back_and_nothing_waits():
    cluster = Cluster(one_step(read()), {})
    cluster.stalled = {"vpc"}
    assert (sorted(cluster.settle().live), field(cluster), cluster.said) == (["db", "vpc"], None, "")


def test_the_field_goes_once_its_source_is_ready_without_it():
    cluster, _ = stalled(one_step(read()), READY)
    assert (field(cluster.settle()), cluster.composed) == (None, "")


@pytest.mark.parametrize(
    ("edited", "value"),
    [
        (one_step(read(), spec={"id": "fallback"}), "fallback"),
        (one_step(read(condition="false")), None),
        (one_step(read(), giver=GIVER | {"condition": "false"}), None),
        (one_step(read(), giver={"name": "vpc", "base": obj()}), None),
        (one_step(read(), apiVersion=GO), None),
    ],
    ids=["a fallback", "patch off", "source off", "nothing gives it", "the other header"],
)
def test_what_is_not_kept(edited, value):
    cluster, _ = stalled(one_step(read()))
    cluster.pipeline = edited
    assert (field(cluster.settle()), cluster.composed) == (value, "")
