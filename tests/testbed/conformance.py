"""Replays the Go function's recorded answers against a real `patchwork serve`. Called by .ci/run.

python -m tests.testbed.conformance FOLDER, where FOLDER holds conformance.py and cases/.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.testbed.function import Function


def replay(suite):
    cases = [suite / "cases/generated.jsonl.gz", suite / "cases/public.jsonl.gz"]
    with tempfile.TemporaryDirectory() as folder, Function(Path(folder)) as function:
        status = subprocess.call([sys.executable, suite / "conformance.py", function.address, *cases])
        if status:
            print(function.log_tail())
    return status


if __name__ == "__main__":
    sys.exit(replay(Path(sys.argv[1])))
