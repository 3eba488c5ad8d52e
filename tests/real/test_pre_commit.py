"""The pre-commit hook, installed from a local clone."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.real.test_install import ROOT, git_url, run

pytestmark = pytest.mark.online


def test_the_hook_finds_a_misspelt_path(tmp_path):
    clone, project = tmp_path / "clone", shutil.copytree(ROOT / "example/bucket", tmp_path / "project")
    clone.mkdir()
    git_url(clone)
    revision = run(clone, "git", "rev-parse", "HEAD").strip()
    hooks = f"repos:\n- repo: {clone}\n  rev: {revision}\n  hooks:\n  - id: patchwork-check\n"
    (project / ".pre-commit-config.yaml").write_text(hooks)
    composition = project / "composition.yaml"
    composition.write_text(composition.read_text().replace("spec.team", "spec.taem"))
    run(project, "git", "init")
    run(project, "git", "add", "--all")

    command = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    hook = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)

    assert hook.returncode == 1, hook.stdout + hook.stderr
    assert "has no spec.taem" in hook.stdout, hook.stdout
