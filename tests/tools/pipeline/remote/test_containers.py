"""Steps whose function runs as a container, started by a stand-in for `docker`."""

import json
import os
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.main import patchwork
from function.tools.pipeline.remote.runtimes import DOCKER, RUNTIME
from tests.testbed.function import PATCHWORK
from tests.testbed.image import ROOT
from tests.testbed.waiting import wait_until
from tests.tools.manifests import composition, function, live, ours, packaged, parsed, scripted, step, template, xr

FILES = ("xr.yaml", "c.yaml", "f.yaml")


class Engine:
    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "docker"
        command = shlex.join([sys.executable, str(Path(__file__).with_name("stand_in_docker.py"))])
        self.program.write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT))} exec {command} "$@"\n')
        self.program.chmod(0o755)
        (folder / "calls").touch()

    def calls(self, verb):
        return [
            each[1:] for each in map(json.loads, (self.folder / "calls").read_text().splitlines()) if each[0] == verb
        ]

    def containers(self):
        return {file.stem: json.loads(file.read_text()) for file in self.folder.glob("*.json")}


@pytest.fixture
def engine(tmp_path_factory, monkeypatch, save):
    engine = Engine(tmp_path_factory.mktemp("engine"))
    monkeypatch.setenv("PATH", str(engine.folder))
    monkeypatch.setenv("DOCKER_STATE", str(engine.folder))
    save("xr.yaml", xr())
    save("c.yaml", composition(step("other"), step("other") | {"step": "again"}))
    save("f.yaml", packaged("other"))
    yield engine
    for container in engine.containers().values():
        if "pid" in container:
            os.kill(container["pid"], signal.SIGKILL)


def run(*arguments):
    return CliRunner().invoke(patchwork, arguments, catch_exceptions=False)


@pytest.mark.parametrize("program", ["docker", "podman"])
def test_a_container_on_loopback_answers_and_is_removed(engine, save, program):
    engine.program.rename(engine.folder / program)
    save("f.yaml", packaged("other", env="A=b=c,HOME,=x,--privileged=$(id) y"))
    result = run("render", *FILES)
    assert parsed(result.stdout)[1]["spec"] == {"A": "b=c", "--privileged": "$(id) y"}
    [flags] = engine.calls("run")
    assert {"--publish=127.0.0.1::9443", "--pull=missing"} <= set(flags)
    assert flags[-2:] == ["example.org/acme/other:v1", "--insecure"]
    assert (engine.containers(), result.stderr) == ({}, "")


@pytest.mark.parametrize(
    "command",
    [("explain", *FILES), ("test",), ("diff", "c.yaml", "c.yaml", "fleet.yaml", "--functions", "f.yaml")],
    ids=lambda command: command[0],
)
def test_one_container_serves_a_whole_command(engine, save, command):
    # Enough XRs for diff to want worker processes.
    save("fleet.yaml", *(xr(name=f"shop-{number}") for number in range(100)))
    test = {"name": "renders", "xr": "xr.yaml", "expect": {"resources": {"theirs": {"kind": "Thing"}}}}
    for name in ("a.test.yaml", "b.test.yaml"):
        save(name, {"composition": "c.yaml", "functions": "f.yaml", "tests": [test]})
    result = run(*command)
    assert result.exit_code == 0, result.output
    assert (len(engine.calls("run")), engine.containers()) == (1, {})
    assert (engine.folder / "called").exists()


