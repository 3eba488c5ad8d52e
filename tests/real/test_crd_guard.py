"""The CRD guard on a real control plane."""

from tests.compose.harness import OURS, step_input, template
from tests.schema.upgrades import crd, version, xrd
from tests.testbed.kubernetes import condition, manifest

GROUP = "guarded.example.org"


def composing(*versions):
    definition = template(name="api", base=crd(*versions, group=GROUP), readinessChecks=[{"type": "None"}])
    return step_input(definition, header=OURS)


def test_an_edit_that_drops_a_stored_version_is_refused_and_the_objects_remain(control_plane):
    # Only a cluster-scoped XR may compose a CRD.
    apis = xrd(group="guarding.example.org", scope="Cluster", names={"kind": "Api", "plural": "apis"})
    control_plane.wait_condition(control_plane.apply(apis), "Established")
    composite = control_plane.define_composite(composing(version()))
    xr = manifest("guarding.example.org/v1", "Api", "shop", spec={})
    composite.type, composite.namespace = {key: xr[key] for key in ("apiVersion", "kind")}, "guarding"
    composite.compose_with(composing(version()))
    control_plane.apply(xr)
    control_plane.wait_condition(crd(group=GROUP), "Established")
    table = control_plane.apply(manifest(f"{GROUP}/v1", "Table", "orders", "default", spec={"rows": 3}))
    control_plane.patch(xr, {"spec": {"again": True}})
    control_plane.wait_condition(xr, "Ready")

    composite.compose_with(composing(version("v2")))

    refused = control_plane.wait_for(
        xr, "to be refused", lambda live: "guards.crdUpgrade" in condition(live, "Synced").get("message", "")
    )
    assert "removes version v1 that is listed as a stored version" in condition(refused, "Synced")["message"]
    assert [each["name"] for each in control_plane.get(crd(group=GROUP))["spec"]["versions"]] == ["v1"]
    assert control_plane.get(table) == table
