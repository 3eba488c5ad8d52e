"""Waiting, loops and required resources under real Crossplane, which deletes whatever a function leaves out."""

import pytest

from function.input.resources import OUR_HEADER
from function.tools.files.writer import to_yaml
from function.tools.pipeline.inputs import Inputs
from tests.testbed.composites import AVAILABLE
from tests.testbed.kubernetes import condition, manifest

TEMPLATE = "patchwork.fn.crossplane.io/template"
ENVIRONMENT_CONFIG = ("apiextensions.crossplane.io/v1beta1", "EnvironmentConfig")


@pytest.fixture(scope="module")
def part_type(control_plane):
    return control_plane.define_managed("Part")


@pytest.fixture
def part(part_type):
    return lambda name, spec, **fields: {"name": name, "template": {**part_type, "spec": spec}, **fields}


def step(*resources, outputs=None, **fields):
    """An input that echoes the XR's generation, for `reconciled`."""
    status = {"outputs": {"generation": "${xr.metadata.generation}", **(outputs or {})}}
    return {"apiVersion": OUR_HEADER, "kind": "Resources", "resources": list(resources), "status": status, **fields}


def reconciled(control_plane, xr, **spec):
    """Edit the XR, and return it once Crossplane has acted on the edit: it writes the status after all else."""
    turn = control_plane.get(xr)["spec"].get("turn", 0) + 1
    generation = control_plane.patch(xr, {"spec": {"turn": turn, **spec}})["metadata"]["generation"]
    return control_plane.wait_for(
        xr, f"to echo generation {generation}", lambda live: live["status"]["outputs"]["generation"] >= generation
    )


def versions(resources):
    """A new object has another uid, and a changed one another generation."""
    return {
        name: [each["metadata"].get(key) for key in ("uid", "generation", "deletionTimestamp")]
        for name, each in resources.items()
    }


def wait_told(control_plane, xr, words):
    return control_plane.wait_for(xr, f"to say {words}", lambda live: words in condition(live, "Composed")["message"])


def provide(control_plane, resource, identifier):
    control_plane.patch_status(resource, {**AVAILABLE, "atProvider": {"id": identifier}})


@pytest.fixture
def chain(control_plane, part):
    """Written last first, so that the order cannot come from the list."""
    return control_plane.define_composite(
        step(
            part("host", {"subnet": "${resources.subnet.status.atProvider.id}"}, dependsOn=["subnet"]),
            part("subnet", {"vpc": "${resources.vpc.status.atProvider.id}"}, dependsOn=["vpc"]),
            part("vpc", {"cidr": "10.0.0.0/16"}),
            outputs={"vpc": "${resources.vpc.status.atProvider.id}"},
        )
    )


def test_a_chain_comes_up_in_order(control_plane, chain):
    xr = chain.create("shop")
    vpc = chain.wait_resources(xr, "vpc")["vpc"]
    waiting = reconciled(control_plane, xr)
    assert chain.resources(xr).keys() == {"vpc"}
    assert condition(waiting, "Composed")["reason"] == "Waiting"
    assert '"subnet" waits for' in condition(waiting, "Composed")["message"]

    provide(control_plane, vpc, "vpc-1")

    subnet = chain.wait_resources(xr, "vpc", "subnet")["subnet"]
    assert subnet["spec"] == {"vpc": "vpc-1"}

    control_plane.patch_status(subnet, {"atProvider": {"id": "subnet-1"}})

    # The id alone is not enough for dependsOn.
    assert condition(reconciled(control_plane, xr), "Ready")["status"] == "False"
    assert chain.resources(xr).keys() == {"vpc", "subnet"}

    control_plane.patch_status(subnet, AVAILABLE)

    host = chain.wait_resources(xr, "vpc", "subnet", "host")["host"]
    assert host["spec"] == {"subnet": "subnet-1"}
    provide(control_plane, host, "host-1")
    assert condition(control_plane.wait_condition(xr, "Ready"), "Composed")["status"] == "True"


def test_wiping_the_first_status_changes_and_deletes_nothing(control_plane, chain):
    xr, names = chain.create("shop"), []
    for name in ("vpc", "subnet", "host"):
        names.append(name)
        provide(control_plane, chain.wait_resources(xr, *names)[name], f"{name}-1")
    control_plane.wait_condition(xr, "Ready")
    before = chain.resources(xr)

    control_plane.patch_status(before["vpc"], None)

    wait_told(control_plane, xr, '"subnet" waits for')
    assert reconciled(control_plane, xr)["status"]["outputs"]["vpc"] == "vpc-1"
    after = chain.resources(xr)
    assert not after["vpc"].get("status")
    assert after["subnet"]["spec"] == {"vpc": "vpc-1"}
    assert versions(after) == versions(before)

    provide(control_plane, before["vpc"], "vpc-1")

    control_plane.wait_condition(xr, "Composed")
    assert versions(chain.resources(xr)) == versions(before)


def test_reordering_a_list_changes_nothing_and_removing_an_item_deletes_just_that_one(control_plane, part):
    apps = control_plane.define_composite(step(part("subnet", {"zone": "${item}"}, forEach={"items": "xr.spec.zones"})))
    xr = apps.create("shop", {"zones": ["a", "b", "c"]})
    before = apps.wait_resources(xr, "subnet-a", "subnet-b", "subnet-c")

    reconciled(control_plane, xr, zones=["c", "a", "b"])

    assert versions(apps.resources(xr)) == versions(before)

    reconciled(control_plane, xr, zones=["c", "b"])

    control_plane.wait_gone(before.pop("subnet-a"))
    assert versions(apps.resources(xr)) == versions(before)


