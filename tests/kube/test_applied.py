"""Cutting a live object down to what Crossplane last applied."""

import pytest

from function.kube.applied import Written, last_applied
from function.values.document import ABSENT
from function.values.proto.structs import to_struct
from tests.compose.harness import obj

MANAGER = "apiextensions.crossplane.io/composed/5e"
EXTERNAL_NAME = "crossplane.io/external-name"


def kept(live, ours=None, others=None, written=ABSENT):
    entries = [{"manager": name, "fieldsV1": each} for name, each in ((MANAGER, ours), ("x", others)) if each]
    live = live | {"metadata": live.get("metadata", {}) | {"uid": "u", "managedFields": entries}}
    return last_applied(to_struct(live).SerializeToString()).to_keep(lambda _: written).data


PORTS = [{"port": 80, "protocol": "TCP", "name": "a"}, {"port": 81, "protocol": "TCP"}]


@pytest.mark.parametrize(
    ("live", "ours", "others", "expected"),
    [
        ({"a": 1, "late": 2}, {"f:a": {}, "f:gone": {}}, {"f:late": {}}, {"a": 1}),
        ({"a": [1, {"b": 2}]}, {"f:a": {}}, {"f:a": {}}, {"a": [1, {"b": 2}]}),
        ({"a": {"b": 1}}, {"f:a": {}}, {}, {"a": {"b": 1}}),
        ({"a": {"b": 1}}, {"f:a": {}}, {"f:a": {"f:b": {}}}, {"a": {}}),
        ({"a": ["x"]}, {"f:a": {}}, {"f:a": {'v:"x"': {}}}, {"a": []}),
        ({"a": ["z", "x", 1, True]}, {"f:a": {'v:"x"': {}, 'v:"z"': {}, "v:1": {}}}, {}, {"a": ["z", "x", 1]}),
        (
            {"a": PORTS},
            {"f:a": {'k:{"port":80,"protocol":"TCP"}': {".": {}, "f:port": {}, "f:name": {}}}},
            {},
            {"a": [{"port": 80, "name": "a"}]},
        ),
        ({"a": PORTS}, {"f:a": {'k:{"port":81}': {}}}, {}, {"a": PORTS[1:]}),
        ({"a": PORTS}, {"f:a": {"k:{": {}, "k:1": {}, "?": 1}}, {}, {"a": []}),
    ],
    ids=["map", "atomic list", "atomic map", "empty map", "empty list", "set", "keyed", "atomic item", "malformed"],
)
def test_only_what_crossplane_owns_is_kept(live, ours, others, expected):
    assert kept(obj(spec=live, status={"a": 1}), {"f:spec": ours}, {"f:spec": others}) == obj(spec=expected)


def test_an_item_that_lacks_a_key_field_is_not_taken_for_one_that_has_it():
    live = obj(spec={"a": [{"ip": "x"}, {"ip": "x", "port": 1}]})
    short, long = {'k:{"ip":"x"}': {"f:ip": {}}}, {'k:{"ip":"x","port":1}': {"f:ip": {}, "f:port": {}}}
    assert kept(live, {"f:spec": {"f:a": short}}, {"f:spec": {"f:a": long}}) == obj(spec={"a": [{"ip": "x"}]})
    assert kept(live, {"f:spec": {"f:a": short | long}}) == live


def test_the_manager_of_crossplane_1_14_counts_until_a_later_one_applies():
    entries = [{"manager": "apiextensions.crossplane.io/composed", "fieldsV1": {"f:spec": {"f:a": {}}}}]
    for more, spec in (([], {"a": 1}), ([{"manager": MANAGER, "fieldsV1": {"f:spec": {"f:b": {}}}}], {"b": 2})):
        live = obj(metadata={"managedFields": entries + more}, spec={"a": 1, "b": 2, "late": 3})
        assert last_applied(to_struct(live).SerializeToString()).data == obj(spec=spec)


def test_the_name_is_kept_and_the_servers_metadata_never_is():
    live = obj(metadata={"name": "a", "namespace": "b", "generation": 2})
    assert kept(live, {"f:metadata": {}}) == obj(metadata={"name": "a", "namespace": "b"})


def test_string_data_is_read_from_data():
    secret = obj("Secret", "v1", data={"text": "YQ==", "bytes": "/w==", "own": "Yg==", "theirs": "Yw=="})
    ours = {"f:stringData": {"f:text": {}, "f:bytes": {}, "f:gone": {}}, "f:data": {"f:own": {}}}
    assert kept(secret, ours) == obj("Secret", "v1", stringData={"text": "a"}, data={"bytes": "/w==", "own": "Yg=="})


@pytest.mark.parametrize(("written", "has_name"), [(ABSENT, False), (Written.UNKNOWN, False), (Written.COMPUTED, True)])
def test_with_no_record_what_others_write_is_left_out(written, has_name):
    notes = {"team": "a", EXTERNAL_NAME: "id", "crossplane.io/external-create-pending": "then"}
    live = obj(
        metadata={"name": "a", "annotations": notes, "finalizers": ["f"], "resourceVersion": "1"},
        spec={"size": 1, "resourceRefs": [], "crossplane": {"resourceRefs": []}},
        status={"a": 1},
    )
    annotations = {"team": "a"} | ({EXTERNAL_NAME: "id"} if has_name else {})
    expected = obj(metadata={"name": "a", "annotations": annotations}, spec={"size": 1})
    assert kept(live, others={"f:spec": {}}, written=written) == expected


@pytest.mark.parametrize(
    ("written", "spec"),
    [(ABSENT, {}), (Written.UNKNOWN, {}), (False, {"suspend": False}), (Written.COMPUTED, {"suspend": True})],
)
def test_a_pause_switch_is_kept_only_if_it_is_the_authors(written, spec):
    assert (
        kept(obj("HelmRelease", "helm.toolkit.fluxcd.io/v2", spec={"suspend": True}), written=written)["spec"] == spec
    )
    assert kept(obj("CronJob", "batch/v1", spec={"suspend": True}), written=written)["spec"] == {"suspend": True}


@pytest.mark.parametrize("written", [ABSENT, Written.UNKNOWN, Written.COMPUTED])
def test_with_no_record_a_nested_xr_keeps_only_a_composition_that_the_author_chose(written):
    chosen = {"compositionRef": {"name": "a"}, "compositionRevisionRef": {"name": "a-1"}}
    spec = kept(obj(spec={"size": 1, "crossplane": {"resourceRefs": [], **chosen}}), written=written)["spec"]
    assert spec == {"size": 1} | ({"crossplane": chosen} if written is Written.COMPUTED else {})


@pytest.mark.parametrize("outer", [{}, {"crossplane.io/paused": "true"}], ids=["the author's", "ours"])
def test_a_paused_wrapper_resumes_with_the_object_inside_it(outer):
    inner = obj("HelmRelease", "helm.toolkit.fluxcd.io/v2", spec={"suspend": True})
    live = obj("Object", metadata={"annotations": outer}, spec={"forProvider": {"manifest": inner}})
    manifest = kept(live, written=Written.UNKNOWN)["spec"]["forProvider"]["manifest"]
    assert manifest["spec"] == ({} if outer else {"suspend": True})
