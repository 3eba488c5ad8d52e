"""`usages`, over the reconciles that it takes to add and remove resources."""

import pytest

from tests.compose.harness import composite, obj
from tests.compose.language import READY, SECRET, each, res, said, step
from tests.compose.runtime.policy.building import PAUSED, mutation

USAGE = "web-uses-db"
DB = res("db", kind="Database", condition="xr.spec.db")
WEB = res("web", kind="Server", condition="xr.spec.web", dependsOn=["db"])


class Cluster:
    """A deleted object lingers, unobserved, until `finish`. While a Usage does, its resource cannot be deleted."""

    def __init__(self, *steps):
        self.steps, self.live, self.lingering = steps or [(DB, WEB)], {}, {}

    def reconcile(self, **spec):
        xr = composite({"crossplane": {}, "db": True, "web": True} | spec, namespace="team")
        before = {}
        for templates in self.steps:
            objects = [*self.live.values(), *self.lingering.values()]
            self.out = step(*templates, usages=True, xr=xr, observed=self.live, cluster=objects, **before)
            before = {"desired": self.out.resources, "context": self.out.context}
        for name in self.live.keys() - self.out.resources.keys():
            assert name not in self.used(), f"deleting {name} is refused"
            self.lingering[name] = self.live[name]
        self.live = {name: self.stored(name, each) for name, each in self.out.resources.items()}
        for name in self.used() & self.live.keys():
            self.live[name]["metadata"]["labels"]["crossplane.io/in-use"] = "true"
        return sorted(self.live)

    def stored(self, name, resource):
        return resource | {"metadata": resource["metadata"] | {"name": name, "namespace": "team"}, "status": READY}

    def used(self):
        objects = [*self.live.values(), *self.lingering.values()]
        return {each["spec"]["of"]["resourceRef"]["name"] for each in objects if each["kind"] == "Usage"}

    def finish(self):
        self.lingering.clear()

    def up(self):
        assert [self.reconcile() for _ in range(3)][-2:] == [sorted({*self.live} - {USAGE}), sorted(self.live)]
        return self


either_pipeline = pytest.mark.parametrize("first", [[], [(res("other"),)]], ids=["one step", "after another"])


def names(cluster, **spec):
    return [name for name in cluster.reconcile(**spec) if name != "other"]


def test_a_usage_is_composed_once_both_exist():
    cluster = Cluster().up()
    usage = cluster.out.resources[USAGE]
    assert (usage["apiVersion"], usage["kind"], cluster.out.ready[USAGE]) == (
        "protection.crossplane.io/v1beta1",
        "Usage",
        True,
    )
    assert usage["spec"] == {
        "by": obj("Server", resourceRef={"name": "web"}),
        "of": obj("Database", resourceRef={"name": "db"}),
        "replayDeletion": True,
    }


@either_pipeline
def test_when_both_leave_the_dependant_goes_first_and_then_the_usage(first):
    cluster = Cluster(*first, (DB, WEB)).up()
    for left in (["db", USAGE], ["db"]):
        assert names(cluster, db=False, web=False) == names(cluster, db=False, web=False) == left
        assert said(cluster.out)[2].startswith('"db" waits for its dependants')
        cluster.finish()
    assert (names(cluster, db=False, web=False), said(cluster.out)[0]) == ([], True)


@either_pipeline
def test_when_only_the_dependency_leaves_the_usage_goes_first(first):
    cluster = Cluster(*first, (DB, WEB)).up()
    assert names(cluster, db=False) == names(cluster, db=False) == ["db", "web"]
    cluster.finish()
    assert names(cluster, db=False) == ["web"]


@either_pipeline
def test_a_settled_xr_is_complete_and_dropping_the_dependency_drops_the_usage(first):
    cluster = Cluster(*first, (DB, WEB)).up()
    assert (names(cluster), said(cluster.out)[0]) == (["db", "web", USAGE], True)
    cluster.steps = [*first, (DB, WEB | {"dependsOn": []})]
    assert names(cluster) == ["db", "web"]


def test_a_usage_outlasts_a_dependant_that_is_deleted_by_hand():
    cluster = Cluster().up()
    del cluster.live["web"]
    assert cluster.reconcile() == ["db", "web", USAGE]


def pair(xr, db=None, web=None, **options):
    live = {"db": obj(metadata={"name": "d"} | (db or {})), "web": obj(metadata={"name": "w"} | (web or {}))}
    return step(
        res("db", **options.pop("db_fields", {})),
        res("web", dependsOn=["db"]),
        usages=True,
        xr=xr,
        observed=live,
        **options,
    )


@pytest.mark.parametrize(
    ("spec", "modern", "expected"),
    [
        ({"crossplane": {}}, False, ("protection.crossplane.io/v1beta1", "ClusterUsage")),
        ({}, True, ("protection.crossplane.io/v1beta1", "ClusterUsage")),
        ({}, False, ("apiextensions.crossplane.io/v1alpha1", "Usage")),
    ],
)
def test_the_api_of_a_cluster_scoped_xrs_usage(spec, modern, expected):
    usage = pair(composite(spec), modern=modern).resources[USAGE]
    assert (usage["apiVersion"], usage["kind"]) == expected


def test_a_cluster_scoped_xr_with_namespaced_resources():
    usage = pair(composite(), db={"namespace": "a"}, web={"namespace": "b"}).resources[USAGE]
    assert (usage["metadata"]["namespace"], usage["spec"]["of"]["resourceRef"]["namespace"]) == ("b", "a")
    out = pair(composite(), db={"namespace": "a"})
    assert USAGE not in out.resources and "not ordered" in out.warnings[0]


def test_the_deletion_of_a_protected_resource_is_not_replayed():
    assert "replayDeletion" not in pair(composite(), db_fields={"protect": True}).resources[USAGE]["spec"]


def test_loops_get_a_usage_for_each_pair():
    live = {name: obj(metadata={"name": name}) for name in ("db-a", "db-b", "web")}
    out = step(each(["a", "b"], name="db"), res("web", dependsOn=["db"]), usages=True, observed=live)
    assert out.resources.keys() - live.keys() == {"web-uses-db-a", "web-uses-db-b"}


def test_mutations_and_pause_leave_alone_what_the_author_did_not_write():
    details = {"connectionDetails": [{"name": "a", "type": "FromValue", "value": "b"}]}
    mutations = [mutation("spec.forProvider.region"), mutation("metadata.labels.team", "a")]
    out = pair(
        composite({"crossplane": {}}, namespace="team", annotations={PAUSED: "true"}),
        db_fields=details,
        mutations=mutations,
    )
    assert "forProvider" not in out.resources[USAGE]["spec"] and "spec" not in out.resources[SECRET]
    assert ({each["metadata"]["labels"]["team"] for each in out.resources.values()}, out.warnings) == ({"a"}, [])


def test_a_deletion_by_hand_that_was_refused_is_not_replayed():
    refused = {"annotations": {"usage.crossplane.io/deletion-attempt-with-policy": "Background"}}
    assert "replayDeletion" not in pair(composite(), db=refused).resources[USAGE]["spec"]
