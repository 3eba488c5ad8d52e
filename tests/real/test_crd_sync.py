"""`patchwork crd sync` between three real API servers: hub, the source, and the targets eu and us."""

import json
import re
import sys
from collections import Counter
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from function.main import patchwork
from function.tools.cluster.client import CRDS, Cluster, ClusterError
from function.tools.crd.sync.source import Original
from function.tools.crd.sync.target import Target
from tests.testbed.api_server import ApiServer
from tests.testbed.daemon import Daemon, free_port
from tests.testbed.kubernetes import condition, manifest
from tests.testbed.waiting import wait_until

PREFIX = "patchwork.fn.crossplane.io/"
WEBHOOK = {
    "strategy": "Webhook",
    "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"service": {"namespace": "x", "name": "y"}}},
}


class Fleet:
    def __init__(self, servers, folder):
        self.servers = servers
        self.hub, self.eu, self.us = (server.client for server in servers.values())
        entries = {name: (server.url, server.access[2]) for name, server in servers.items()}
        entries |= {
            "hub-again": entries["hub"],
            "down": (f"https://127.0.0.1:{free_port()}", "unused"),
            "stranger": (servers["eu"].url, "wrong-token"),
        }
        ca = str(servers["hub"].access[1])
        config = {
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}} for name in entries],
            "clusters": [
                {"name": name, "cluster": {"server": url, "certificate-authority": ca}}
                for name, (url, _) in entries.items()
            ],
            "users": [{"name": name, "user": {"token": token}} for name, (_, token) in entries.items()],
        }
        self.kubeconfig = str(folder / "kubeconfig")
        (folder / "kubeconfig").write_text(json.dumps(config))

    def arguments(self, *words, to="eu us"):
        return ["crd", "sync", "--kubeconfig", self.kubeconfig, "--from", "hub", "--to", *to.split(), *words]

    def sync(self, *words, to="eu us", status=0):
        result = CliRunner().invoke(patchwork, self.arguments(*words, to=to), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result


@pytest.fixture(scope="module")
def fleet(etcd, certificates, tmp_path_factory):
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(ApiServer(tmp_path_factory.mktemp(name), etcd, certificates))
            for name in ("hub", "eu", "us")
        }
        yield Fleet(servers, tmp_path_factory.mktemp("fleet"))


def version(name="v1", *fields, storage=True):
    spec = {"type": "object", "properties": {field: {"type": "string"} for field in ("size", *fields)}}
    schema = {"type": "object", "properties": {"spec": spec}}
    return {"name": name, "served": True, "storage": storage, "schema": {"openAPIV3Schema": schema}}


def crd(name, *versions, **spec):
    plural, _, group = name.partition(".")
    names = {"plural": plural, "kind": plural[:-1].title()}
    spec = {"group": group, "scope": "Cluster", "names": names, "versions": list(versions or [version()]), **spec}
    return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, spec=spec)


def install(client, name, *versions, **spec):
    client.apply(crd(name, *versions, **spec))
    return client.wait_condition(crd(name), "Established")


def live(client, name):
    return client.get(crd(name))


def fields(found):
    return set(found["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"])


def results(run):
    """The table's RESULT by target and plural."""
    rows = [re.split(r"  +", line) for line in run.stdout.splitlines()[1:-1]]
    return {f"{target} {name.partition('.')[0]}": result for target, name, result, *_ in rows}


def calls(client):
    """Calls about CRDs by verb, as the API server counts them. Its own controllers write only the status."""
    counts = Counter()
    for labels, count in re.findall(
        r"^apiserver_request_total\{(.*)\} (\d+)$", client.request("GET", "/metrics"), re.M
    ):
        if 'resource="customresourcedefinitions"' in labels and 'subresource=""' in labels and "WATCH" not in labels:
            counts[re.search(r'verb="(\w+)"', labels)[1]] += int(count)
    return counts


def test_creation_and_no_write_on_a_second_run(fleet):
    name = "cats.create.test"
    source = install(fleet.hub, name)
    before = calls(fleet.eu)

    assert results(fleet.sync(name)) == {"eu cats": "created", "us cats": "created"}

    assert (calls(fleet.eu) - before).keys() == {"LIST", "APPLY", "GET"}
    for target in (fleet.eu, fleet.us):
        made = live(target, name)
        assert made["spec"] == source["spec"]
        assert condition(made, "Established")["status"] == "True"
        assert ("patchwork", "Apply") in [(e["manager"], e["operation"]) for e in made["metadata"]["managedFields"]]
        assert made["metadata"]["annotations"][f"{PREFIX}source-uid"] == source["metadata"]["uid"]
    before = calls(fleet.eu)
    assert results(fleet.sync(name)) == {"eu cats": "unchanged", "us cats": "unchanged"}
    assert calls(fleet.eu) - before == {"LIST": 1}


