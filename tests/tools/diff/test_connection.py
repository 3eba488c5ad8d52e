"""Connection details."""

import copy

import pytest

from tests.tools.diff.manifests import composition, live, template, xr, xrd

HOST = {"name": "host", "fromFieldPath": "status.host"}
PASSWORD = {"name": "password", "fromFieldPath": "status.password"}
LIVE = [live("db", "shop", status={"host": "db.internal", "password": "plum-otter", "other": "pear-stoat"})]
LEGACY = {"xrs": [xr(writeConnectionSecretToRef={"name": "a", "namespace": "b"})], "xrd": [xrd("LegacyCluster")]}


def publishing(*details, **settings):
    return composition(template(connectionDetails=list(details), **settings))


@pytest.mark.parametrize("files", [{}, LEGACY, LEGACY | {"observed_resources": LIVE}])
def test_a_dropped_or_added_key_is_named_without_its_value(diff, files):
    dropped = diff(publishing(HOST, PASSWORD), publishing(HOST), **files)
    added = diff(publishing(HOST), publishing(HOST, PASSWORD), **files)
    assert (dropped.exit_code, added.exit_code) == (1, 1)
    assert "connectionDetails.password: - " in dropped.stdout
    assert "connectionDetails.password: + " in added.stdout
    assert "plum-otter" not in dropped.output + added.output
    assert diff(publishing(HOST, PASSWORD), publishing(PASSWORD, HOST), **files).exit_code == 0


def test_the_composed_secret_shows_a_key_once(diff):
    result = diff(publishing(HOST, PASSWORD), publishing(HOST), observed_resources=LIVE)
    assert result.stdout.count("password") == 1


def test_an_edited_source(diff):
    old, new = publishing(PASSWORD), publishing(PASSWORD | {"fromFieldPath": "status.other"})
    assert 'whose source is edited, and is not given: "password"' in diff(old, new).stdout
    assert "pear-stoat" not in diff(old, new, observed_resources=LIVE, **LEGACY).output
    assert '"plum-otter" → "pear-stoat"' in diff(old, new, "--show-secrets", observed_resources=LIVE, **LEGACY).stdout
    assert diff(old, publishing(PASSWORD | {"type": "FromFieldPath"})).exit_code == 0


@pytest.mark.parametrize("files", [{"xrs": [xr()]}, {"xrd": [xrd("LegacyCluster", connectionSecretKeys=["host"])]}])
def test_a_key_that_crossplane_does_not_publish_is_no_change(diff, files):
    assert diff(publishing(HOST, PASSWORD), publishing(HOST), **LEGACY | files).exit_code == 0


def test_a_key_of_a_resource_that_the_xr_lacks_is_no_change(diff):
    off = {"condition": "has(xr.spec.db)"}
    assert diff(publishing(HOST, PASSWORD, **off), publishing(HOST, **off)).exit_code == 0


def test_the_last_key_takes_the_secret_with_it(diff):
    assert diff(publishing(HOST, PASSWORD), publishing(HOST), "--fail-on=delete").exit_code == 0
    result = diff(publishing(HOST), publishing(), "--fail-on=delete")
    assert result.exit_code == 1
    assert "shop-connection-secret (Secret) MAY BE DELETED" in result.stdout


@pytest.mark.parametrize("files", [{}, LEGACY, LEGACY | {"observed_resources": LIVE}])
def test_the_keys_of_a_protected_resource_outlast_its_template(diff, files):
    other = template("cache")
    old = composition(other, template(connectionDetails=[HOST, PASSWORD], protect=True))
    if "observed_resources" in files:
        annotations = {"protected": "true", "connection-details": "host,password"}
        [db] = copy.deepcopy(LIVE)
        db["metadata"]["annotations"] |= {f"patchwork.fn.crossplane.io/{k}": v for k, v in annotations.items()}
        files = files | {"observed_resources": [db]}
    result = diff(old, composition(other), "--fail-on=delete", **files)
    assert (result.exit_code, "kept" in result.stdout, "connection" in result.stdout) == (0, True, False)
