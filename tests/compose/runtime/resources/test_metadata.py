"""Composed metadata, the kind guard, and passing on what is not ours."""

import pytest

from tests.compose.harness import NAME, both_headers, composite, entry, obj, patch, run, template

PREFIX = "crossplane.io/composite"
CLAIM = {"crossplane.io/claim-name": "db", "crossplane.io/claim-namespace": "team"}
OWNER = obj("XApp", name="app", uid="1", controller=True, blockOwnerDeletion=True)
OTHER = {"name": "other", "uid": "2"}


def stamped(metadata, **xr_metadata):
    return run(template(base=obj(metadata=metadata)), xr=composite(**xr_metadata)).metadata


@both_headers
def test_the_whole_stamp_has_no_namespace(header):
    xr = composite(uid="1", namespace="team", labels={PREFIX: "root", "other": "x", **CLAIM})
    assert run(template(), xr=xr, header=header).metadata == {
        "generateName": "root-",
        "labels": {PREFIX: "root", **CLAIM},
        "annotations": {"crossplane.io/composition-resource-name": NAME},
        "ownerReferences": [OWNER],
    }


@pytest.mark.parametrize("metadata", [{}, None, {"labels": None}])
def test_the_xrs_name_stands_in_for_its_label(metadata):
    assert stamped(metadata)["labels"] == {PREFIX: "app"}


def test_an_xr_with_neither_name_nor_label_is_fatal():
    assert "neither a name nor the label" in run(template(), xr=obj("XApp")).fatal


def test_a_name_or_prefix_of_its_own_stands():
    assert "generateName" not in stamped({"name": "own"})
    assert stamped({"generateName": "own-"})["generateName"] == "own-"


@pytest.mark.parametrize("label", CLAIM)
def test_half_a_claim_is_not_stamped(label):
    assert stamped({}, labels={label: "x"})["labels"] == {PREFIX: "app"}


@pytest.mark.parametrize(
    ("owners", "expected"),
    [
        ([OTHER], [OTHER, OWNER]),
        ([{"uid": "1", "name": "stale"}, OTHER], [OWNER, OTHER]),
        ([OTHER | {"controller": True}], [OTHER | {"controller": True}]),
    ],
)
def test_owner_references(owners, expected):
    assert stamped({"ownerReferences": owners}, uid="1")["ownerReferences"] == expected


def test_an_xr_without_a_uid_owns_nothing():
    assert "ownerReferences" not in stamped({})


def test_no_patch_changes_the_stamp():
    assert run(template(patch("kind", f"metadata.labels[{PREFIX}]"))).metadata["labels"] == {PREFIX: "app"}


def test_the_live_name_is_restored_before_the_patches_run():
    options = {"observed": {NAME: obj(metadata={"name": "live", "namespace": "there"})}, "composedMetadata": False}
    base = obj(metadata={"name": "base"})
    assert run(template(base=base), **options).metadata == {"name": "live", "namespace": "there"}
    assert run(template(patch("metadata.name")), **options).metadata == {"name": "app", "namespace": "there"}


def test_stamping_can_be_turned_off():
    assert run(template(), composedMetadata=False).resources == {NAME: obj()}


@both_headers
def test_a_new_kind_is_fatal_and_the_ways_out_are_named(header):
    fatal = run(template(), observed={NAME: obj("Queue")}, header=header).fatal
    assert fatal.startswith(
        "cannot change the kind of a composed resource from example.org/v1, Kind=Queue to example.org/v1, Kind=Bucket "
        '(possible composed resource template mismatch): resource "bucket"'
    )
    assert all(way in fatal for way in ("Revert", "DELETES", "guards.kindChange: Warn"))


def test_the_guard_sees_the_kind_after_patches():
    assert "Kind=Bucket to example.org/v1, Kind=XApp" in run(template(patch("kind")), observed={NAME: obj()}).fatal


@pytest.mark.parametrize(
    ("live", "level", "warnings"),
    [
        (obj("Queue"), "Warn", 1),
        (obj("Queue"), "Ignore", 0),
        (obj(api_version="example.org/v2"), "Fail", 0),
        (obj(api_version="other.org/v1"), "Fail", 1),
    ],
)
def test_changes_of_type_that_are_allowed(live, level, warnings):
    out = run(template(), observed={NAME: live}, guards={"kindChange": level})
    assert (out.resources[NAME]["kind"], len(out.warnings)) == ("Bucket", warnings)


def test_a_wrapped_resource_is_neither_guarded_nor_stamped():
    wrapper = obj("Object", spec={"forProvider": {"manifest": obj()}})
    assert run(template(), observed={NAME: wrapper}).resources == {NAME: obj()}


@both_headers
def test_what_other_steps_desired_passes_through(header):
    theirs = entry(obj("Queue"), ready=False, details={"a": "b"})
    xr = entry(obj("XApp", status={"a": 1}), details={"c": "d"})
    out = run(template(), desired={"queue": theirs}, desired_xr=xr, context={"key": [1]}, header=header)
    assert out.response.desired.resources["queue"] == theirs
    assert (out.status, out.details, out.context["key"]) == ({"a": 1}, {"c": "d"}, [1])


def test_a_template_without_a_base_patches_an_earlier_resource_and_does_not_stamp_it():
    out = run(template(patch("kind", "spec.b"), base=None), desired={NAME: obj(spec={"a": 1})})
    assert out.resources == {NAME: obj(spec={"a": 1, "b": "XApp"})}


def test_a_base_replaces_an_earlier_resource():
    assert run(template(spec={"b": 2}), desired={NAME: obj(spec={"a": 1})}).spec == {"b": 2}


def test_holding_back_leaves_an_earlier_resource_as_it_was():
    earlier = entry(obj(spec={"a": 1}), ready=True)
    out = run(template(patch("kind", "spec.a"), patch("spec.no", required=True), base=None), desired={NAME: earlier})
    assert out.response.desired.resources[NAME] == earlier


def test_a_fatal_result_carries_nothing_half_done():
    out = run(template(), template(name="orphan", base=None), desired={"queue": obj("Queue")})
    assert "has no base" in out.fatal
    assert list(out.response.desired.resources) == ["queue"]
