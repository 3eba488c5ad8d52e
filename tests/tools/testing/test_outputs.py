"""Snapshots, coverage, JUnit and the report's layout."""

from pathlib import Path
from xml.etree import ElementTree

import click
import pytest

from function.tools.testing.report import text_report
from function.tools.testing.running import SuiteRunner

SNAPSHOT = "expect: {snapshot: out/one.yaml}"
LARGE = "xr: [xr.yaml, {spec: {size: large}}]"
UPDATE = ["--update"]


def test_a_snapshot_is_written_only_by_update(run):
    assert "does not exist" in run(SNAPSHOT).stdout
    assert not Path("out").exists()
    assert "wrote out/one.yaml" in run(SNAPSHOT, flags=UPDATE).stdout
    assert "wrote" not in run(SNAPSHOT, flags=UPDATE).stdout
    assert run(SNAPSHOT).exit_code == 0
    assert "resources.vpc.spec.size\n      - expected  1\n      + rendered  2" in run(f"{LARGE}, {SNAPSHOT}").stdout
    assert run(f"{LARGE}, {SNAPSHOT}", flags=UPDATE).exit_code == 0
    assert run(SNAPSHOT).exit_code == 1
    assert [path.name for path in Path("out").iterdir()] == ["one.yaml"]


def test_update_mends_a_snapshot_that_a_merge_broke(run):
    run(SNAPSHOT, flags=UPDATE)
    good = Path("out/one.yaml").read_text()
    Path("out/one.yaml").write_text(f"{good}<<<<<<< HEAD\n[")
    assert run(SNAPSHOT).exit_code == 2
    assert run(SNAPSHOT, flags=UPDATE).exit_code == 0
    assert Path("out/one.yaml").read_text() == good


def test_tests_that_share_a_snapshot_must_agree(run):
    assert run(SNAPSHOT, f"{LARGE}, {SNAPSHOT}", flags=UPDATE).stdout.endswith("\n1 failed, 1 passed\n")


@pytest.mark.parametrize("name", ["composition.yaml", "xr.yaml", "a.test.yaml"])
def test_update_replaces_nothing_but_a_snapshot(run, name):
    assert "is not a snapshot" in run(f"expect: {{snapshot: {name}}}", flags=UPDATE).stdout
    assert "A snapshot" not in Path(name).read_text()


def test_a_snapshot_holds_no_secret_and_notices_another(run):
    run(f"connectionDetails: {{vpc: {{password: swordfish}}}}, {SNAPSHOT}", flags=[*UPDATE, "--show-secrets"])
    assert "c3dvcmRmaXNo" not in Path("out/one.yaml").read_text()
    assert run(f"connectionDetails: {{vpc: {{password: swordfish}}}}, {SNAPSHOT}").exit_code == 0
    assert run(f"connectionDetails: {{vpc: {{password: marlin}}}}, {SNAPSHOT}").exit_code == 1


def gaps(result):
    return [line.strip().removeprefix("composition.yaml:") for line in result.stdout.splitlines() if "never" in line]


def test_coverage_lists_what_no_test_reached(run):
    assert gaps(run("expect: {ready: false}", flags=["--coverage"])) == [
        '22:15: the map\'s key "large" is never looked up',
        "23:11: the patch to spec.region never writes",
        "28:13: the match never falls back",
        '32:17: the pattern "small" never matches',
        '34:9: resource "subnet" is never rendered',
        '36:9: resource "node" is never rendered',
        '39:9: resource "backup" is never rendered',
        "40:9: has(xr.spec.backup) is never true",
        "44:18: xr.spec.backup == 'daily' is never true",
        "44:18: xr.spec.backup == 'daily' is never false",
        "46:9: the mutation of spec.locked never writes",
    ]


def test_coverage_adds_up(run):
    result = run(
        "environment: {region: eu}, observed: {vpc: {status: {id: a}}, subnet: {status: {id: b}}}, expect: {ready: no}",
        "xr: [xr.yaml, {spec: {size: large, backup: daily}}], expect: {ready: false}",
        "xr: [xr.yaml, {spec: {backup: weekly}}], expect: {ready: false}",
        flags=["--coverage"],
    )
    assert gaps(result) == ['32:17: the pattern "small" never matches']
    assert "4/4 resources, 3/3 patches, 8/9 branches, 1/1 mutations" in result.stdout


def test_users_text_stays_text(run):
    test = r'name: "<b>&]]>\e[2J\n", expect: {resources: {vpc: {"\e[1m": "\0\u202e"}}}'
    result = run(test, "expect: {}", "expect: {ready: false}", flags=["--junit", "out/junit.xml"])
    assert all(line.isprintable() for line in result.stdout.split("\n"))
    root = ElementTree.parse("out/junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert root.find("*/testcase").get("name") == r"<b>&]]>\x1b[2J\n"
    assert "+ rendered  (absent)" in root.find("*/*/failure").text


def test_the_report_fits_a_narrow_terminal(run):
    run(f"name: {'word ' * 20}, expect: {{resources: {{subnet: {{}}}}, ready: true}}")
    runner = SuiteRunner()
    text = click.unstyle(text_report(runner.run(["."]), [], runner.coverage, 50))
    assert max(map(len, text.splitlines())) <= 50
