"""`patchwork migrate --all-functions`."""

import pytest
from click.testing import CliRunner

from function.cli import migrate
from tests.tools.migrate.legacy import HEAD, read

READY_INPUT = "{apiVersion: autoready.fn.crossplane.io/v1beta1, kind: Input}"
TEMPLATE = "apiVersion: gotemplating.fn.crossplane.io/v1beta1, kind: GoTemplate"
PIPELINE = f"""{HEAD}\
  mode: Pipeline
  pipeline:
  - step: environment
    functionRef: {{name: "function-environment-configs"}}  # shared
    input:
      apiVersion: environmentconfigs.fn.crossplane.io/v1beta1
      kind: Input
      spec: {{environmentConfigs: [{{ref: {{name: base}}}}]}}
  - step: other
    functionRef: {{name: function-kcl}}
  # Last.
  - step: ready
    functionRef:
      name: crossplane-contrib-function-auto-ready  # no input
"""


def run(text, *arguments):
    return CliRunner().invoke(migrate.command, ["-", *arguments], input=text, catch_exceptions=False)


def one_step(function, step_input=None):
    written = "" if step_input is None else f"    input: {step_input}\n"
    return f"{HEAD}  pipeline:\n  - step: a\n    functionRef: {{name: {function}}}\n{written}"


def manifest(name, package, more=""):
    spec = f"{{package: '{package}'{more}}}"
    return f"---\n{{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {{name: {name}}}, spec: {spec}}}\n"


def step_of(result):
    return read(result.stdout).at("spec", "pipeline", 0).value


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_names_change_and_the_input_is_added(newline):
    wanted = PIPELINE.replace("function-environment-configs", "function-patchwork")
    wanted = wanted.replace("crossplane-contrib-function-auto-ready", "function-patchwork")
    wanted = f"{wanted}    input: {READY_INPUT}\n".replace("\n", newline).encode()
    result = run(PIPELINE.replace("\n", newline).encode(), "--all-functions")
    assert (result.exit_code, result.stdout_bytes) == (0, wanted), result.stderr
    assert run(wanted, "--all-functions").stdout_bytes == wanted


def test_without_the_flag_these_steps_stay():
    assert run(PIPELINE).stdout == PIPELINE


@pytest.mark.parametrize("written", [None, "", "null", "{}", READY_INPUT])
def test_an_auto_ready_step_is_known_by_its_package(written):
    text = one_step("ready", written) + manifest(
        "ready", "xpkg.crossplane.io/crossplane-contrib/function-auto-ready:v1"
    )
    step = step_of(run(text, "--all-functions"))
    assert (step["functionRef"], step["input"]) == ({"name": "function-patchwork"}, read(READY_INPUT).value)


@pytest.mark.parametrize("package", ["example.org/upbound/function-status:v1", "example.org/us/function-auto-ready:v1"])
def test_the_same_name_for_another_package_stays(tmp_path, package):
    (tmp_path / "functions.yaml").write_text(manifest("function-auto-ready", package))
    result = run(one_step("function-auto-ready"), str(tmp_path), "--all-functions")
    assert step_of(result) == {"step": "a", "functionRef": {"name": "function-auto-ready"}}
    assert f'step "a" still calls "function-auto-ready": its package is "{package}"' in result.stderr


@pytest.mark.parametrize(
    ("function", "step_input", "why"),
    [
        ("templates", f"{{{TEMPLATE}, source: FileSystem, fileSystem: {{dirPath: /t}}}}", "--templates-dir"),
        ("function-auto-ready", READY_INPUT.replace("}", ", celHealthCheckCustomizationFrom: a}"), "CEL health"),
        ("function-auto-ready", READY_INPUT.replace("}", ", ttl: soon}"), "not a duration"),
        ("function-auto-ready", "{apiVersion: example.org/v1, kind: Input}", "would not know this input"),
    ],
)
def test_a_step_that_patchwork_would_not_run_alike_stays(function, step_input, why):
    text = one_step(function, step_input)
    result = run(text, "--all-functions")
    assert (result.exit_code, result.stdout) == (0, text)
    assert ":9:" in result.stderr
    assert why in result.stderr


def test_a_runtime_config_is_pointed_out():
    own = manifest("ready", "upbound/function-auto-ready:v1", ", runtimeConfigRef: {name: slow}")
    result = run(one_step("ready") + own, "--all-functions")
    assert step_of(result)["functionRef"] == {"name": "function-patchwork"}
    assert "has a runtime config" in result.stderr


def with_template(template):
    step_input = f"{{{TEMPLATE}, source: Inline, inline: {{template: '{template}'}}}}"
    return f"{HEAD}  mode: Pipeline\n  pipeline:\n  - {{step: a, functionRef: {{name: go}}, input: {step_input}}}\n"


@pytest.mark.parametrize("template", ["a: {{ randAlpha 3 }} genCA", "{{ if false }}{{ upper }}{{ end }}"])
def test_a_go_template_step_is_switched(template):
    text = with_template(template)
    assert run(text, "--all-functions").stdout == text.replace("name: go}", "name: function-patchwork}")


def test_a_template_that_calls_a_refused_function_is_left():
    result = run(with_template('{{ define "a" }}{{ genCA "a" 1 }}{{ end }}'), "--all-functions")
    assert "function-patchwork" not in result.stdout
    assert 'still calls "go": line 1, column 20 of its template: genCA is not supported' in result.stderr
