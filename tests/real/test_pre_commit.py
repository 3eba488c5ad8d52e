"""pre-commit installs the hook from a clone, and runs it."""

import shutil
import sys

import pytest

from tests.real.test_install import ROOT, git_url, run
from tests.testbed.parts import system_program

pytestmark = pytest.mark.online

CONFIG = """\
repos:
- repo: {clone}
  rev: {revision}
  hooks:
  - id: patchwork-check
    files: composition
    args: [--schemas, xrd.yaml]
"""


def test_the_hook_passes_an_example_and_stops_a_misspelt_path(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    git, clone = system_program("git"), tmp_path_factory.mktemp("clone")
    git_url(clone)
    project = shutil.copytree(ROOT / "example/bucket", tmp_path / "project")
    revision = run(clone, git, "rev-parse", "HEAD").strip()
    (project / ".pre-commit-config.yaml").write_text(CONFIG.format(clone=clone, revision=revision))
    run(project, git, "init")
    run(project, git, "add", ".")
    hook = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
    assert "Passed" in run(project, *hook)

    composition = project / "composition.yaml"
    composition.write_text(composition.read_text().replace("spec.location", "spec.locaton"))
    with pytest.raises(AssertionError, match=r"composition\.yaml:\d+:\d+: error: .*locaton"):
        run(project, *hook)
