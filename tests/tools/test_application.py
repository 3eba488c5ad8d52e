"""render, explain, test and diff on validations, defaults, status conditions, generated values and Usages."""

import json
import re

import pytest

from tests.tools.mixed import APPLICATION, line_of, live, run

DIFF = "diff c.yaml n.yaml xr.yaml --fail-on delete"
DB = "      - {name: db, base: {apiVersion: example.org/v1, kind: Database}}\n"
LIVE = live("db", "Database", "status: {phase: up}") + live("web", "Server")
SERVER = '{apiVersion: example.org/v1, kind: Server, spec: {key: "${connections.db.key.upperAscii()}"}}'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")


def test_render_prints_no_predictable_password_that_could_be_applied():
    first = run("render xr.yaml c.yaml", c=APPLICATION).stdout
    assert "password: (hidden)" in first
    assert "password: (hidden)" in run("render xr.yaml c.yaml -o o.yaml", o=first).stdout
    assert re.search(r"password: \w{43}=", run("render xr.yaml c.yaml --show-secrets").stdout)
    assert (
        "password: c3RvcmVk" in run("render xr.yaml c.yaml -o o.yaml", o=first.replace("(hidden)", "c3RvcmVk")).stdout
    )


def test_explain_has_every_cause():
    subjects = json.loads(run("explain xr.yaml c.yaml -o o.yaml --format json", c=APPLICATION, o=LIVE).stdout)
    found = {(each["cause"], each["line"], str(each["value"])) for subject in subjects for each in subject["fields"]}
    assert found >= {
        ("default", line_of(APPLICATION, "match:"), "small"),
        ("generated", line_of(APPLICATION, "generate:"), "(hidden)"),
        ("usage", line_of(APPLICATION, "dependsOn"), "Usage"),
        ("status condition", line_of(APPLICATION, "DatabaseReady"), "True"),
    }
    assert [(each["kind"], each["line"]) for each in subjects[-1]["notes"]] == [
        ("invalid", line_of(APPLICATION, "Warn"))
    ]


def test_explain_says_that_a_resource_is_in_use():
    observed = run("render xr.yaml c.yaml -o o.yaml", c=APPLICATION, o=LIVE).stdout
    written = APPLICATION.replace(DB, "").replace("dependsOn: [db], ", "").replace("resources.db", "resources.web")
    assert "it is in use" in run("explain xr.yaml c.yaml -o o.yaml --resource db", c=written, o=observed).stdout


def suite(*tests):
    written = [f"{{name: t{index}, {test}}}" for index, test in enumerate(tests)]
    return f"{{composition: c.yaml, tests: [{', '.join(written)}]}}"


@pytest.mark.parametrize(
    ("expect", "status"),
    [
        ("conditions: {DatabaseReady: Unknown, Other: null}", 0),
        ("conditions: {DatabaseReady: {reason: Waiting}, Ready: False}", 0),
        ("conditions: {DatabaseReady: True}", 1),
        ("conditions: {DatabaseReady: null}", 1),
        ("conditions: {DatabaseRead: {}}", 1),
        ("conditions: {DatabaseReady: {state: x}}", 2),
        ("conditions: {DatabaseReady: maybe}", 2),
        ("warnings: [too small]", 0),
        ("warnings: [too big]", 1),
        ("warnings: []", 1),
        ("absent: [web-uses-db]", 0),
        ("absent: [db-uses-web]", 2),
    ],
)
def test_expectations(expect, status):
    assert run("test t.yaml", c=APPLICATION, t=suite(f"xr: xr.yaml, expect: {{{expect}}}")).exit_code == status


def test_coverage_counts_validations_conditions_and_defaults():
    tests = suite(
        "xr: xr.yaml, observed: {db: {status: {phase: up}}}, expect: {conditions: {DatabaseReady: True}}",
        "xr: [xr.yaml, {spec: {size: huge}}], expect: {fatal: too big}",
    )
    output = run("test t.yaml --coverage", c=APPLICATION, t=tests).stdout
    assert "1/1 defaults, 3/4 validations, 1/2 conditions" in output
    assert 'the condition "DatabaseReady" is never False' in output


@pytest.mark.parametrize(
    ("edits", "said", "is_loss"),
    [
        ({DB: "", "dependsOn: [db], ": "", "resources.db": "resources.web"}, "db (Database) DELETED", True),
        ({"usages: true": "usages: false"}, "no longer orders deletion", False),
        ({"dependsOn: [db], ": ""}, "no longer orders deletion", False),
        ({"!= 'huge'": "!= 'small'"}, "too big", True),
        ({"too small": "too little"}, "too little", False),
        ({"length: 32": "length: 40"}, "only values that are made afterwards", False),
        ({"{size: ": "{class: "}, "spec.class", False),
        ({"template: {spec": "template: {metadata: {name: x}, spec"}, "a new object may get another name", False),
        ({"type: DatabaseReady": "type: Up"}, "status.conditions.Up", False),
        ({"== 'up'": "== 'on'"}, "not fully compared", False),
    ],
)
def test_diff(edits, said, is_loss):
    new = APPLICATION
    for old, text in edits.items():
        new = new.replace(old, text)
    result = run(DIFF, c=APPLICATION, n=new)
    assert said in result.output
    assert result.exit_code == is_loss
    assert "data.password" not in result.output


def test_a_generated_value_stays_out_of_failures_and_snapshots(tmp_path):
    tests = suite(
        "xr: xr.yaml, expect: {snapshot: s.yaml}",
        "xr: xr.yaml, expect: {resources: {login: {data: {password: x}}}, assert: size(resources.login.data) == 0}",
    )
    output = run("test t.yaml --update", c=APPLICATION, t=tests).output
    assert "1 failed, 1 passed" in output
    assert not re.search(r"\w{43}=", output + (tmp_path / "s.yaml").read_text())


def test_what_is_made_of_a_connection_detail_is_hidden():
    written = APPLICATION.replace("base: {apiVersion: example.org/v1, kind: Server}", f"template: {SERVER}")
    observed = live("db", "Database", "spec: {writeConnectionSecretToRef: {name: db}}") + live("web", "Server")
    secret = "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: team}, stringData: {key: hunter2x}}"
    command = "explain xr.yaml c.yaml -o o.yaml -e s.yaml"
    assert "HUNTER2X" in run(f"{command} --show-secrets", c=written, o=observed, s=secret).output
    assert "hunter2x" not in run(command).output.lower()


def test_a_gate_on_a_required_resource_is_explained_and_compared():
    required = "      required: [{name: net, apiVersion: example.org/v1, kind: Net, matchName: net}]\n      usages:"
    old = APPLICATION.replace("      usages:", required).replace("${xr.spec.size}", "${required.net.status.id}")
    new = old.replace("matchName: net", "matchName: net, readinessChecks: [{type: NonEmpty, fieldPath: status.up}]")
    net = live("net", "Net", "status: {id: a}")
    assert "waiting   for required.net" in run("explain xr.yaml n.yaml -e s.yaml", c=old, n=new, s=net).stdout
    assert "db not fully compared" in run(DIFF).stdout
    assert "db (Database) waiting" in run(f"{DIFF} -e s.yaml -o o.yaml", o=LIVE).stdout


def test_explain_says_by_which_rule_a_built_in_kind_is_unready():
    written, observed = (
        each.replace("example.org/v1, kind: Server", "apps/v1, kind: Deployment") for each in (APPLICATION, LIVE)
    )
    assert "rule for a Deployment" in run("explain xr.yaml c.yaml -o o.yaml", c=written, o=observed).stdout
