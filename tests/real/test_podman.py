"""A real container answers a step. It uses the host's network, since the testbed cannot publish ports."""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from function.tools.files.writer import to_yaml
from tests.testbed.function import PATCHWORK
from tests.testbed.image import ROOT, run
from tests.testbed.parts import conda_program, require_isolation
from tests.tools.manifests import composition, packaged, parsed, step, xr

IMAGE = "localhost/function-other:test"
FUNCTION = """
import os, signal, sys, time
from tests.tools.manifests import scripted, thing

def answer(request, response):
    spec = {"arguments": sys.argv[1:], "greeting": os.environ["GREETING"], "pid": os.getpid()}
    response.desired.resources["theirs"].resource.update(thing("theirs") | {"spec": spec})

signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
with scripted(answer, port=9443):
    time.sleep(120)
"""


@pytest.fixture
def podman(tmp_path_factory):
    """The environment of a podman that stores everything in a temporary folder, and has IMAGE."""
    program = conda_program("podman")
    require_isolation()
    if os.geteuid() != 0:
        pytest.skip("running a container takes root")
    folder = tmp_path_factory.mktemp("podman")
    # Mounting Python keeps the image to one small file.
    mounted = {"/usr", "/lib", "/lib64", sys.base_prefix, sys.prefix, str(ROOT)}
    volumes = [f"{path}:{path}:ro" for path in sorted(mounted) if Path(path).exists()]
    (folder / "containers.conf").write_text(
        f"[containers]\nvolumes = {json.dumps(volumes)}\ndefault_ulimits = []\n"
        f'[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "none"\nlock_type = "file"\n'
        f'tmp_dir = "{folder}/tmp"\n[network]\nnetwork_config_dir = "{folder}/networks"\n'
    )
    (folder / "storage.conf").write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{folder}/store"\nrunroot = "{folder}/run"\n'
    )
    policy = folder / ".config/containers/policy.json"
    policy.parent.mkdir(parents=True)
    policy.write_text(json.dumps({"default": [{"type": "insecureAcceptAnything"}]}))
    env = {
        "PATH": str(program.parent),
        "HOME": str(folder),
        "CONTAINERS_CONF": str(folder / "containers.conf"),
        "CONTAINERS_STORAGE_CONF": str(folder / "storage.conf"),
    }
    (folder / "serve.py").write_text(FUNCTION)
    with tarfile.open(folder / "image.tar", "w") as image:
        image.add(folder / "serve.py", "serve.py")
    changes = [f"ENTRYPOINT {json.dumps([sys.executable, '/serve.py'])}", f"ENV PYTHONPATH={ROOT}"]
    run(program, "import", *(f"--change={each}" for each in changes), folder / "image.tar", IMAGE, env=env)
    yield env
    run(program, "rm", "--all", "--force", "--time=0", env=env)


def test_a_real_container_answers_a_step_and_is_removed(podman, tmp_path):
    manifest = packaged("other", image=IMAGE, network="host", env="GREETING=hello", **{"pull-policy": "Never"})
    file = tmp_path / "all.yaml"
    file.write_text(to_yaml([xr(), composition(step("other")), manifest]))

    done = subprocess.run([PATCHWORK, "render", file, file, file], env=podman, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    assert parsed(done.stdout)[1]["spec"] == {"arguments": ["--insecure"], "greeting": "hello", "pid": 1}
    assert run(conda_program("podman"), "ps", "--all", "--quiet", env=podman) == b""
