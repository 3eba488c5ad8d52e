"""The step of the Dockerfile that has Python compile the standard modules that serving uses."""

import json
import os
import re
import subprocess
import sys

from function.fn import STEP_KINDS
from tests.paths import ROOT


def test_it_loads_all_that_serving_loads_lazily_and_needs_no_time_zones_of_the_system():
    (step,) = re.findall(r"^RUN (\[.*)$", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.MULTILINE)
    _, flag, code = json.loads(step)
    command = [sys.executable, flag, f"{code}; import sys; print(*sys.modules)"]

    done = subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONTZPATH": ""}, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    lazy = {"function.cli.serve", "function.server.listen", "function.expressions.compile", "yaml", "tzdata"}
    assert lazy | {module for _, module in STEP_KINDS} <= set(done.stdout.split())
    assert "\ntzdata==" in (ROOT / ".deps/runtime.txt").read_text()
