"""The connection details of a protected resource last as long as it does."""

import base64

import pytest

from function.kube.pausing import PAUSED_ANNOTATION
from tests.compose.harness import composite, entry, obj
from tests.compose.language import SECRET, VPC, res, step
from tests.compose.runtime.waiting.cluster import PROTECTED, WRAPPED_KIND, Cluster, wrap
from tests.compose.runtime.waiting.mishaps import ALLOW_DELETION

PROTECT = {"match": {"name": "db"}, "fieldPath": f"metadata.annotations[{PROTECTED}]", "value": "true"}
MODERN = {"crossplane": {}}


def giving(name, *keys, **fields):
    details = [{"name": key, "expression": "self.status.id"} for key in keys]
    return res(name, {"size": 1}, connectionDetails=details, **fields)


def published(cluster):
    fields = cluster.live[SECRET].fields if SECRET in cluster.live else {}
    return {path[1][2:]: base64.b64decode(value).decode() for path, value in fields.items() if path[0] == "f:data"}


PIPELINES = {
    "alone": lambda db: [{"resources": [VPC, *db(protect=True)]}],
    "in a later step": lambda db: [{"resources": [VPC]}, {"resources": [res("queue"), *db(protect=True)]}],
    "in an earlier step": lambda db: [{"resources": [VPC, *db(protect=True)]}, {"resources": [res("queue")]}],
    "by a mutation": lambda db: [{"resources": [VPC, *db()]}, {"mutations": [PROTECT]}],
    "kept by a later step": lambda db: [{"resources": [VPC, *db()], "keepProtected": False}, {"mutations": [PROTECT]}],
    "wrapped": lambda db: [{"resources": [VPC, *db(protect=True, kind=WRAPPED_KIND)]}, wrap],
    "its wrapper": lambda db: [{"resources": [VPC, *db(kind=WRAPPED_KIND)]}, wrap, {"mutations": [PROTECT]}],
    "its step is off": lambda db: [
        {"resources": [giving("db", "password", protect=True)], "condition": "true" if db() else "false"}
    ],
}


@pytest.mark.parametrize("beside", [[], [{"resources": [giving("cache", "host")]}]], ids=["only", "beside others"])
@pytest.mark.parametrize("pipeline", PIPELINES.values(), ids=PIPELINES)
def test_they_outlast_the_template_until_the_resource_is_released(pipeline, beside):
    cluster = Cluster(beside + pipeline(lambda **fields: [giving("db", "password", **fields)]), MODERN).settle()
    before, others = cluster.applied(), {"host": "id-cache"} if beside else {}
    assert published(cluster) == {"password": "id-db"} | others

    def nothing_changes():
        assert cluster.applied() == before

    cluster.pipeline = beside + pipeline(lambda **_: [])
    cluster.settle(nothing_changes).annotations[ALLOW_DELETION] = "db"
    assert (published(cluster.settle()), "db" in cluster.live) == (others, False)


def test_other_details_go_and_a_successor_takes_over():
    old = [giving("db", "host", "password", protect=True), giving("cache", "url")]
    cluster = Cluster([{"resources": old}], MODERN).settle()
    cluster.pipeline = [{"resources": [giving("new", "host")]}]
    assert published(cluster.settle()) == {"host": "id-new", "password": "id-db"}


def test_a_detail_can_be_removed_although_an_earlier_step_keeps_the_resource():
    def pipeline(*keys):
        return [{"resources": [VPC]}, {"resources": [giving("db", *keys, protect=True)]}]

    cluster = Cluster(pipeline("host", "password"), MODERN).settle()
    cluster.pipeline = pipeline("host")
    assert published(cluster.settle()) == {"host": "id-db"}


def test_a_step_that_is_off_does_not_try_to_pause_the_secret():
    cluster = Cluster([{"resources": [giving("db", "password", protect=True)]}], MODERN).settle()
    cluster.pipeline[0]["condition"], cluster.annotations[PAUSED_ANNOTATION] = "false", "true"
    assert (published(cluster.settle()), SECRET in cluster.said) == ({"password": "id-db"}, False)


def test_a_legacy_xr_keeps_those_that_the_annotation_names():
    annotations = {PROTECTED: "true", "patchwork.fn.crossplane.io/connection-details": "password, unknown"}
    xr = entry(composite(), details={"password": "p", "other": "o"})
    out = step(VPC, observed={"db": obj(metadata={"annotations": annotations})}, xr=xr)
    assert (out.details, sorted(out.resources)) == ({"password": "p"}, ["db", "vpc"])
