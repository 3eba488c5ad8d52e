"""Under real Crossplane and its webhook, `usages: true` orders deletion, and no removal jams the XR."""

import itertools

import pytest

from tests.real.test_waiting import reconciled, step
from tests.testbed.kubernetes import condition

USAGE = "web-uses-db"
PAUSED = {"metadata": {"annotations": {"crossplane.io/paused": "true"}}}

_numbers = itertools.count()


def switchable(name, **fields):
    base = {"apiVersion": "v1", "kind": "ConfigMap"}
    return {"name": name, "condition": f"xr.spec.?{name}.orValue(true)", "base": base, **fields}


@pytest.fixture(scope="module")
def apps(control_plane):
    # Nothing tells Crossplane that an object which it has let go of is gone, so it looks again after the TTL.
    defined = control_plane.define_composite(
        step(switchable("db"), switchable("web", dependsOn=["db"]), usages=True, ttl="1s")
    )
    control_plane.refresh_garbage_collector()
    return defined


class App:
    """An XR whose Usage is in force."""

    def __init__(self, control_plane, apps, name):
        self._plane = control_plane
        self.xr = apps.create(name)
        self.parts = apps.wait_resources(self.xr, "db", "web", USAGE)
        control_plane.wait_condition(self.parts[USAGE], "Ready")

    def set_finalizers(self, name, *finalizers):
        self._plane.patch(self.parts[name], {"metadata": {"finalizers": finalizers}})

    def is_untouched(self, name):
        live = self._plane.get(self.parts[name])
        same = live and live["metadata"]["uid"] == self.parts[name]["metadata"]["uid"]
        return bool(same) and "deletionTimestamp" not in live["metadata"]

    def wait_deleting(self, name):
        self._plane.wait_for(self.parts[name], "to be deleted", lambda live: live["metadata"]["deletionTimestamp"])

    def assert_reconciles(self):
        """Twice, since the first may have started before the last change."""
        reconciled(self._plane, self.xr)
        assert condition(reconciled(self._plane, self.xr), "Synced")["status"] == "True"


def refusals(control_plane):
    """How many deletions the webhook has refused. Crossplane takes one for a conflict, and tries again in silence."""
    lines = control_plane.request("GET", "/metrics").splitlines()
    return sum(
        float(line.split()[-1]) for line in lines if line.startswith("apiserver_admission_webhook_rejection_count")
    )


@pytest.fixture
def app(control_plane, apps):
    made = App(control_plane, apps, f"shop-{next(_numbers)}")
    yield made
    # Or it would be reconciled every second under the tests that follow.
    if control_plane.get(made.xr):
        control_plane.patch(made.xr, PAUSED)


@pytest.mark.parametrize("finalizers", [False, True], ids=["plain", "finalizers"])
@pytest.mark.parametrize("leaving", [["web"], ["db"], ["web", "db"]], ids="+".join)
def test_switching_off_never_jams(control_plane, apps, app, leaving, finalizers):
    refused_before = refusals(control_plane)
    staying = [name for name in ("web", "db") if name not in leaving]
    for name in leaving if finalizers else ():
        app.set_finalizers(name, "example.org/slow")

    reconciled(control_plane, app.xr, **dict.fromkeys(leaving, False))

    for name in leaving:
        if finalizers:
            app.wait_deleting(name)
            app.assert_reconciles()
            if name == "web":
                assert app.is_untouched(USAGE)
                assert app.is_untouched("db")
            app.set_finalizers(name)
        control_plane.wait_gone(app.parts[name])
    control_plane.wait_gone(app.parts[USAGE])
    apps.wait_resources(app.xr, *staying)
    app.assert_reconciles()
    assert all(app.is_untouched(name) for name in staying)
    assert refusals(control_plane) == refused_before

    reconciled(control_plane, app.xr, web=True, db=True)

    apps.wait_resources(app.xr, "db", "web", USAGE)
    control_plane.wait_condition(app.xr, "Ready")


def test_deleting_the_xr_removes_web_before_db(control_plane, app):
    app.set_finalizers("web", "example.org/slow")
    refused_before = refusals(control_plane)

    control_plane.delete(app.xr)

    app.wait_deleting("web")
    control_plane.wait_until("db's deletion to be refused", lambda: refusals(control_plane) > refused_before)
    assert app.is_untouched("db")

    app.set_finalizers("web")

    for name in ("web", USAGE, "db"):
        control_plane.wait_gone(app.parts[name])


def test_cluster_scoped_resources_get_a_cluster_usage_and_leave_in_order(control_plane):
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
    fields = {"base": role, "readinessChecks": [{"type": "None"}]}
    parts = switchable("db", **fields), switchable("web", dependsOn=["db"], **fields)
    apps = control_plane.define_claimed(step(*parts, usages=True, ttl="1s"))
    claim = apps.create("shop")
    xr = apps.xr_of(claim)
    live = apps.wait_resources(xr, "db", "web", USAGE)
    assert control_plane.wait_condition(live[USAGE], "Ready")["kind"] == "ClusterUsage"
    refused_before = refusals(control_plane)

    control_plane.patch(claim, {"spec": {"db": False, "web": False}})

    control_plane.wait_gone(live["db"])
    assert control_plane.get(live["web"]) is None
    # A Usage releases its resource a moment before it goes itself.
    usage = control_plane.get(live[USAGE])
    assert usage is None or "deletionTimestamp" in usage["metadata"]
    assert refusals(control_plane) == refused_before
    control_plane.delete(claim)
