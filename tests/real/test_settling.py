"""Settling makes the same resources as real Crossplane does, in the same order."""

import pytest
import yaml

from function.tools.pipeline.inputs import Inputs
from function.tools.schemas.catalog import Schemas
from function.tools.settling.settler import Settler
from tests.paths import ROOT
from tests.real.test_application import roll_out
from tests.real.test_waiting import reconciled
from tests.testbed.composites import AVAILABLE
from tests.testbed.kubernetes import condition


def on_test_types(control_plane, folder):
    """The example's input, with a fresh type for each AWS kind, and its status where the test's XRD has room."""
    (step,) = yaml.safe_load((folder / "composition.yaml").read_text())["spec"]["pipeline"]
    types = {}
    for resource in step["input"]["resources"]:
        body = resource["template"]
        if "upbound.io" in body["apiVersion"]:
            types[body["kind"]] = types.get(body["kind"]) or control_plane.define_managed(body["kind"])
            body.update(types[body["kind"]])
    return step["input"] | {
        "status": {"outputs": step["input"]["status"] | {"generation": "${xr.metadata.generation}"}}
    }


def provide(control_plane, name, resource):
    if resource["kind"] == "Deployment":
        roll_out(control_plane, resource)
    elif resource["kind"] == "Ingress":
        control_plane.patch_status(resource, {"loadBalancer": {"ingress": [{"hostname": "lb.example.org"}]}})
    elif resource["apiVersion"].endswith(".example.org/v1"):
        control_plane.patch_status(
            resource, AVAILABLE | {"atProvider": {"id": name, "address": name, "status": "available"}}
        )


@pytest.mark.parametrize("example", ["network", "app"])
def test_settling_makes_what_crossplane_makes_in_the_same_order(control_plane, example):
    folder = ROOT / "example" / example
    loaded = Inputs(
        *(str(folder / f"{each}.yaml") for each in ("xr", "composition")), xrd=str(folder / "xrd.yaml")
    ).load(tracing=True)
    settlement = Settler(loaded.pipeline, Schemas()).settle(loaded.xr)
    made_in = {name: each.number for each in reversed(settlement.rounds) for name in each.outcome().resources}
    apps = control_plane.define_composite(on_test_types(control_plane, folder))

    xr = apps.create(loaded.xr.value["metadata"]["name"], settlement.trial.xr.value["spec"])
    control_plane.wait_condition(xr, "Synced")
    # The providers act once Crossplane has made all that it can. Until then, resourceVersions tell what came first.
    order = []
    while True:
        for _ in range(3):
            reconciled(control_plane, xr)
        new = {name: each for name, each in apps.resources(xr).items() if name not in order}
        if not new:
            break
        order += sorted(new, key=lambda name: int(new[name]["metadata"]["resourceVersion"]))
        for name, resource in new.items():
            provide(control_plane, name, resource)

    assert sorted(order) == sorted(settlement.world.resources)
    assert order == sorted(order, key=made_in.get)
    assert len(set(made_in.values())) == 4
    assert condition(control_plane.wait_condition(xr, "Ready"), "Composed")["status"] == "True"
