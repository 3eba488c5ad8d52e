"""What stays true however long a wait lasts, and however many resources wait."""

import pytest

from function.kube.pausing import PAUSED_ANNOTATION
from tests.compose.harness import patch, template
from tests.compose.language import VPC, VPC_ID, each, from_expression, ref, res
from tests.compose.runtime.waiting.cluster import WRAPPED_KIND, Cluster, wrap

ZONES = "resources.vpc.status.zones"
APPEND = {"toFieldPath": "ForceMergeObjectsAppendArrays"}


def stall(cluster):
    cluster.live["vpc"].lose_status()
    cluster.stalled = {"vpc"}
    return cluster


def field(cluster, name, *keys):
    return cluster.live[name].fields.get(tuple(f"f:{key}" for key in keys))


def test_a_kept_list_does_not_grow_when_a_mutation_edits_its_items():
    first = {
        "resources": [VPC, res("gate", {"rules": [{"from": ref(VPC_ID)}]})],
        "mutations": [{"match": {"name": "gate"}, "fieldPath": "spec.rules[*].logged", "value": True}],
    }
    append = from_expression("[{'from': 'office'}]", "spec.rules", policy=APPEND)
    cluster = Cluster([first, {"resources": [template(append, name="gate", base=None)]}], {}).settle()
    stall(cluster).settle()
    assert [rule["from"] for rule in field(cluster, "gate", "spec", "rules")] == ["id-vpc", "office"]


def test_protect_that_is_added_during_a_wait_holds():
    cluster = Cluster([{"resources": [VPC, each(ZONES, name="db")]}], {}).settle()
    stall(cluster).pipeline = [{"resources": [VPC, each(ZONES, name="db", protect=True)]}]
    cluster.settle().pipeline = [{"resources": [VPC]}]
    assert sorted(cluster.settle().live) == ["db-a", "db-b", "vpc"]


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_resource_does_not_change_kind_while_a_field_waits(wrapped):
    def pipeline(kind):
        made = res("db", {"vpc": ref(VPC_ID)}, kind)
        return [{"resources": [VPC, made], "guards": {"kindChange": "Ignore"}}, wrap]

    cluster = Cluster(pipeline(WRAPPED_KIND if wrapped else "Old"), {}).settle()
    before = cluster.applied()
    stall(cluster).pipeline = pipeline("New")
    assert cluster.settle().applied() == before


@pytest.mark.parametrize(("spec", "removed"), [({"a": 1}, False), ({"suspend": False}, False), ({"a": 1}, True)])
def test_a_kept_resource_resumes_from_the_authors_own_pause(spec, removed):
    condition = f"xr.metadata.annotations[?'{PAUSED_ANNOTATION}'].hasValue()"
    mutation = {"condition": condition, "fieldPath": "spec.suspend", "value": True, "onConflict": "Override"}
    step = {"resources": [VPC, each(ZONES, name="job", spec=spec, protect=True)], "mutations": [mutation]}
    cluster = Cluster([step], {}, annotations={PAUSED_ANNOTATION: "true"}).settle()
    cluster.pipeline = [step | {"resources": [VPC]} if removed else step]
    assert field(stall(cluster).settle(), "job-a", "spec", "suspend") is True
    cluster.annotations = {}
    assert field(cluster.settle(), "job-a", "spec", "suspend") is spec.get("suspend")


MANY = 600
SPEC = {
    "forProvider": {"vpc": ref(VPC_ID), "tags": dict.fromkeys("abcdefgh", "x"), **{f"f{n}": "x" for n in range(25)}},
    "rules": [{"from": ref(VPC_ID)}],
    "ports": [{"name": f"p{n}", "port": n} for n in range(4)],
}
LOOP = each("xr.spec.names", name="disk", spec=SPEC)
PATCHES = [from_expression("[1]", "spec.rules", policy=APPEND), patch("metadata.name", "spec.owner")]
LABELS = [{"match": {"kind": "Bucket"}, "fieldPath": f"metadata.labels.a{n}", "value": ref(VPC_ID)} for n in range(5)]


@pytest.mark.parametrize(
    "pipeline",
    [
        [{"resources": [VPC, LOOP]}, {"resources": [{"name": "disk", "forEach": LOOP["forEach"], "patches": PATCHES}]}],
        [{"resources": [VPC, LOOP], "mutations": LABELS}],
        [{"resources": [VPC, *(res(f"d{n}", SPEC, resourceName=f"d{n}-{ref(VPC_ID)}") for n in range(MANY))]}],
    ],
    ids=["a later step patches them", "mutations wait", "each name waits"],
)
def test_hundreds_of_resources_wait_within_the_work_limit(pipeline):
    cluster = Cluster(pipeline, {"names": [f"n{n}" for n in range(MANY)]})
    cluster.reconcile()
    cluster.reconcile()
    before = cluster.applied()
    stall(cluster).reconcile()
    assert (len(before), cluster.applied() == before, "waits for" in cluster.said) == (MANY + 1, True, True)
