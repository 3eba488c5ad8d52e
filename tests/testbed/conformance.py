"""Replays the recorded answers of the Go function and of Crossplane 1.17 against a real `patchwork serve`.

.ci/run calls python -m tests.testbed.conformance FOLDER, where FOLDER holds conformance.py, legacy.py and cases/.
"""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.testbed.function import PATCHWORK, Function


def replay(suite):
    cases = [suite / "cases/generated.jsonl.gz", suite / "cases/public.jsonl.gz"]
    legacy = [suite / "cases/legacy.jsonl.gz", "--migrate", shlex.join([str(PATCHWORK), "migrate", "--in-place"])]
    with tempfile.TemporaryDirectory() as folder, Function(Path(folder)) as function:
        status = subprocess.call([sys.executable, suite / "conformance.py", function.address, *cases])
        status |= subprocess.call([sys.executable, suite / "legacy.py", function.address, *legacy])
        if status:
            print(function.log_tail())
    return status


if __name__ == "__main__":
    sys.exit(replay(Path(sys.argv[1])))
