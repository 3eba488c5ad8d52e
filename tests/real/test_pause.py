"""Pausing under real Crossplane, where server-side apply decides which markers go on resuming."""

import pytest

from function.input.resources import OUR_HEADER
from tests.compose.runtime.policy.building import PAUSED
from tests.testbed.kubernetes import condition

MARKER = "crossplane.io/paused"


@pytest.fixture(scope="module")
def disk(control_plane):
    disk_type = control_plane.define_managed("Disk")
    return lambda name: {"name": name, "base": {**disk_type, "spec": {"forProvider": {"size": 1}}}}


def step(*resources, **fields):
    return {"apiVersion": OUR_HEADER, "kind": "Resources", "resources": list(resources), **fields}


def annotate(control_plane, obj, key, value):
    control_plane.patch(obj, {"metadata": {"annotations": {key: value}}})


def wait_annotation(control_plane, obj, key, value):
    return control_plane.wait_for(
        obj, f"to have {key}={value}", lambda live: live["metadata"]["annotations"].get(key) == value
    )


def assert_undeleted(control_plane, objects):
    for before in objects:
        metadata = control_plane.get(before)["metadata"]
        assert (metadata["uid"], metadata.get("deletionTimestamp")) == (before["metadata"]["uid"], None)


def test_a_pause_reaches_a_nested_xr_and_resuming_leaves_only_a_marker_set_by_hand(control_plane, disk):
    children = control_plane.define_composite(step(disk("inner")))
    child = {"name": "child", "base": {**children.type, "spec": {}}}
    policy = step(mutations=[{"match": {"kind": "Disk"}, "fieldPath": "spec.forProvider.region", "value": "eu"}])
    parents = control_plane.define_composite(step(disk("outer"), disk("by-hand"), child), policy)
    # A nested XR lives in its parent's namespace.
    children.namespace = parents.namespace
    xr = parents.create("shop")
    live = parents.wait_resources(xr, "outer", "by-hand", "child")
    live |= children.wait_resources(live["child"], "inner")
    assert live["outer"]["spec"]["forProvider"] == {"size": 1, "region": "eu"}
    annotate(control_plane, live["by-hand"], MARKER, "true")
    switches = {"outer": MARKER, "child": PAUSED, "inner": MARKER}

    def wait_shared(shared):
        """Crossplane is among the marker's owners exactly while the XR is paused."""

        def holds(obj):
            owners = [each["manager"] for each in obj["metadata"]["managedFields"] if f"f:{MARKER}" in str(each)]
            return any("crossplane" in owner for owner in owners) is shared

        return control_plane.wait_for(live["by-hand"], f"to have a shared marker: {shared}", holds)

    annotate(control_plane, xr, PAUSED, "true")

    for name, key in switches.items():
        wait_annotation(control_plane, live[name], key, "true")
    wait_shared(True)
    assert_undeleted(control_plane, live.values())

    annotate(control_plane, xr, PAUSED, None)

    for name, key in switches.items():
        wait_annotation(control_plane, live[name], key, None)
    assert wait_shared(False)["metadata"]["annotations"][MARKER] == "true"
    assert_undeleted(control_plane, live.values())


def test_another_value_set_by_hand_stops_the_pause_until_it_is_kept(control_plane, disk):
    apps = control_plane.define_composite(step(disk("plain"), disk("by-hand")))
    xr = apps.create("shop")
    live = apps.wait_resources(xr, "plain", "by-hand")
    annotate(control_plane, live["by-hand"], MARKER, "false")

    annotate(control_plane, xr, PAUSED, "true")

    control_plane.wait_for(xr, "to be refused", lambda seen: "Incompatible" in condition(seen, "Synced")["message"])
    assert MARKER not in control_plane.get(live["plain"])["metadata"]["annotations"]

    apps.compose_with(step(disk("plain"), disk("by-hand"), pause={"onConflict": "Keep"}))

    wait_annotation(control_plane, live["plain"], MARKER, "true")
    assert control_plane.get(live["by-hand"])["metadata"]["annotations"][MARKER] == "false"
    assert_undeleted(control_plane, live.values())
