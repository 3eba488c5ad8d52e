"""What `crd sync` decides without a cluster. tests/real/test_crd_sync.py has the rest."""

from itertools import islice
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from function.cli.crd.sync import command
from function.tools.cluster.client import ClusterError
from function.tools.crd.sync import target, watch
from function.tools.crd.sync.record import expected_record
from function.tools.crd.sync.report import Report, Row
from function.tools.crd.sync.rounds import Round
from function.tools.crd.sync.safety import decide
from function.tools.crd.sync.source import Original, Selection, digest

NAME = "cats.example.org"
EU = SimpleNamespace(context="eu")


def crd(conversion="None"):
    versions = [
        {
            "name": name,
            "served": True,
            "storage": name == "v1",
            "schema": {"openAPIV3Schema": {"type": "object", "properties": {field: {"type": "string"}}}},
        }
        for name, field in (("v1", "colour"), ("v2", "color"))
    ]
    spec = {"group": "example.org", "scope": "Cluster", "names": {"plural": "cats", "kind": "Cat"}}
    return {
        "metadata": {"name": NAME, "uid": "u-1", "generation": 3},
        "spec": spec | {"versions": versions, "conversion": {"strategy": conversion}},
    }


@pytest.mark.parametrize(
    ("words", "targets", "names"),
    [
        (f"--to a b {NAME}", "a b", NAME),
        (f"--to a --to b {NAME}", "a b", NAME),
        (f"{NAME} --to=a b --force", "a b", NAME),
        (f"--to a.example.org --to b.example.org {NAME}", "a.example.org b.example.org", NAME),
        (f"--to a me@b.example.org {NAME} dogs.example.org", "a me@b.example.org", f"{NAME} dogs.example.org"),
        ("--to a b.example.org --group x", "a b.example.org", ""),
        ("-l x=y --to a b.example.org", "a b.example.org", ""),
        ("--to a -- cats", "a", "cats"),
    ],
)
def test_targets_are_told_from_names(words, targets, names):
    parsed = command.make_context("sync", ["--from", "hub", *words.split()]).params
    assert (list(parsed["targets"]), list(parsed["names"])) == (targets.split(), names.split())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], "choose the CRDs in one way"),
        (["-l", " "], "choose the CRDs in one way"),
        (["--group", "x", "-l", "y"], "choose the CRDs in one way"),
        (["--group", "{a,b}"], "is not a glob"),
        (["hub", NAME], "cannot be a target too"),
        ([NAME], "there is no kubeconfig"),
    ],
)
def test_a_wrong_call_is_one_message(words, expected, tmp_path):
    result = CliRunner().invoke(command, ["--kubeconfig", str(tmp_path / "no"), "--from", "hub", "--to", "eu", *words])
    [line] = result.output.splitlines()
    assert result.exit_code == 2
    assert expected in line


def test_the_stored_format():
    assert digest({"b": 1, "a": "é"}) == "sha256:6d9eb45284090145dc16661b06abe01185a16a7dabba07c992a131bffa6b8114"
    original = Original.of(crd("Webhook"))
    assert expected_record(original, None) == {
        "patchwork.fn.crossplane.io/source-uid": "u-1",
        "patchwork.fn.crossplane.io/source-generation": "3",
        "patchwork.fn.crossplane.io/source-hash": digest(crd()["spec"]),
        "patchwork.fn.crossplane.io/target-generation": "1",
        "patchwork.fn.crossplane.io/target-hash": digest(crd()["spec"]),
    }


def test_a_webhook_that_the_target_needs_goes_only_by_force():
    original = Original.of(crd("Webhook"))
    assert "--force" in decide(original, crd("Webhook"), EU, force=False).refusal
    assert decide(original, crd("Webhook"), EU, force=True).refusal == ""


def test_objects_that_cannot_be_read_are_not_taken_as_safe():
    def forbidden(*_, **__):
        raise ClusterError("forbidden", 403)

    moved = crd()
    for version in moved["spec"]["versions"]:
        version["storage"] = not version["storage"]

    decision = decide(Original.of(moved), crd(), SimpleNamespace(context="eu", gather=forbidden), force=False)

    assert decision.refusal
    assert "its objects cannot be checked" in decision.problems[-1].message


@pytest.mark.parametrize(("status", "warnings"), [(410, 0), (403, 1), (None, 1)])
def test_a_watch_that_keeps_failing_still_syncs_and_warns_at_most_once(monkeypatch, status, warnings):
    def fail(*_):
        raise ClusterError("no.", status)

    monkeypatch.setattr(watch.time, "sleep", lambda _: None)
    rounds = (
        Round({NAME: Original.of(crd())}, "7", Report((Row("eu", NAME, result),)))
        for result in ("created", "unchanged", "skipped", "skipped", "updated")
    )
    sync = SimpleNamespace(round=rounds.__next__, selection=Selection([NAME]), source=SimpleNamespace(watch=fail))

    reports = list(islice(watch.follow(sync), 5 + warnings))

    assert [row.result for report in reports for row in report.rows] == ["created", "skipped", "updated"]
    assert sum(len(report.warnings) for report in reports) == warnings


def test_a_server_that_sends_no_uid_is_not_taken_for_the_source():
    bare = crd()
    del bare["metadata"]["uid"]
    assert target._obstacle(Original.of(bare), bare) == ""
    assert "another name" in target._obstacle(Original.of(crd()), crd())
