"""What `crd generate` writes is accepted by a real API server and by Crossplane, and loses no data there."""

import pytest

from function.schema.keywords import OPEN
from function.tools.files.documents import Reader
from tests.paths import ROOT
from tests.testbed.api_server import ApiServer
from tests.testbed.kubernetes import ApiError, manifest
from tests.tools.crd.generate_sources import CUE_DATA, DEEP, MODEL_DATA, cue_kind, definitions, fields, model, run

GRAFANA = list(ROOT.parent.glob("shared/cases/crd/grafana-2024"))
TYPE2 = {"group": "g", "details": DEEP}
GRAFANA_DATA = {
    "TestKind": {"stringField": "a"},
    "TestKind2": {"testField": "a"},
    "CustomKind": {
        "field1": "a",
        "inner": {"innerField1": "a", "innerField2": ["b"], "innerField3": [{"name": "n", "details": DEEP}]},
        "union": TYPE2,
        "map": {"key": TYPE2},
        "timestamp": "2024-01-01T00:00:00Z",
        "enum": "val1",
        "i32": 1,
        "i64": 123457,
        "boolField": True,
        "floatField": 1.5,
    },
}
SOURCES = ["cue", "pydantic", *(["grafana"] if GRAFANA else [])]


@pytest.fixture(scope="module")
def cluster(etcd, certificates, tmp_path_factory):
    with ApiServer(tmp_path_factory.mktemp("api-server"), etcd, certificates) as server:
        yield server.client


def generated(source, folder, *flags):
    """Each definition, with a spec for it."""
    if source == "grafana":
        found = definitions(run(GRAFANA[0], "--group-suffix", ".ext.grafana.com", *flags, cue=True))
        assert len(found) == len(GRAFANA_DATA)
        return [(each, GRAFANA_DATA[each["spec"]["names"]["kind"]]) for each in found]
    if source == "cue":
        return [(*definitions(run(cue_kind(folder), *flags, cue=True)), CUE_DATA)]
    return [(*definitions(run(model(folder), *flags)), MODEL_DATA)]


def store(client, definition, data, name="one"):
    """Returns the spec as it is read back."""
    client.wait_condition(client.apply(definition), "Established")
    spec = definition["spec"]
    version = next(each["name"] for each in spec["versions"] if each.get("storage") or each.get("referenceable"))
    obj = manifest(f"{spec['group']}/{version}", spec["names"]["kind"], name, "default", spec=data)
    client.list(obj["apiVersion"], obj["kind"])
    client.request("POST", f"/apis/{obj['apiVersion']}/namespaces/default/{spec['names']['plural']}", obj)
    return client.get(obj)["spec"]


@pytest.mark.parametrize("source", SOURCES)
def test_an_object_comes_back_whole(cluster, source, tmp_path):
    for crd, data in generated(source, tmp_path):
        assert store(cluster, crd, data) == data


@pytest.mark.parametrize("source", SOURCES)
def test_crossplane_establishes_the_xrd_and_keeps_an_xr_whole(control_plane, source, tmp_path):
    for xrd, data in generated(source, tmp_path, "--xrd"):
        stored = store(control_plane, xrd, data)
        assert {key: value for key, value in stored.items() if key != "crossplane"} == data


def test_the_server_still_refuses_what_the_model_does(cluster, tmp_path):
    ((crd, data),) = generated("pydantic", tmp_path)
    wrong = {"ratio": 0, "tier": "mid", "zones": ["a", "a"], "level": 2, "stores": [{"type": "cloud"}]}
    for key, value in wrong.items():
        with pytest.raises(ApiError, match=f"spec.{key}"):
            store(cluster, crd, data | {key: value}, "wrong")


def test_the_crds_of_an_xrd_are_accepted(cluster):
    (crd,) = definitions(run(ROOT / "example/network/xrd.yaml"))
    assert cluster.wait_condition(cluster.apply(crd), "Established")["spec"]["group"] == crd["spec"]["group"]


def meaning(schema):
    """Without the ways in which a golden says the same in other words."""
    schema = dict(schema)
    if schema.get("additionalProperties") == {}:
        schema[OPEN] = not schema.pop("additionalProperties")
    if schema.get("maximum") == 2**63 - 1:
        del schema["maximum"]
    if schema.pop("oneOf", None) or schema.pop("anyOf", None):
        schema["union"] = True
    if "properties" in schema:
        schema["properties"] = {name: meaning(each) for name, each in schema["properties"].items()}
    return schema | {key: meaning(schema[key]) for key in ("items", "additionalProperties") if key in schema}


if GRAFANA:

    def test_grafanas_kinds_mean_the_same_as_their_goldens(tmp_path):
        goldens = {each.value["metadata"]["name"]: each.value for each in Reader().read(str(GRAFANA[0] / "golden"))}
        for crd, _ in generated("grafana", tmp_path):
            golden = goldens[crd["metadata"]["name"]]
            for each in (crd, golden):
                for index in range(len(each["spec"]["versions"])):
                    top = fields(each, index)
                    top["spec"] = meaning(top["spec"])
                    own = top["status"].pop("properties", {})
                    top["status"]["own"] = {
                        key: own[key] for key in own.keys() - {"operatorStates", "additionalFields"}
                    }
            assert crd == golden
