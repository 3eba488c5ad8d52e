"""The lowest version of the `kubernetes` package that the `cluster` extra allows."""

import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.paths import ROOT

(ALLOWED,) = map(
    Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["cluster"]
)


def test_the_version_that_sends_no_token_is_excluded():
    assert "36.0.0" not in ALLOWED.specifier


@pytest.mark.online
def test_the_tests_of_the_client_pass_with_the_lowest(tmp_path):
    def python(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run([sys.executable, *arguments], cwd=ROOT, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    (lowest,) = (each.version for each in ALLOWED.specifier if each.operator == ">=")
    python("-m", "pip", "install", "--no-compile", "--target", tmp_path, f"kubernetes=={lowest}")

    assert python("-c", "import kubernetes; print(kubernetes.__version__)").startswith(lowest)
    python("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/tools/cluster")
