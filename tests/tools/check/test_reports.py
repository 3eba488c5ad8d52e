"""Findings as programs read them."""

import json

import pytest

from function.tools.report.findings import Finding, Rule
from function.tools.report.formats import to_github, to_sarif
from function.tools.report.problems import Location, Problem

PLACE = Location("a.yaml", 3, 5)


def finding(message="wrong", location=PLACE, severity="error"):
    return Finding(Rule("a-rule", severity, "A rule."), location, message)


def sarif_run(*arguments):
    return json.loads(to_sarif(*arguments))["runs"][0]


@pytest.mark.parametrize(
    ("severity", "sarif", "github"),
    [("error", "error", "error"), ("breaking", "error", "error"), ("warning",) * 3, ("note", "note", "notice")],
)
def test_each_severity_has_a_level(severity, sarif, github):
    findings = [finding(severity=severity)]
    assert sarif_run(findings)["results"][0]["level"] == sarif
    assert to_github(findings) == f"::{github} file=a.yaml,line=3,col=5,title=a-rule::wrong\n"


def test_a_users_text_is_no_github_command():
    assert to_github([finding("5%0A\n::error::\x1b\r", Location("a,b:c.yaml"))]) == (
        "::error file=a%2Cb%3Ac.yaml,title=a-rule::5%250A%0A::error::\\x1b\\r\n"
    )


@pytest.mark.parametrize(("message", "text"), [("a[0] ${b}", "a[0] ${b}"), ("[a](b)", r"\[a\](b)"), ("a{0}", "a{{0}}")])
def test_a_users_text_is_no_sarif_link_or_placeholder(message, text):
    assert sarif_run([finding(message)])["results"][0]["message"]["text"] == text


def test_sarif_names_a_file_by_its_uri_from_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (result,) = sarif_run([finding(location=Location(str(tmp_path / "é #1.yaml")))])["results"]
    assert result["locations"] == [{"physicalLocation": {"artifactLocation": {"uri": "%C3%A9%20%231.yaml"}}}]


def test_sarif_says_that_a_file_was_not_checked():
    (invocation,) = sarif_run([], [Problem(PLACE, "unreadable")])["invocations"]
    assert not invocation["executionSuccessful"]
    assert invocation["toolExecutionNotifications"][0]["message"]["text"] == "unreadable"
