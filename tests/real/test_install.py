"""Patchwork installed as users install it: into an empty environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.paths import ROOT
from tests.testbed.function import PATCHWORK
from tests.testbed.parts import system_program

pytestmark = pytest.mark.online

RENDER = ["render", "xr.yaml", "composition.yaml", "--xrd", "xrd.yaml"]


def run(folder, *command):
    # PYTHONPATH could lend the checkout's code, and a git hook's variables would aim git at the checkout.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    """Built by way of the source distribution, so a file missing from either shows."""
    run(folder, sys.executable, "-m", "build", "--outdir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder):
    """A repository of the working tree as it is now, so uncommitted changes are tested too."""
    git = system_program("git")
    run(folder, git, "init")
    run(ROOT, git, f"--git-dir={folder}/.git", "--work-tree=.", "add", "--all")
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run(folder, git, *settings, "commit", "--no-verify", "--message=Snapshot")
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def installed(request, tmp_path_factory):
    """The `patchwork` command of a new virtual environment."""
    source = request.param(tmp_path_factory.mktemp("source"))
    venv = tmp_path_factory.mktemp("venv")
    run(venv, sys.executable, "-m", "venv", "--without-pip", venv)
    run(venv, sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-compile", source)
    imported = run(venv, venv / "bin/python", "-c", "import function; print(function.__file__)")
    assert Path(imported.strip()).is_relative_to(venv)
    return venv / "bin/patchwork"


def test_render_gives_what_the_checkout_gives(installed, tmp_path):
    example = shutil.copytree(ROOT / "example/bucket", tmp_path / "bucket")

    output = run(example, installed, *RENDER)

    xr, *resources = yaml.safe_load_all(output)
    assert xr["kind"] == yaml.safe_load((example / "xr.yaml").read_text())["kind"]
    assert resources
    assert output == run(example, PATCHWORK, *RENDER)


def test_serve_composes(installed, serve):
    template = {
        "name": "settings",
        "base": {"apiVersion": "v1", "kind": "ConfigMap"},
        "patches": [{"fromFieldPath": "spec.location", "toFieldPath": "data.location"}],
    }
    request = fnv1.RunFunctionRequest()
    request.input.update({"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources", "resources": [template]})
    request.observed.composite.resource.update(
        {"apiVersion": "example.org/v1", "kind": "App", "metadata": {"name": "photos"}, "spec": {"location": "eu"}}
    )

    response = serve(program=installed).run(request)

    assert not response.results
    assert response.desired.resources["settings"].resource["data"]["location"] == "eu"
