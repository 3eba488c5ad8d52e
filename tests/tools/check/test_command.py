"""`patchwork check` as a user calls it: paths, comments, output and exit status."""

import io
import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.cli import progress
from function.cli.check import command
from function.tools.files.writer import to_yaml
from tests.tools.manifests import composition, ours, patch, template, xrd

XRD = to_yaml([xrd({"size": {"type": "string"}})])
GOOD = to_yaml([composition(ours(template("a", patch("spec.size", "spec.size"))))])
BAD = GOOD.replace("fromFieldPath: spec.size", "fromFieldPath: spec.sise")
LINE = BAD[: BAD.index("sise")].count("\n") + 1


@pytest.fixture
def check(tmp_path, monkeypatch):
    """`check(*arguments, stdin=None, **files)` saves each file as NAME.yaml in `apis/`, and the XRD in `schemas/`."""
    monkeypatch.chdir(tmp_path)
    Path("apis").mkdir()
    Path("schemas/deep").mkdir(parents=True)
    Path("schemas/deep/xrd.yaml").write_text(XRD)

    def run(*arguments, stdin=None, **files):
        for name, text in files.items():
            Path(f"apis/{name}.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
        return CliRunner().invoke(command, arguments, input=stdin, catch_exceptions=False)

    return run


def found(result):
    return [(each["rule"], each["line"]) for each in json.loads(result.stdout)]


def commented(above="", beside=""):
    lines = BAD.split("\n")
    lines[LINE - 1] = above + lines[LINE - 1] + beside
    return "\n".join(lines)


def test_a_finding_has_its_place_and_rule_and_no_colour(check):
    result = check(".", a=BAD)
    (line,) = result.stdout.splitlines()
    assert result.exit_code == 1
    assert line.startswith(f"apis/a.yaml:{LINE}:") and line.endswith(" [unknown-path]")
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    "arguments",
    [
        "apis --schemas schemas",
        "apis --schemas apis schemas",
        "apis --schemas apis --schemas schemas",
        "--schemas schemas apis",
        "--schemas=schemas apis",
        "--schemas apis schemas -- apis",
        "apis ./apis/a.yaml schemas",
    ],
)
def test_schemas_may_be_given_in_any_way(check, arguments):
    assert found(check("--format", "json", *arguments.split(), a=BAD)) == [("unknown-path", LINE)]


def test_a_composition_among_the_schemas_is_not_checked(check):
    result = check("apis/a.yaml", "--schemas", "schemas", "apis/b.yaml", a=GOOD, b=BAD)
    assert (result.exit_code, result.stdout) == (0, "")


def test_a_composition_after_a_crd_keeps_its_lines(check):
    before = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
    result = check("-", "--format=json", stdin=before + BAD + XRD)
    assert found(result) == [("unknown-path", LINE + 2)]


def test_a_lacking_schema_is_said_once(check):
    result = check("apis", a=BAD, b=BAD)
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.count("no schema") == result.stderr.count("XApp") == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD + "a: [", "invalid YAML"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        ("{{- if .Values.on }}\n" + GOOD + "{{- end }}\n", "helm template CHART | patchwork check -"),
        (GOOD.replace("name: apps", "name: {{ .Values.name }}"), "Helm template"),
    ],
    ids=["YAML", "bytes", "if", "value"],
)
def test_an_unreadable_file_is_named_and_the_rest_are_checked(check, text, message):
    result = check(".", "absent.yaml", "--format=json", a=text, b=BAD)
    assert (result.exit_code, found(result)) == (2, [("unknown-path", LINE)])
    assert any(line.startswith("apis/a.yaml:") and message in line for line in result.stderr.splitlines())
    assert "absent.yaml: error" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        commented(beside=" # patchwork: ignore unknown-path"),
        commented(beside=" #patchwork: ignore never-ready, unknown-path because the XRD is next"),
        commented(above="# patchwork: ignore unknown-path\n"),
        commented(above="# patchwork: ignore unknown-path\n# The XRD is next.\n").replace("\n", "\r\n"),
    ],
    ids=["beside", "several", "above", "stacked"],
)
def test_a_comment_silences_a_finding(check, text):
    result = check(".", a=text)
    assert (result.exit_code, result.stdout) == (0, "")


def test_a_comment_silences_no_other_rule_or_line(check):
    text = commented("# patchwork: ignore unknown-path\n\n", " # patchwork: ignore never-ready")
    assert found(check(".", "--format=json", a=text)) == [("unknown-path", LINE + 2)]


def test_a_string_is_no_comment(check):
    text = BAD.replace("toFieldPath: spec.size", 'toFieldPath: "a[ # patchwork: ignore nothing]"')
    assert found(check(".", "--format=json", a=text)) == [("unknown-path", LINE)]


def test_an_unknown_rule_is_reported(check):
    result = check(".", a=GOOD + "# patchwork: ignore unknown-paths\n")
    assert result.exit_code == 1
    assert 'Did you mean "unknown-path"? [unknown-rule]' in result.stdout


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", -1)
    assert list(progress.track("abc", "[Checking]")) == ["a", "b", "c"]
    assert ("[Checking]" in stream.getvalue()) == terminal