def test_a_named_container_is_reused_and_cleaned_up_as_asked(engine, save):
    save("f.yaml", packaged("other", name="mine", image="local/other:dev", **{"pull-policy": "Never"}))
    for cleanup, running in [("Orphan", [True]), ("Stop", [False]), ("Remove", [])]:
        assert run("render", *FILES, "-a", f"{DOCKER}cleanup={cleanup}").exit_code == 0
        assert ["pid" in each for each in engine.containers().values()] == running
    [flags] = engine.calls("run")
    assert {"--name=mine", "--pull=never", "local/other:dev"} <= set(flags)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_container(engine, save, ending):
    save("f.yaml", packaged("other", image="hangs"))
    # Tests that run as a background job ignore SIGINT, and the command would inherit that.
    heed = partial(signal.signal, ending, signal.SIG_DFL)
    with subprocess.Popen([PATCHWORK, "render", *FILES], stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        wait_until("the function's first call", (engine.folder / "called").exists)
        assert engine.containers()
        process.send_signal(ending)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode != 0
    assert engine.containers() == {}


@pytest.mark.parametrize(
    ("image", "said"),
    [("absent", ["manifest unknown", "`docker pull absent`"]), ("crashes", ["stopped", "exec format error"])],
)
def test_an_image_that_does_not_run_is_explained(engine, save, image, said):
    save("f.yaml", packaged("other", image=image))
    result = run("render", *FILES)
    assert (result.exit_code, engine.containers()) == (2, {})
    assert all(each in result.stderr for each in [*said, "--skip-step other"]), result.stderr


def test_without_an_engine_the_error_says_what_to_do(engine):
    engine.program.unlink()
    result = run("render", *FILES)
    assert result.exit_code == 2
    assert "neither docker nor podman is on PATH. Install one" in result.stderr


@pytest.mark.parametrize("key", ["image", "name", "network", "publish-address", "target", "cleanup", "pull-policy"])
def test_an_annotation_never_becomes_a_flag(engine, save, key):
    save("f.yaml", packaged("other", **{key: "--privileged"}))
    result = run("render", *FILES)
    assert (result.exit_code, engine.calls("run")) == (2, [])
    assert result.stderr.startswith("f.yaml:")
    assert f"{DOCKER}{key} must be" in result.stderr


def test_a_package_never_becomes_a_flag_and_an_unknown_runtime_starts_nothing(engine, save):
    assert "must be one of Docker, Development" in run("render", *FILES, "-a", f"{RUNTIME}=development").stderr
    save("f.yaml", packaged("other") | {"spec": {"package": "--volume=/:/host"}})
    assert "spec.package must be an image's name" in run("render", *FILES).stderr
    assert engine.calls("run") == []


@pytest.mark.parametrize(
    "built_in",
    [
        step("function-auto-ready"),
        step("renamed", input={"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"}),
        step("renamed", input={"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input"}),
    ],
)
def test_a_built_in_step_runs_elsewhere_only_when_asked(engine, save, built_in):
    name = built_in["functionRef"]["name"]
    save("c.yaml", composition(ours(template("a")), built_in))
    save("f.yaml", packaged(name))
    assert (run("render", *FILES).exit_code, engine.calls("run")) == (0, [])
    assert len(parsed(run("render", *FILES, "--no-builtin").stdout)) == 3
    with scripted(lambda request, response: None) as (address, requests):
        save("f.yaml", function(name, address))
        run("render", *FILES)
    assert [request.HasField("input") for request in requests] == ["input" in built_in]
    assert len(engine.calls("run")) == 1


def test_an_auto_ready_step_knows_built_in_kinds(engine, save):
    settings = {"apiVersion": "v1", "kind": "ConfigMap"}
    save("c.yaml", composition(ours({"name": "a", "base": settings}), step("function-auto-ready")))
    result = run("render", *FILES, "-o", save("o.yaml", settings | {"metadata": live("a")["metadata"]}))
    assert parsed(result.stdout)[0]["status"]["conditions"][-1]["reason"] == "Available"


def test_a_patchwork_step_with_no_input_is_fatal(engine, save):
    save("c.yaml", composition(step("function-patchwork")))
    assert run("render", *FILES).exit_code == 1


def test_check_starts_nothing_and_counts_the_steps_that_it_did_not_read(engine, save):
    save("d.yaml", composition(ours(template("a")), step("function-kcl"), step("other"), step("function-auto-ready")))
    result = run("check", ".")
    assert 'did not read 4 steps: 1 of "function-kcl", 3 of "other".' in result.stderr
    assert engine.calls("run") == []
