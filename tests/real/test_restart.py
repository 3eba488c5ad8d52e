"""Killing the function under real Crossplane delays XRs, and harms nothing that they compose."""

import json
import ssl
import threading
from contextlib import closing
from http.client import HTTPSConnection

from tests.compose.harness import patch, step_input, template
from tests.testbed.kubernetes import condition, manifest

XRS, RESOURCES = 200, 10
EDITED = 5
LAST = "last"
# Only a bound on a hang: Crossplane writes each of the 2,000 objects several times.
TIMEOUT = 900


class Watch:
    """Every event of a collection that starts empty, until the object called LAST is deleted."""

    def __init__(self, control_plane, path):
        self.live, self.added, self.deleted = {}, [], []
        self._access = control_plane.api_server.access
        self._path = path
        self._version = control_plane.request("GET", path)["metadata"]["resourceVersion"]
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self):
        port, ca, token = self._access
        tls = ssl.create_default_context(cafile=ca)
        # The API server hangs up on a watcher that falls behind.
        while True:
            with closing(HTTPSConnection("127.0.0.1", port, context=tls)) as connection:
                url = f"{self._path}?watch=true&resourceVersion={self._version}"
                connection.request("GET", url, headers={"Authorization": f"Bearer {token}"})
                for line in connection.getresponse():
                    self._record(json.loads(line))
                    if LAST in self.deleted:
                        return

    def _record(self, event):
        assert event["type"] != "ERROR", event
        metadata = event["object"]["metadata"]
        self._version = metadata["resourceVersion"]
        self.live[metadata["name"]] = event["object"]
        if event["type"] == "ADDED":
            self.added.append(metadata["uid"])
        elif event["type"] == "DELETED":
            self.deleted.append(metadata["name"])

    def matching(self, holds):
        return [obj for obj in list(self.live.values()) if holds(obj)]


def is_ready(xr):
    return all(condition(xr, name).get("status") == "True" for name in ("Ready", "Synced"))


def test_200_xrs_become_ready_through_restarts_and_lose_nothing(control_plane):
    # ConfigMaps are the cheapest objects to write, and need no provider to become ready.
    settings = {"base": {"apiVersion": "v1", "kind": "ConfigMap"}, "readinessChecks": [{"type": "None"}]}
    templates = [template(patch("spec.size", "data.size"), name=f"r{n}", **settings) for n in range(RESOURCES)]
    apps = control_plane.define_composite(step_input(*templates))
    function = control_plane.function
    xrs = Watch(control_plane, f"/apis/{apps.type['apiVersion']}/namespaces/{apps.namespace}/apps")
    objects = Watch(control_plane, f"/api/v1/namespaces/{apps.namespace}/configmaps")

    def create(numbers):
        for number in numbers:
            apps.create(f"app-{number}", {"size": "small"})

    def wait_count(watch, what, holds, count):
        control_plane.wait_until(
            f"{count} {what}", lambda: len(watch.matching(holds)), lambda seen: seen >= count, timeout=TIMEOUT
        )

    # The first kill finds XRs that are ready, and others that are half composed.
    create(range(EDITED))
    wait_count(xrs, "ready XRs", is_ready, EDITED)
    settled = xrs.matching(is_ready)
    create(range(EDITED, 50))
    wait_count(objects, "objects", bool, 2 * EDITED * RESOURCES)
    function.kill()
    try:
        for xr in settled:
            control_plane.patch(xr, {"spec": {"size": "large"}})
        create(range(50, XRS))
    finally:
        function.start()
    wait_count(objects, "objects", bool, XRS * RESOURCES // 2)
    assert len(xrs.matching(is_ready)) < XRS
    function.kill()
    function.start()
    wait_count(xrs, "ready XRs", is_ready, XRS)
    wait_count(objects, "edited objects", lambda obj: obj["data"]["size"] == "large", EDITED * RESOURCES)

    final = control_plane.list("v1", "ConfigMap", apps.namespace)
    # One deletion of our own shows that the watch sees deletions, and has caught up.
    last = control_plane.apply(manifest("v1", "ConfigMap", LAST, apps.namespace))
    control_plane.delete(last)
    control_plane.wait_until("the watch to catch up", lambda: objects.deleted, lambda names: LAST in names)
    # Otherwise Crossplane would keep polling them under the tests that follow.
    for xr in xrs.matching(bool):
        control_plane.patch(xr, {"metadata": {"annotations": {"crossplane.io/paused": "true"}}})
    control_plane.delete(apps.create(LAST))

    assert objects.deleted[0] == LAST
    assert len(final) == XRS * RESOURCES
    before_last = objects.added[: objects.added.index(last["metadata"]["uid"])]
    assert sorted(before_last) == sorted(obj["metadata"]["uid"] for obj in final)