def test_a_change_at_the_source_after_a_dry_run(fleet):
    name = "cats.change.test"
    install(fleet.hub, name)
    assert set(results(fleet.sync(name, "--dry-run")).values()) == {"would create"}
    assert live(fleet.eu, name) is None
    fleet.sync(name)
    install(fleet.hub, name, version("v1", "colour"))
    assert set(results(fleet.sync(name, "--dry-run")).values()) == {"would update"}
    assert fields(live(fleet.eu, name)) == {"size"}

    assert "the source changed" in fleet.sync(name).stdout

    assert fields(live(fleet.eu, name)) == fields(live(fleet.us, name)) == {"size", "colour"}
    assert set(results(fleet.sync(name)).values()) == {"unchanged"}


@pytest.mark.parametrize(
    ("plural", "drift"),
    [
        ("cats", {"versions": [version()]}),
        ("dogs", {"names": {"shortNames": ["dg"]}}),
        ("eels", {"conversion": WEBHOOK}),
    ],
)
def test_drift_on_a_target_is_repaired(fleet, plural, drift):
    name = f"{plural}.drift.test"
    source = install(fleet.hub, name, version("v1", "colour"))
    fleet.sync(name)
    fleet.eu.patch(source, {"spec": drift, "metadata": {"annotations": {"team": "eu"}}})

    run = fleet.sync(name)

    assert results(run) == {f"eu {plural}": "updated", f"us {plural}": "unchanged"}
    assert "the target drifted" in run.stdout
    assert live(fleet.eu, name)["spec"] == source["spec"]
    assert live(fleet.eu, name)["metadata"]["annotations"]["team"] == "eu"
    assert set(results(fleet.sync(name)).values()) == {"unchanged"}


def test_a_recreated_source_is_noticed_and_a_deleted_one_is_not_followed(fleet):
    name = "cats.recreate.test"
    first = install(fleet.hub, name)
    fleet.sync(name)
    fleet.hub.delete(first)
    fleet.hub.wait_gone(first)
    assert "has no CRD named" in fleet.sync(name, status=2).stderr
    assert live(fleet.eu, name)
    second = install(fleet.hub, name, version("v1", "colour"))
    assert second["metadata"]["generation"] == first["metadata"]["generation"]

    assert "the source was recreated" in fleet.sync(name).stdout

    assert fields(live(fleet.eu, name)) == {"size", "colour"}


def test_a_target_restored_with_its_annotations_and_another_spec_is_repaired(fleet):
    name = "cats.restore.test"
    install(fleet.hub, name, version("v1", "colour"))
    fleet.sync(name, to="eu")
    restored = crd(name)
    restored["metadata"]["annotations"] = live(fleet.eu, name)["metadata"]["annotations"]
    fleet.us.apply(restored)

    assert results(fleet.sync(name)) == {"eu cats": "unchanged", "us cats": "updated"}


def test_a_webhook_conversion_is_stripped(fleet):
    install(fleet.hub, "cats.webhook.test", version(), version("v2", "colour", storage=False), conversion=WEBHOOK)
    install(fleet.hub, "dogs.webhook.test", version(), version("v2", storage=False), conversion=WEBHOOK)

    run = fleet.sync("--group", "webhook.*")

    for name in ("cats.webhook.test", "dogs.webhook.test"):
        assert live(fleet.us, name)["spec"]["conversion"] == {"strategy": "None"}
    [warning] = run.stderr.splitlines()
    assert 'cats.webhook.test: the versions "v1", "v2" have different schemas' in warning
    assert "under another name" in fleet.sync("dogs.webhook.test", "--force", to="hub-again", status=1).stdout
    assert live(fleet.hub, "dogs.webhook.test")["spec"]["conversion"]["strategy"] == "Webhook"


def test_a_breaking_change_is_skipped_while_the_rest_goes_on(fleet):
    install(fleet.hub, "cats.break.test")
    install(fleet.hub, "dogs.break.test")
    before = install(fleet.eu, "cats.break.test", version("v1", "colour"))

    run = fleet.sync("--group", "break.test", status=1)

    assert results(run) == {"eu cats": "skipped", "eu dogs": "created", "us cats": "created", "us dogs": "created"}
    assert "colour" in run.stderr
    assert live(fleet.eu, "cats.break.test") == before
    assert "forced" in fleet.sync("--group", "break.test", "--force").stdout
    assert fields(live(fleet.eu, "cats.break.test")) == {"size"}


def test_a_stored_version_known_only_to_the_target_is_never_forced_away(fleet):
    name = "cats.stored.test"
    install(fleet.hub, name, version("v2"))
    install(fleet.eu, name)
    cat = fleet.eu.apply(manifest("stored.test/v1", "Cat", "tom", spec={"size": "big"}))
    install(fleet.eu, name, version(storage=False), version("v2"))

    run = fleet.sync(name, "--force", status=1)

    assert results(run) == {"eu cats": "skipped", "us cats": "created"}
    assert "stored-version-removed" in run.stderr
    assert fleet.eu.get(cat)["spec"] == {"size": "big"}


