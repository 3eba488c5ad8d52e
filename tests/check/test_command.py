"""`patchwork check` and `patchwork schema` as commands: files in, reports and exit status out."""

import json
from pathlib import Path

import jsonschema_rs
import pytest
from click.testing import CliRunner

from function.main import patchwork
from function.tools.files.documents import Reader

EXAMPLES = Path(__file__).parents[2] / "example"
COMPOSITION = (EXAMPLES / "bucket/composition.yaml").read_text()
XRD = (EXAMPLES / "bucket/xrd.yaml").read_text()
MISSPELT = COMPOSITION.replace("spec.team", "spec.taem")
LINE = MISSPELT[: MISSPELT.index("spec.taem")].count("\n") + 1


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in files.items():
            Path(f"{name}.yaml").write_bytes(text.encode())
        return CliRunner().invoke(patchwork, ["check", *arguments], catch_exceptions=False)

    return run


def test_the_examples_have_nothing_to_find(check):
    result = check(str(EXAMPLES))
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.count("no schema") == 1


@pytest.mark.parametrize(
    "arguments", [["."], ["app.yaml", "--schemas", "xrd.yaml"], ["--schemas", "xrd.yaml", "app.yaml"]]
)
def test_a_finding_starts_with_its_place(check, arguments):
    result = check(*arguments, app=MISSPELT, xrd=XRD)
    assert result.exit_code == 1
    assert result.stdout.startswith(f"app.yaml:{LINE}:11: error:")
    assert 'Did you mean "team"?' in result.stdout


def test_a_file_saved_on_windows_gives_the_same_findings(check):
    clean = check(".", app=MISSPELT, xrd=XRD).stdout
    windows = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in {"app": MISSPELT, "xrd": XRD}.items()}
    assert check(".", **windows).stdout == clean


def test_each_format_has_the_rule_and_the_line(check):
    (finding,) = json.loads(check(".", "--format", "json", app=MISSPELT, xrd=XRD).stdout)
    assert list(finding) == ["rule", "severity", "file", "line", "column", "message"]
    assert (finding["rule"], finding["line"]) == ("unknown-path", LINE)
    (result,) = json.loads(check(".", "--format", "sarif").stdout)["runs"][0]["results"]
    assert result["ruleId"] == "unknown-path"
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == LINE
    assert check(".", "--format", "github").stdout.startswith(
        f"::error file=app.yaml,line={LINE},col=11,title=unknown-path::"
    )


@pytest.mark.parametrize(("rule", "left"), [("unknown-path", []), ("unknown-pth", ["unknown-path", "unknown-rule"])])
def test_a_comment_silences_the_rule_that_it_names(check, rule, left):
    commented = MISSPELT.replace("spec.taem", f"spec.taem  # patchwork: ignore {rule}")
    assert [each["rule"] for each in json.loads(check(".", "--format", "json", app=commented, xrd=XRD).stdout)] == left


def test_a_template_is_named_and_the_other_files_are_still_checked(check):
    result = check(".", app=MISSPELT, xrd=XRD, helm="kind: Composition\n{{- if .Values.on }}\nspec: {}\n{{- end }}\n")
    assert result.exit_code == 2
    assert "helm.yaml" in result.stderr
    assert "Helm template" in result.stderr
    assert "spec.taem" in result.stdout


def test_a_crd_that_is_not_needed_is_not_parsed(check):
    unneeded = (
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: other.org\n  a: [\n"
    )
    assert check("app.yaml", "--schemas", "crd.yaml", app=COMPOSITION, crd=unneeded).exit_code == 0


@pytest.fixture(scope="module")
def editor():
    return jsonschema_rs.Draft7Validator(json.loads(CliRunner().invoke(patchwork, ["schema"]).stdout))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/composition.yaml")), ids=lambda path: path.parent.name)
def test_the_schema_accepts_an_example_and_refuses_a_misspelt_field(editor, path):
    composition = Reader().read(str(path))[0].value
    assert not list(editor.iter_errors(composition))
    composition["spec"]["pipeline"][0]["input"]["resources"][0]["pathces"] = []
    assert not editor.is_valid(composition)
