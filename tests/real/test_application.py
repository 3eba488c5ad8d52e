"""Under real Crossplane: generated passwords, validations, status conditions, and a pipeline of every kind of step."""

import base64
from contextlib import suppress

import yaml

from tests.paths import ROOT
from tests.real.test_waiting import reconciled, step
from tests.testbed.kubernetes import ApiError, condition, manifest


def roll_out(control_plane, deployment):
    """Write the status that the Deployment controller would."""
    live = control_plane.get(deployment)
    counts = dict.fromkeys(
        ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas"), live["spec"]["replicas"]
    )
    status = {
        "observedGeneration": live["metadata"]["generation"],
        "conditions": [{"type": "Available", "status": "True"}],
    }
    control_plane.patch_status(live, status | counts)


def test_a_pipeline_of_all_four_kinds_of_step_makes_a_deployment_and_becomes_ready(control_plane):
    folder = ROOT / "example/pipeline"
    composition, config, xr = (
        yaml.safe_load((folder / f"{name}.yaml").read_text()) for name in ("composition", "required", "xr")
    )
    control_plane.apply(config)
    apps = control_plane.define_composite(*(each["input"] for each in composition["spec"]["pipeline"]))

    xr = apps.create("docs", xr["spec"])

    deployment = apps.wait_resources(xr, "deployment", "service")["deployment"]
    assert deployment["spec"]["template"]["spec"]["containers"][0]["image"] == "registry.example.org/docs:1.4"
    waiting = control_plane.wait_for(
        xr, "to wait", lambda live: condition(live, "Ready")["message"].endswith(": deployment")
    )
    assert condition(waiting, "Ready")["status"] == "False"

    roll_out(control_plane, deployment)

    control_plane.wait_condition(xr, "Ready")


def test_a_password_survives_reconciles_a_restart_and_a_restore(control_plane):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}}
    apps = control_plane.define_composite(step({"name": "login", "base": secret, "generate": {"password": {}}}))
    xr = apps.create("shop")
    login = apps.wait_resources(xr, "login")["login"]
    password = base64.b64decode(login["data"]["password"])
    assert len(password) == 32
    assert password.isalnum()

    for _ in range(50):
        reconciled(control_plane, xr)
    assert control_plane.get(login)["data"] == login["data"]

    control_plane.function.kill()
    control_plane.function.start()
    reconciled(control_plane, xr)
    assert control_plane.get(login)["data"] == login["data"]

    # A restore makes new objects, with no owners and no status. This one has lost the XR's references too.
    control_plane.delete(xr)
    control_plane.wait_gone(xr)
    with suppress(ApiError):
        control_plane.delete(login)
    control_plane.wait_gone(login)
    control_plane.apply(manifest("v1", "Secret", "login", apps.namespace, data=login["data"]))
    xr = apps.create("shop")
    control_plane.wait_condition(xr, "Ready")
    assert apps.resources(xr)["login"]["data"] == login["data"]

    def rotate():
        control_plane.patch(login, {"data": {"password": None}})
        return control_plane.wait_for(login, "to get a password", lambda live: live["data"]["password"])["data"]

    # A reconcile that is already under way puts the old one back.
    control_plane.wait_until("a new password", rotate, lambda data: data != login["data"])


def test_a_failed_validation_and_a_status_condition_show_on_the_claim_and_its_xr(control_plane):
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "${xr.spec.claimRef.namespace}"}}
    available = {"status": "resources.db.data.phase == 'available'", "message": "It is ${resources.db.data.phase}"}
    apps = control_plane.define_claimed(
        step(
            {"name": "db", "template": settings},
            validations=[
                {"expression": "xr.spec.replicas <= 3", "message": "${xr.spec.replicas} replicas are too many"}
            ],
            statusConditions=[
                {"type": "DatabaseReady", "reason": "Provider", **available},
                {"type": "Internal", "target": "Composite", **available},
            ],
        )
    )
    claim = apps.create("shop", {"replicas": 5})
    xr = apps.xr_of(claim)

    def on_both(condition_type, status):
        return [
            condition(control_plane.wait_condition(each, condition_type, status), condition_type)
            for each in (xr, claim)
        ]

    for told in on_both("Composed", "False"):
        assert told["reason"] == "Invalid"
        assert "5 replicas are too many" in told["message"]
    assert "5 replicas are too many" in condition(control_plane.get(xr), "Synced")["message"]
    assert apps.resources(xr) == {}

    control_plane.patch(claim, {"spec": {"replicas": 2}})

    db = apps.wait_resources(xr, "db")["db"]
    on_both("DatabaseReady", "Unknown")
    control_plane.wait_condition(claim, "Ready")

    for phase, status in (("creating", "False"), ("available", "True")):
        control_plane.patch(db, {"data": {"phase": phase}})
        for told in on_both("DatabaseReady", status):
            assert (told["reason"], told["message"]) == ("Provider", f"It is {phase}")
    on_both("Composed", "True")
    assert [bool(condition(control_plane.get(each), "Internal")) for each in (xr, claim)] == [True, False]
