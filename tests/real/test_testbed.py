"""What other tests take for granted of the testbed."""

import os
import subprocess
import sys

import pytest

from tests.paths import ROOT
from tests.testbed.daemon import Daemon
from tests.testbed.kubernetes import manifest


def test_api_servers_on_one_etcd_keep_their_own_objects_across_a_restart(api_server):
    first, second = api_server(), api_server()
    namespace = first.client.apply(manifest("v1", "Namespace", "only-in-the-first"))

    first.kill()
    first.start()

    assert first.client.get(namespace) == namespace
    assert second.client.get(namespace) is None


def test_a_program_that_dies_while_starting_fails_the_test_with_its_log(tmp_path):
    daemon = Daemon("doomed", [sys.executable, "-c", "raise SystemExit('no licence')"], tmp_path, ready=lambda: False)

    with pytest.raises(pytest.fail.Exception, match=r"(?s)doomed exited with status 1.*no licence"):
        daemon.start()


@pytest.mark.parametrize(("ci", "status", "outcome"), [("", 0, "1 skipped"), ("true", 1, "1 error")])
def test_a_missing_part_skips_except_in_ci(tmp_path, ci, status, outcome):
    test = f"{__file__}::{test_api_servers_on_one_etcd_keep_their_own_objects_across_a_restart.__name__}"
    env = {**os.environ, "CI": ci, "PATCHWORK_TESTBED": str(tmp_path)}

    done = subprocess.run([sys.executable, "-m", "pytest", test], cwd=ROOT, env=env, capture_output=True, text=True)

    assert done.returncode == status
    assert outcome in done.stdout.splitlines()[-1]
    assert "bash .ci/install-testbed" in done.stdout
