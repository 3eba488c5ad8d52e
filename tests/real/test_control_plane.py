"""Patchwork under real Crossplane, on a real API server, over mutual TLS."""

import grpc
import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.testbed.certificates import Certificates
from tests.testbed.composites import AVAILABLE
from tests.testbed.kubernetes import condition


def storage(bucket_type, api_version="pt.fn.crossplane.io/v1beta1"):
    """An input that composes a bucket, and a ConfigMap that names its region."""
    regions = {"type": "map", "map": {"eu": "eu-north-1", "us": "us-east-2"}}
    bucket = {
        "name": "bucket",
        "base": {**bucket_type, "spec": {"forProvider": {"acl": "private"}}},
        "patches": [
            {"fromFieldPath": "spec.location", "toFieldPath": "spec.forProvider.region", "transforms": [regions]},
            {"type": "ToCompositeFieldPath", "fromFieldPath": "status.atProvider", "toFieldPath": "status.outputs"},
        ],
    }
    settings = {
        "name": "settings",
        "base": {"apiVersion": "v1", "kind": "ConfigMap"},
        "patches": [{"fromFieldPath": "spec.location", "toFieldPath": "data.location"}],
        "readinessChecks": [{"type": "None"}],
    }
    return {"apiVersion": api_version, "kind": "Resources", "resources": [bucket, settings]}


@pytest.fixture(scope="module")
def bucket_type(control_plane):
    return control_plane.define_managed("Bucket")


@pytest.fixture
def apps(control_plane, bucket_type):
    return control_plane.define_composite(storage(bucket_type))


def provision(control_plane, apps):
    """A Ready XR in the EU, and its resources."""
    xr = apps.create("photos", {"location": "eu"})
    control_plane.patch_status(apps.wait_resources(xr, "bucket", "settings")["bucket"], AVAILABLE)
    return control_plane.wait_condition(xr, "Ready"), apps.resources(xr)


def wait_region(control_plane, bucket, region):
    return control_plane.wait_for(bucket, f"to be in {region}", lambda b: b["spec"]["forProvider"]["region"] == region)


@pytest.mark.parametrize("api_version", ["pt.fn.crossplane.io/v1beta1", "patchwork.fn.crossplane.io/v1beta1"])
def test_an_xr_becomes_ready_with_labelled_and_owned_resources(control_plane, bucket_type, api_version):
    apps = control_plane.define_composite(storage(bucket_type, api_version))
    xr = apps.create("photos", {"location": "eu"})
    bucket = apps.wait_resources(xr, "bucket", "settings")["bucket"]
    assert condition(control_plane.wait_condition(xr, "Synced"), "Ready")["status"] == "False"

    control_plane.patch_status(bucket, {**AVAILABLE, "atProvider": {"arn": "arn:aws:s3:::photos"}})

    assert control_plane.wait_condition(xr, "Ready")["status"]["outputs"] == {"arn": "arn:aws:s3:::photos"}
    resources = apps.wait_resources(xr, "bucket", "settings")
    assert resources["bucket"]["spec"] == {"forProvider": {"acl": "private", "region": "eu-north-1"}}
    assert resources["settings"]["data"] == {"location": "eu"}
    owner = {**apps.type, "name": "photos", "uid": xr["metadata"]["uid"]}
    for metadata in (resource["metadata"] for resource in resources.values()):
        assert metadata["name"].startswith("photos-")
        assert metadata["labels"] == {"crossplane.io/composite": "photos"}
        assert metadata["ownerReferences"] == [{**owner, "controller": True, "blockOwnerDeletion": True}]


def test_an_update_flows_through_to_the_same_objects(control_plane, apps):
    xr, before = provision(control_plane, apps)

    control_plane.patch(xr, {"spec": {"location": "us"}})

    bucket = wait_region(control_plane, before["bucket"], "us-east-2")
    settings = control_plane.wait_for(before["settings"], "to say us", lambda live: live["data"]["location"] == "us")
    assert bucket["metadata"]["uid"] == before["bucket"]["metadata"]["uid"]
    assert settings["metadata"]["uid"] == before["settings"]["metadata"]["uid"]


def test_a_changed_kind_is_refused_and_the_live_object_untouched(control_plane, apps, bucket_type):
    vault_type = control_plane.define_managed("Vault")
    xr, before = provision(control_plane, apps)

    apps.compose_with(storage(vault_type))

    refusal = (
        "cannot change the kind of a composed resource"
        f" from {bucket_type['apiVersion']}, Kind=Bucket to {vault_type['apiVersion']}, Kind=Vault"
    )
    control_plane.wait_for(xr, "to be refused", lambda live: refusal in condition(live, "Synced")["message"])
    assert apps.resources(xr) == before
    assert control_plane.list(vault_type["apiVersion"], "Vault") == []

    apps.compose_with(storage(bucket_type))

    control_plane.wait_condition(xr, "Synced")
    assert apps.resources(xr)["bucket"]["metadata"]["uid"] == before["bucket"]["metadata"]["uid"]


def test_an_update_made_while_the_function_is_down_arrives_after_its_restart(control_plane, apps):
    xr, before = provision(control_plane, apps)

    control_plane.function.kill()
    try:
        control_plane.patch(xr, {"spec": {"location": "us"}})
    finally:
        control_plane.function.start()

    bucket = wait_region(control_plane, before["bucket"], "us-east-2")
    assert bucket["metadata"]["uid"] == before["bucket"]["metadata"]["uid"]


def test_deleting_an_xr_deletes_its_resources(control_plane, apps):
    xr, resources = provision(control_plane, apps)

    control_plane.refresh_garbage_collector()
    control_plane.delete(xr)

    for obj in (xr, resources["bucket"], resources["settings"]):
        control_plane.wait_gone(obj)


@pytest.mark.parametrize("client", ["no TLS", "no certificate", "another authority"])
def test_only_a_client_with_crossplanes_certificate_is_served(control_plane, certificates, tmp_path, client):
    request = fnv1.RunFunctionRequest(meta=fnv1.RequestMeta(tag="hello"))
    credentials = {
        "no TLS": lambda: None,
        "no certificate": lambda: certificates.credentials(None),
        "another authority": lambda: certificates.credentials(Certificates(tmp_path).client),
    }[client]()

    with pytest.raises(grpc.RpcError) as refusal:
        control_plane.function.run(request, credentials)

    assert refusal.value.code() == grpc.StatusCode.UNAVAILABLE
    # The same call with the right certificate shows that the server was there to refuse it.
    assert control_plane.function.run(request, certificates.credentials(certificates.client)).meta.tag == "hello"
