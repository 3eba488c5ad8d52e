"""`make test` runs pytest twice, and its last line and status speak for both runs."""

import os
import subprocess
import sys

import pytest

from tests.paths import ROOT

TESTS = """
import pytest

@pytest.mark.online
def test_online():
    {body}

def test_offline():
    pass
"""


@pytest.mark.parametrize(
    ("body", "status", "counts"),
    [
        ("pass", 0, "2 passed"),
        ("assert 1 == 2", 1, "1 failed, 1 passed"),
        ("pytest.skip('no index')", 0, "1 passed, 1 skipped"),
    ],
)
def test_the_second_run_reports_the_first_too(tmp_path, body, status, counts):
    (tmp_path / "pytest.ini").write_text("[pytest]\nmarkers = online\naddopts = -ra -p tests.testbed.two_runs\n")
    (tmp_path / "test_both.py").write_text(TESTS.format(body=body))
    env = {**os.environ, "PYTHONPATH": str(ROOT)}

    for half in ("online", "offline"):
        command = [sys.executable, "-m", "pytest", f"--{half}-half=results.json"]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert done.returncode == status
    assert f"= {counts} in " in done.stdout.splitlines()[-1]
