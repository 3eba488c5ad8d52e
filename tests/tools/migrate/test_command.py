"""`patchwork migrate` on files and folders, and `patchwork render` of a legacy Composition."""

import codecs
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.cli import migrate, render
from function.tools.files.documents import Source
from function.tools.migrate.saving import save
from function.tools.report.problems import UnusableError
from tests.tools.migrate.legacy import BASE, HEAD, PLAIN, bucket, legacy, read

XR = "{apiVersion: example.org/v1, kind: XApp, metadata: {name: shop}, spec: {size: 80}}"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text=PLAIN):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def run(*arguments, stdin=None, command=migrate.command):
    return CliRunner().invoke(command, arguments, input=stdin, catch_exceptions=False)


def test_it_prints_the_result_and_leaves_the_file():
    file = write("c.yaml")
    result = run("c.yaml")
    assert (result.exit_code, file.read_text()) == (0, PLAIN)
    assert read(result.stdout).at("spec", "mode").value == "Pipeline"
    assert run("-", stdin=result.stdout).stdout == result.stdout


def test_several_files_are_printed_as_one_stream():
    write("a.yaml", PLAIN.rstrip())
    write("deep/b.yml")
    write("other.yaml", "kind: Other")
    assert [each.kind for each in Source("out", run(".").stdout).documents()] == ["Composition"] * 2


def test_in_place_keeps_the_mode_the_link_and_the_byte_order_mark():
    file = write("real/c.yaml", "\ufeff" + PLAIN)
    file.chmod(0o640)
    Path("link.yaml").symlink_to(file)
    assert run("--in-place", "link.yaml").stdout == ""
    assert file.read_bytes().startswith(codecs.BOM_UTF8 + b"apiVersion")
    assert b"mode: Pipeline" in file.read_bytes()
    assert (Path("link.yaml").is_symlink(), file.stat().st_mode & 0o777) == (True, 0o640)
    inode = file.stat().st_ino
    assert run("--in-place", "link.yaml").stderr == "patchwork: note: nothing was migrated.\n"
    assert (file.stat().st_ino, list(file.parent.iterdir())) == (inode, [file])


def test_a_file_that_cannot_be_migrated_is_named_and_the_rest_go_on():
    write("chart/Chart.yaml", "name: chart")
    bad = {
        "a.yaml": "{{- if .Values.on }}\n" + PLAIN,
        "b.yaml": f"{PLAIN}---\n{HEAD}  mode: Resources\n",
        "chart/templates/c.yaml": PLAIN.replace("bucket", '"{{ .Values.name }}"'),
    }
    for name, text in bad.items():
        write(name, text)
    good = write("z.yaml")
    result = run("--in-place", ".", "absent.yaml")
    named = [line.partition(":")[0] for line in result.stderr.splitlines() if ": error: " in line]
    assert (result.exit_code, named) == (2, [*bad, "absent.yaml"])
    assert result.stderr.count("Helm template") == 2
    assert {name: Path(name).read_text() for name in bad} == bad
    assert "mode: Pipeline" in good.read_text()


def test_a_template_far_from_a_yaml_error_is_not_blamed():
    write("c.yaml", "a: |\n  {{ .x }}\nb: 1\nc: 2\nd: 3\ne: f: g\n")
    result = run("c.yaml")
    assert (result.exit_code, "Helm" in result.stderr) == (2, False)


def test_kustomize_patches_into_moved_fields_are_reported_when_something_moves():
    lines = [
        "patches:",
        "- patch: |",
        "    - path: /spec/resources/0/base",
        '    - {"op": "remove", "path": "/spec/patchSets"}',
        "    - from: '/spec/environment/policy'",
        "    - path: /spec/resourcesElsewhere",
        "    # path: /spec/resources/1",
    ]
    write("a/kustomization.yaml", "\n".join(lines))
    write("c.yaml")
    result = run("--in-place", ".")
    warned = [line.split(":")[1] for line in result.stderr.splitlines() if line.startswith("a/kustomization.yaml")]
    assert (result.exit_code, warned) == (0, ["3", "4", "5"])
    assert "/spec/pipeline/0/input/patchSets" in result.stderr
    assert "kustomization" not in run(".").stderr


def test_a_failed_write_leaves_the_file_and_nothing_beside_it(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = write("c.yaml")
    monkeypatch.setattr(os, "fsync", full)
    result = run("--in-place", "c.yaml")
    assert (result.exit_code, file.read_text(), list(Path().iterdir())) == (2, PLAIN, [file])
    assert "No space left" in result.stderr


def test_a_file_saved_meanwhile_is_not_overwritten():
    file = write("c.yaml", "newer")
    with pytest.raises(UnusableError, match="changed while"):
        save(Source("c.yaml", PLAIN), "migrated")
    assert file.read_text() == "newer"


def test_standard_input_cannot_be_replaced():
    assert run("--in-place", "-", stdin=PLAIN).exit_code == 2


def test_what_check_finds_is_reported_on_the_original_line():
    write("c.yaml", f"{PLAIN}    patches:\n    - fromFieldPath: spec..a\n")
    result = run("c.yaml")
    assert result.exit_code == 1
    assert "c.yaml:10:7: error: " in result.stderr


def test_render_migrates_in_memory():
    port = {"fromFieldPath": "spec.size", "transforms": [{"type": "string", "string": {"fmt": "%dGi"}}]}
    write("c.yaml", legacy(bucket(base=BASE | {"metadata": {"name": "ignored"}}, patches=[port])))
    write("xr.yaml", XR)
    result = run("xr.yaml", "c.yaml", command=render.command)
    assert result.exit_code == 0
    assert "size: 80Gi" in result.stdout and "ignored" not in result.stdout
    assert "warning: removed metadata.name" in result.stderr


def test_other_files_are_passed_over_and_excluded_ones_stay():
    write("chart/templates/service.yaml", "{{- if .Values.on }}\nkind: Service\n")
    draft, good = write("draft.yaml"), write("z.yaml")
    result = run("--in-place", ".", "--exclude", "draft*")
    assert (result.exit_code, draft.read_text(), "mode: Pipeline" in good.read_text()) == (0, PLAIN, True)
    assert "service.yaml: line 1" in result.stderr
    assert run("chart/templates/service.yaml").exit_code == 2


def test_environment_configs_need_an_upgrade_first():
    write("plain.yaml")
    write("configs.yaml", PLAIN + "  environment: {environmentConfigs: [{ref: {name: shared}}]}\n")
    result = run("configs.yaml")
    assert (result.exit_code, "upgrade to Crossplane 1.18" in result.stderr) == (0, True)
    assert "upgrade" not in run("plain.yaml").stderr