def test_a_storage_move_is_skipped_only_where_an_object_would_lose_a_field(fleet):
    name = "cats.move.test"
    install(fleet.hub, name, version("v1", "colour"))
    fleet.sync(name)
    fleet.eu.apply(manifest("move.test/v1", "Cat", "tom", spec={"colour": "grey"}))
    install(fleet.hub, name, version("v1", "colour", storage=False), version("v2", "color"), conversion=WEBHOOK)

    run = fleet.sync(name, status=1)

    assert results(run) == {"eu cats": "skipped", "us cats": "updated"}
    assert "tom" in run.stderr


@pytest.mark.parametrize(("plural", "seen"), [("cats", False), ("dogs", True)])
def test_a_crd_that_changes_after_it_was_read_is_judged_again(fleet, plural, seen):
    name = f"{plural}.race.test"
    original = Original.of(install(fleet.hub, name))
    stale = install(fleet.eu, name) if seen else None
    install(fleet.eu, name, version("v1", "colour"))

    row, _ = Target(Cluster("eu", fleet.kubeconfig))._sync_one(original, stale)

    assert row.result == "skipped"
    assert fields(live(fleet.eu, name)) == {"size", "colour"}


def test_failures_do_not_stop_the_rest(fleet):
    install(fleet.hub, "cats.fail.test")
    install(fleet.eu, "tigers.fail.test", names={"plural": "tigers", "kind": "Cat"})

    run = fleet.sync("cats.fail.test", "nos.fail.test", to="down stranger eu us", status=1)

    assert {row: result for row, result in results(run).items() if result != "failed"} == {"us cats": "created"}
    for message in ("cannot reach", "refused the credential", "names are not accepted", 'no CRD named "nos.fail.test"'):
        assert run.stderr.count(message) == 1
    assert "wrong-token" not in run.output
    assert len(fleet.sync("cats.fail.test", to="stranger", status=2).output.splitlines()) == 1


def test_a_selector_and_a_protected_group(fleet):
    chosen = crd("cats.label.k8s.io")
    approval = {"api-approved.kubernetes.io": "unapproved, a test"}
    chosen["metadata"] |= {"labels": {"sync": "yes"}, "annotations": approval}
    fleet.hub.apply(chosen)
    install(fleet.hub, "dogs.label.test")

    assert results(fleet.sync("-l", "sync=yes")) == {"eu cats": "created", "us cats": "created"}
    assert "refused the call" in fleet.sync("-l", "sync in (", status=2).stderr


def test_watch_survives_a_restart_of_the_source(fleet, running, tmp_path):
    name = "cats.watch.test"
    install(fleet.hub, name)
    command = [sys.executable, "-m", "function.main", *fleet.arguments("--group", "watch.test", "--watch")]
    watcher = running(Daemon("sync", command, tmp_path))

    def said(text):
        wait_until(text, lambda: watcher.check_alive() or watcher.log, lambda log: text in log)

    said("2 created")
    install(fleet.hub, name, version("v1", "colour"))
    said("2 updated")
    fleet.servers["hub"].kill()
    said("Trying again")
    fleet.servers["hub"].start()
    install(fleet.hub, name, version("v1", "colour", "age"))
    for target in (fleet.eu, fleet.us):
        target.wait_for(crd(name), "to gain a field", lambda found: "age" in fields(found))
    install(fleet.hub, "dogs.watch.test")
    fleet.us.wait_condition(crd("dogs.watch.test"), "Established")
    assert "unchanged" not in watcher.log


def test_an_expired_watch_has_status_410(fleet):
    fleet.servers["us"].kill()
    fleet.servers["us"].start()
    with pytest.raises(ClusterError) as raised:
        list(Cluster("us", fleet.kubeconfig).watch(CRDS, "1", 30))
    assert raised.value.status == 410


def test_200_unchanged_crds_cost_one_list_call_on_each_cluster(fleet):
    for number in range(200):
        fleet.hub.apply(crd(f"cat{number}s.many.test"))
    assert fleet.sync("--group", "many.test").stdout.endswith("400 created\n")
    clients = (fleet.hub, fleet.eu, fleet.us)
    before = [calls(client) for client in clients]

    assert fleet.sync("--group", "many.test").stdout.endswith("400 unchanged\n")

    assert [calls(client) - earlier for client, earlier in zip(clients, before, strict=True)] == [{"LIST": 1}] * 3
    assert len(list(Cluster("eu", fleet.kubeconfig).pages(CRDS, limit=30))) == len(
        fleet.eu.request("GET", CRDS)["items"]
    )
