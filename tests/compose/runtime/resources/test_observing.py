"""What is read from live resources: readiness, connection details, and the Secret that holds them."""

import pytest

from tests.compose.harness import NAME, both_headers, combine, composite, entry, obj, patch, run, template

READY = {"type": "Ready", "status": "True"}
STATUS = {"state": "up", "count": 3, "yes": True, "no": False, "conditions": [{"type": "Synced", "status": "False"}]}
SECRET = "app-connection-secret"
V2 = {"crossplane": {}}


def checked(*checks, status=STATUS, **options):
    return run(template(readinessChecks=list(checks)), observed={NAME: obj(status=status)}, **options)


@pytest.mark.parametrize(
    ("condition", "ready"),
    [
        ({}, True),
        ({"status": "False"}, None),
        ({"type": "Synced"}, None),
        ({"lastTransitionTime": "2024-02-29T10:00:00+02:00", "observedGeneration": 2}, True),
        ({"lastTransitionTime": "0000-01-01T00:00:00Z"}, True),
        ({"lastTransitionTime": "2023-02-29T10:00:00Z"}, None),
        ({"lastTransitionTime": "2024-01-01T00:00:00+25:00"}, None),
        ({"observedGeneration": 1e21}, None),
        ({"reason": 1}, None),
    ],
)
def test_without_checks_a_sound_ready_condition_decides(condition, ready):
    assert checked(status={"conditions": [READY | condition]}).ready == {NAME: ready}


@both_headers
@pytest.mark.parametrize(
    ("kind", "passing", "failing"),
    [
        ("NonEmpty", {"fieldPath": "status.no"}, {"fieldPath": "status.absent"}),
        ("MatchString", {"fieldPath": "status.state", "matchString": "up"}, {"matchString": "down"}),
        ("MatchInteger", {"fieldPath": "status.count", "matchInteger": 3}, {"matchInteger": 0}),
        ("MatchTrue", {"fieldPath": "status.yes"}, {"fieldPath": "status.no"}),
        ("MatchFalse", {"fieldPath": "status.no"}, {"fieldPath": "status.absent"}),
        ("MatchCondition", {"matchCondition": {"type": "Synced", "status": "False"}}, {"matchCondition": READY}),
    ],
)
def test_every_check_must_pass(header, kind, passing, failing):
    check = {"type": kind, **passing}
    assert checked(check, header=header).ready == {NAME: True}
    out = checked(check, check | failing, header=header)
    assert (out.ready, out.warnings, out.fatal) == ({NAME: None}, [], None)


def test_the_none_check_passes_once_the_resource_exists():
    assert checked({"type": "None"}).ready == {NAME: True}
    assert run(template(readinessChecks=[{"type": "None"}])).ready == {NAME: None}


def test_a_check_of_the_wrong_type_warns():
    out = checked({"type": "MatchTrue", "fieldPath": "status.state"})
    assert out.ready == {NAME: None}
    assert out.warnings[0].startswith("resources[0].readinessChecks[0]: cannot tell")


def test_a_condition_check_without_its_condition_is_fatal():
    assert "matchCondition: is required" in checked({"type": "MatchCondition"}).fatal


def connected(*details, **options):
    details = list(details) or [{"fromConnectionSecretKey": "password"}]
    live = entry(obj(status=STATUS), details={"password": "hi"})
    return run(template(connectionDetails=details), observed={NAME: live}, **options)


@pytest.mark.parametrize(
    ("detail", "expected"),
    [
        ({"name": "a", "type": "FromValue", "value": "v"}, {"a": "v"}),
        ({"name": "a", "type": "FromConnectionSecretKey", "fromConnectionSecretKey": "password"}, {"a": "hi"}),
        ({"name": "a", "type": "FromConnectionSecretKey", "fromConnectionSecretKey": "absent"}, {}),
        ({"name": "a", "type": "FromFieldPath", "fromFieldPath": "status.state"}, {"a": "up"}),
        ({"name": "a", "type": "FromFieldPath", "fromFieldPath": "status.count"}, {"a": "3"}),
        ({"name": "a", "type": "FromFieldPath", "fromFieldPath": "status.state.deeper"}, {}),
        # function-patch-and-transform refuses these for want of a type or name.
        ({"name": "a", "value": "v"}, {"a": "v"}),
        ({"name": "a", "fromFieldPath": "status.yes"}, {"a": "true"}),
        ({"fromConnectionSecretKey": "password"}, {"password": "hi"}),
    ],
)
def test_connection_details(detail, expected):
    out = connected(detail)
    assert (out.details, list(out.resources)) == (expected, [NAME])


def test_there_is_no_detail_or_secret_before_the_resource_exists():
    out = run(template(connectionDetails=[{"name": "a", "value": "v"}]), spec=V2)
    assert (out.details, list(out.resources)) == ({}, [NAME])


def test_a_secret_patch_of_another_type_is_fatal_once_there_is_a_secret():
    reference = {"patches": [patch("kind", "name", type="ToCompositeFieldPath")]}
    assert connected(writeConnectionSecretToRef=reference).fatal is None
    assert "unknown patch type" in connected(spec=V2, writeConnectionSecretToRef=reference).fatal


def test_a_crossplane_2_xr_gets_a_ready_secret_with_every_steps_details():
    out = connected(xr=composite(V2, namespace="team"), desired_xr=entry(details={"user": "me"}))
    assert out.ready[SECRET] is True
    assert out.resources[SECRET] == obj(
        "Secret",
        "v1",
        metadata={"name": "app-connection", "namespace": "team"},
        type="connection.crossplane.io/v1alpha1",
        data={"password": "aGk=", "user": "bWU="},
    )


@pytest.mark.parametrize(
    ("spec", "patches", "expected"),
    [
        ({}, [], {"name": "written", "namespace": "here"}),
        ({"writeConnectionSecretToRef": {"name": "own"}}, [], {"name": "own"}),
        ({"id": "a"}, [patch("spec.id", "namespace")], {"name": "written", "namespace": "a"}),
        ({"id": "a"}, [combine(["spec.id"], "%s-creds", "name")], {"name": "a-creds", "namespace": "here"}),
        ({"id": "a"}, [patch("spec.id.deeper", "name")], {"name": "written", "namespace": "here"}),
    ],
)
def test_the_secrets_name(spec, patches, expected):
    reference = {"name": "written", "namespace": "here", "patches": patches}
    assert connected(spec=V2 | spec, writeConnectionSecretToRef=reference).resources[SECRET]["metadata"] == expected


@pytest.mark.parametrize("written", [patch("spec.id", "name", required=True), combine(["spec.id"], "%s", "name")])
def test_a_secret_is_not_left_with_half_of_its_name(written):
    assert "spec.id is absent" in connected(spec=V2, writeConnectionSecretToRef={"patches": [written]}).fatal
