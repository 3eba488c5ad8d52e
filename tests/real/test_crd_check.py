"""`patchwork crd check` against a real API server, which is also the judge of what it says."""

import json

import pytest
from click.testing import CliRunner

from function.cli.crd.check import command
from function.tools.cluster import client as cluster
from tests.schema.upgrades import INT, TEXT, crd, version, with_spec, xrd
from tests.testbed.kubernetes import ApiError, manifest


def check(server, new, *, kubeconfig=None):
    arguments = ["cluster:test", "-", "--format", "json", "--kubeconfig", str(kubeconfig or server.kubeconfig)]
    return CliRunner().invoke(command, arguments, input=json.dumps(new), catch_exceptions=False)


def messages(result):
    assert result.exit_code == 1, result.output
    return {each["rule"]: each["message"] for each in json.loads(result.stdout)}


def table(name, group="example.org", **spec):
    return manifest(f"{group}/v1", "Table", name, "default", spec=spec)


def test_it_names_the_objects_that_a_new_schema_refuses_or_prunes(api_server, monkeypatch):
    monkeypatch.setattr(cluster, "_PAGE", 2)
    server = api_server()
    client, old, new = server.client, crd(with_spec(size=INT, note=TEXT)), crd(with_spec(size=INT | {"maximum": 5}))
    assert check(server, old).exit_code == 0
    client.wait_condition(client.apply(old), "Established")
    for each in (table("a", size=1), table("b", size=5), table("noted", note="private"), table("wide", size=6)):
        client.apply(each)
    assert json.loads(check(server, old).stdout) == []

    found = messages(check(server, new))
    assert "in the live Table default/wide." in found["live-object-refused"]
    assert "in the live Table default/noted." in found["live-object-pruned"]
    assert "private" not in str(found)

    client.apply(new)
    client.wait_for(table("noted"), "to be pruned", lambda live: "note" not in live["spec"])
    with pytest.raises(ApiError, match="less than or equal to 5"):
        client.apply(table("as-wide", size=6))


def test_it_knows_a_stored_version_that_only_the_cluster_records(api_server, tmp_path):
    server = api_server()
    client = server.client
    client.wait_condition(client.apply(crd()), "Established")
    client.apply(table("early"))
    client.apply(crd(version(storage=False, served=False), version("v2")))
    client.list("example.org/v2", "Table")

    found = messages(check(server, crd(version("v2"))))
    assert "removes version v1 that is listed as a stored version" in found["stored-version-removed"]
    assert "default/early" in found["managed-fields-version-removed"]

    stale = json.loads(server.kubeconfig.read_text())
    stale["users"][0]["user"]["token"] = "expired"
    (tmp_path / "stale").write_text(json.dumps(stale))
    refused = check(server, crd(), kubeconfig=tmp_path / "stale")
    server.kill()
    for result, reason in ((refused, "refused the credential"), (check(server, crd()), "cannot reach")):
        assert (result.exit_code, result.stdout) == (2, "")
        assert reason in result.stderr


def test_an_xrd_has_the_stored_versions_of_its_crd(control_plane):
    group = "upgrade.example.org"
    first, moved = xrd(group=group), xrd(version(storage=False, served=False), version("v2"), group=group)
    control_plane.wait_condition(control_plane.apply(first), "Established")
    assert json.loads(check(control_plane.api_server, first).stdout) == []
    control_plane.apply(moved)
    control_plane.wait_for(crd(group=group), "to store v2", lambda live: "v2" in live["status"]["storedVersions"])
    control_plane.list(f"{group}/v2", "Table")

    assert list(messages(check(control_plane.api_server, xrd(version("v2"), group=group)))) == [
        "stored-version-removed"
    ]
