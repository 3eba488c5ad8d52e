"""Under real Crossplane, keeping an object as it was last applied leaves it untouched, to the end of the wait."""

import pytest

from tests.real.test_waiting import part, part_type, provide, reconciled, step, versions, wait_told  # noqa: F401
from tests.testbed.kubernetes import condition

ALLOW_DELETION = "patchwork.fn.crossplane.io/allow-deletion"
KINDS = ("deployment", "service", "secret", "nested")


@pytest.fixture(scope="module")
def nested_type(control_plane):
    leaf = {"name": "leaf", "template": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"v": "${xr.spec.value}"}}}
    return control_plane.define_composite(step(leaf)).type


@pytest.fixture
def workload(nested_type):
    """`workload(value, **fields)` gives a template for each of KINDS, with that value in it."""

    def templates(value, **fields):
        labels = {"app": "shop"}
        container = {
            "name": "web",
            "image": "web",
            "ports": [{"containerPort": 80}],
            "env": [{"name": "V", "value": value}],
        }
        pod = {
            "metadata": {"labels": labels},
            "spec": {"containers": [container], "volumes": [{"name": "tmp", "emptyDir": {}}]},
        }
        bodies = [
            {
                "apiVersion": "apps/v1",
                "kind": "Deployment",
                "spec": {"selector": {"matchLabels": labels}, "template": pod},
            },
            {"apiVersion": "v1", "kind": "Service", "spec": {"selector": {"v": value}, "ports": [{"port": 80}]}},
            {"apiVersion": "v1", "kind": "Secret", "stringData": {"user": "shop", "password": value}},
            {**nested_type, "spec": {"value": value}},
        ]
        return [{"name": name, "template": body, **fields} for name, body in zip(KINDS, bodies, strict=True)]

    return templates


def states(resources):
    """A Service and a Secret have no generation, so their content stands in."""
    return versions(resources), {name: each.get("spec") or each["data"] for name, each in resources.items()}


def settled(control_plane, apps, xr, *names):
    """The resources, once Crossplane has filled in the spec of each nested XR."""
    for name, each in apps.wait_resources(xr, *names).items():
        if name.startswith("nested"):
            control_plane.wait_for(each, "to compose", lambda live: live["spec"]["crossplane"]["resourceRefs"])
    reconciled(control_plane, xr)
    return apps.resources(xr)


def test_a_zone_is_added_under_a_loop_over_a_loop(control_plane, part, workload):  # noqa: F811
    subnets = part("subnet", {"zone": "${item}"}, forEach={"items": "xr.spec.zones"})
    loops = workload("${item.value.status.atProvider.id}", forEach={"items": "resources.subnet"}, allowDeletion=True)
    apps = control_plane.define_composite(step(subnets, *loops))
    xr = apps.create("shop", {"zones": ["a"]})
    provide(control_plane, apps.wait_resources(xr, "subnet-a")["subnet-a"], "id-a")
    before = settled(control_plane, apps, xr, "subnet-a", *(f"{kind}-a" for kind in KINDS))

    reconciled(control_plane, xr, zones=["a", "b"])

    provide(control_plane, apps.wait_resources(xr, *before, "subnet-b")["subnet-b"], "id-b")
    after = settled(control_plane, apps, xr, *before, "subnet-b", *(f"{kind}-b" for kind in KINDS))
    assert after["nested-b"]["spec"]["value"] == "id-b"
    assert states({name: after[name] for name in before}) == states(before)


@pytest.mark.parametrize("managed_fields", ["intact", "cleared"])
@pytest.mark.parametrize("waiting", ["fields", "names"])
def test_every_status_is_wiped(control_plane, part, workload, waiting, managed_fields):  # noqa: F811
    loop = {"forEach": {"items": "[resources.vpc.status.atProvider.id]"}} if waiting == "names" else {}
    templates = workload("${resources.vpc.status.atProvider.id}", **loop)
    apps = control_plane.define_composite(step(part("vpc", {"cidr": "10.0.0.0/16"}), *templates))
    xr = apps.create("shop")
    provide(control_plane, apps.wait_resources(xr, "vpc")["vpc"], "a")
    before = settled(control_plane, apps, xr, "vpc", *(f"{kind}-a" if loop else kind for kind in KINDS))

    # Crossplane must meet all of the damage at once, as after a restore.
    control_plane.patch(xr, {"metadata": {"annotations": {"crossplane.io/paused": "true"}}})
    control_plane.wait_condition(xr, "Synced", "False")
    for each in [xr, *before.values()]:
        if each["kind"] != "Secret":
            control_plane.patch_status(each, None)
        if managed_fields == "cleared" and each is not xr:
            assert "managedFields" not in control_plane.patch(each, {"metadata": {"managedFields": [{}]}})["metadata"]
    control_plane.patch(xr, {"metadata": {"annotations": {"crossplane.io/paused": None}}})

    wait_told(control_plane, xr, "waits for resources.vpc.status")
    reconciled(control_plane, xr)
    reconciled(control_plane, xr)
    assert states(apps.resources(xr)) == states(before)

    provide(control_plane, before["vpc"], "a")

    control_plane.wait_condition(xr, "Composed")
    reconciled(control_plane, xr)
    assert states(apps.resources(xr)) == states(before)


def test_a_protected_template_is_removed_and_later_released(control_plane, part, workload):  # noqa: F811
    other = part("other", {"size": 1})
    apps = control_plane.define_composite(step(other, *workload("a", protect=True)))
    xr = apps.create("shop")
    before = settled(control_plane, apps, xr, "other", *KINDS)

    apps.compose_with(step(other))

    wait_told(control_plane, xr, "are protected")
    assert condition(reconciled(control_plane, xr), "Composed")["reason"] == "Protected"
    assert states(apps.resources(xr)) == states(before)

    control_plane.patch(xr, {"metadata": {"annotations": {ALLOW_DELETION: "se*"}}})

    for name in ("secret", "service"):
        control_plane.wait_gone(before.pop(name))
    reconciled(control_plane, xr)
    assert states(apps.resources(xr)) == states(before)

    control_plane.patch(xr, {"metadata": {"annotations": {ALLOW_DELETION: "deployment,nested"}}})

    for name in ("deployment", "nested"):
        control_plane.wait_gone(before[name])
    control_plane.wait_condition(xr, "Composed")
