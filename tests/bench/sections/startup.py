"""Time from starting the process until it listens, with compiled bytecode as in the image."""

import os
import subprocess
import time
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench.section import Table
from tests.testbed.daemon import free_port, listening
from tests.testbed.function import PATCHWORK


def run(bench):
    with TemporaryDirectory() as bytecode:
        env = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        # The first start compiles.
        _, *times = [_seconds_to_listen(env) for _ in range(2 if bench.quick else 1 + 3 * bench.rounds)]
    columns = ["starts", "fastest (s)", "median (s)", "slowest (s)"]
    yield Table(columns, [[len(times), min(times), median(times), max(times)]])


def _seconds_to_listen(env):
    port = free_port()
    command = [PATCHWORK, "--insecure", f"--address=127.0.0.1:{port}", f"--metrics-address=127.0.0.1:{free_port()}"]
    began = time.monotonic()
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            while not listening(port):
                if process.poll() is not None or time.monotonic() > began + 60:
                    raise SystemExit("the server did not start")
                time.sleep(0.005)
            return time.monotonic() - began
        finally:
            process.kill()
