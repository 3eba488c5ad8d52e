"""Runs the suites that are kept outside the repository against a real `patchwork serve`.

.ci/run calls python -m tests.testbed.conformance FOLDER, where FOLDER has the suites' scripts and cases/.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.testbed.function import PATCHWORK, Function


def suites(cases, address):
    """Each script, with its arguments."""
    yield "conformance.py", address, cases / "generated.jsonl.gz", cases / "public.jsonl.gz"
    # function-environment-configs never sees what Crossplane 1 sends, and Patchwork does.
    yield "conformance.py", address, cases / "companions.jsonl.gz", "--only", "^(?!environment-configs/crossplane1/)"
    yield "conformance.py", address, cases / "templates.jsonl.gz", cases / "templates-public.jsonl.gz"
    yield "converge.py", address, cases / "stories.yaml"
    migrate = shlex.join([str(PATCHWORK), "migrate", "--in-place"])
    yield "legacy.py", address, cases / "legacy.jsonl.gz", "--migrate", migrate


def run_commands(folder, scratch):
    """With only `patchwork` on PATH, so that no container engine is found."""
    programs = scratch / "bin"
    programs.mkdir()
    (programs / "patchwork").symlink_to(PATCHWORK.absolute())
    environment = os.environ | {"PATH": str(programs), "DOCKER_HOST": f"unix://{scratch}/none.sock"}
    status = 0
    for script, cases in (("replay.py", "pipelines.jsonl.gz"), ("faults.py", "faults.yaml")):
        status |= subprocess.call([sys.executable, folder / script, folder / "cases" / cases], env=environment)
    return status


def replay(folder):
    with tempfile.TemporaryDirectory() as scratch, Function(Path(scratch)) as function:
        status = run_commands(folder, Path(scratch))
        for script, *arguments in suites(folder / "cases", function.address):
            status |= subprocess.call([sys.executable, folder / script, *arguments])
        if status:
            print(function.log_tail())
    return status


if __name__ == "__main__":
    sys.exit(replay(Path(sys.argv[1])))