def test_hand_written_resources_move_into_a_loop_and_keep_their_uids(control_plane, part):
    apps = control_plane.define_composite(step(part("a-net", {"zone": "a"}), part("b-net", {"zone": "b"})))
    xr = apps.create("shop", {"zones": ["a", "b"]})
    before = apps.wait_resources(xr, "a-net", "b-net")

    loop = part("subnet", {"zone": "${item}"}, forEach={"items": "xr.spec.zones"}, resourceName="${item}-net")
    apps.compose_with(step(loop))

    for resource in before.values():
        control_plane.wait_for(resource, "to join", lambda live: live["metadata"]["annotations"][TEMPLATE] == "subnet")
    reconciled(control_plane, xr)
    assert versions(apps.resources(xr)) == versions(before)


def test_required_resources_resolve_and_losing_one_changes_nothing(control_plane, part):
    config_map = {"apiVersion": "v1", "kind": "ConfigMap"}
    required = [
        {"name": "defaults", **config_map, "matchName": "${xr.spec.team}-defaults"},
        {"name": "peers", **config_map, "matchLabels": {"role": "peer"}},
    ]
    spec = {
        "size": "${required.defaults.data.size}",
        "peers": "${required.peers.map(peer, peer.metadata.name)}",
    }
    apps = control_plane.define_composite(step(part("disk", spec), required=required))
    for name, where in (("z", apps.namespace), ("m", apps.namespace), ("stranger", "default")):
        peer = manifest("v1", "ConfigMap", name, where)
        peer["metadata"]["labels"] = {"role": "peer"}
        control_plane.apply(peer)
    xr = apps.create("shop", {"team": "web"})
    wait_told(control_plane, xr, "required.defaults")
    assert apps.resources(xr) == {}

    defaults = control_plane.apply(manifest("v1", "ConfigMap", "web-defaults", apps.namespace, data={"size": "big"}))

    reconciled(control_plane, xr)
    before = apps.wait_resources(xr, "disk")
    assert before["disk"]["spec"] == {"size": "big", "peers": ["m", "z"]}
    control_plane.wait_condition(xr, "Composed")

    control_plane.delete(defaults)

    reconciled(control_plane, xr)
    wait_told(control_plane, xr, "required.defaults")
    assert versions(apps.resources(xr)) == versions(before)


def test_environment_configs_resolve_and_follow_the_xr(control_plane, part):
    control_plane.apply(manifest(*ENVIRONMENT_CONFIG, "company", data={"owner": "acme", "size": "small"}))
    for stage, size in (("test", "medium"), ("live", "large")):
        config = manifest(*ENVIRONMENT_CONFIG, f"stage-{stage}", data={"size": size})
        config["metadata"]["labels"] = {"stage": stage}
        control_plane.apply(config)
    by_stage = {"type": "Selector", "selector": {"matchLabels": [{"key": "stage", "valueFromFieldPath": "spec.stage"}]}}
    environment = {"defaultData": {"tier": "basic"}, "environmentConfigs": [{"ref": {"name": "company"}}, by_stage]}
    spec = {key: f"${{environment.{key}}}" for key in ("tier", "owner", "size")}
    apps = control_plane.define_composite(step(part("disk", spec), environment=environment))

    xr = apps.create("shop", {"stage": "test"})

    assert apps.wait_resources(xr, "disk")["disk"]["spec"] == {"tier": "basic", "owner": "acme", "size": "medium"}
    reconciled(control_plane, xr, stage="live")
    assert apps.resources(xr)["disk"]["spec"] == {"tier": "basic", "owner": "acme", "size": "large"}


def test_render_finds_the_required_resources_that_a_cluster_does(control_plane, part, tmp_path):
    labels = {"found-by": "render"}
    config_map = {"apiVersion": "v1", "kind": "ConfigMap"}
    cluster_scoped = dict(zip(("apiVersion", "kind"), ENVIRONMENT_CONFIG, strict=True))
    # With no namespace given, the XR's goes into the selector, even for a cluster-scoped kind.
    by_name = {"own": config_map, "other": {**config_map, "namespace": "default"}, "global": cluster_scoped}
    by_name["absent"] = {**config_map, "namespace": "kube-system"}
    by_labels = {"owns": config_map, "globals": cluster_scoped, "unscoped": {**cluster_scoped, "namespace": ""}}
    required = [{"name": name, "matchName": "wanted", **fields} for name, fields in by_name.items()]
    required += [{"name": name, "matchLabels": labels, **fields} for name, fields in by_labels.items()]
    found = {name: f"${{required.?{name}.data.at.orValue('nowhere')}}" for name in by_name}
    found |= {name: f"${{required.{name}.map(each, each.data.at)}}" for name in by_labels}
    apps = control_plane.define_composite(step(part("probe", found), required=required))
    objects = [manifest(*ENVIRONMENT_CONFIG, "wanted", data={"at": "cluster"})]
    objects += [manifest("v1", "ConfigMap", "wanted", at, data={"at": at}) for at in (apps.namespace, "default")]
    for obj in objects:
        obj["metadata"]["labels"] = labels
        control_plane.apply(obj)
    xr = apps.create("shop")
    live = apps.wait_resources(xr, "probe")["probe"]["spec"]

    composition = control_plane.get(manifest("apiextensions.crossplane.io/v1", "Composition", apps.namespace))
    for name, documents in {"xr": [xr], "composition": [composition], "required": objects}.items():
        (tmp_path / name).write_text(to_yaml(documents))
    rendered = Inputs(str(tmp_path / "xr"), str(tmp_path / "composition"), required=[str(tmp_path / "required")]).run()

    assert [live[name] for name in by_name] == [apps.namespace, "default", "cluster", "nowhere"]
    assert rendered.resources["probe"]["spec"] == live
