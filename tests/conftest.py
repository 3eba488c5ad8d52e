"""Settings and fixtures for every test. docs/contributing/testing.md describes the fixtures."""

import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.testbed import parts
from tests.testbed.api_server import ApiServer, Etcd
from tests.testbed.certificates import Certificates
from tests.testbed.control_plane import start_control_plane
from tests.testbed.function import Function

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

# The tools start containers. A test that brings no engine of its own must not reach the machine's.
os.environ["DOCKER_HOST"] = "unix:///nonexistent/docker.sock"


def refuse_skip_in_ci(report):
    """CI installs every part, so a skip there is a test that silently stopped running."""
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip when CI=true. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return refuse_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return refuse_skip_in_ci((yield))


@pytest.fixture
def running():
    """`running(daemon)` starts it and returns it. It is killed when the test ends."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def serve(running, tmp_path_factory):
    """`serve(*flags, env=None)` starts `patchwork serve`, and returns it once it listens."""
    return lambda *flags, **options: running(Function(tmp_path_factory.mktemp("serve"), *flags, **options))


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="session")
def crossplane():
    found = parts.Crossplane(cli=parts.part("cli/crossplane"), core=parts.part("core/crossplane"))
    parts.require_isolation()
    return found


@pytest.fixture(scope="session")
def etcd(tmp_path_factory):
    with Etcd(tmp_path_factory.mktemp("etcd")) as daemon:
        yield daemon


@pytest.fixture
def api_server(running, etcd, certificates, tmp_path_factory):
    """`api_server()` starts an empty cluster, without Crossplane."""
    return lambda: running(ApiServer(tmp_path_factory.mktemp("api-server"), etcd, certificates))


@pytest.fixture(scope="session")
def control_plane(etcd, certificates, tmp_path_factory):
    core = parts.part("core/crossplane")
    parts.require_isolation()
    with start_control_plane(tmp_path_factory.mktemp("control-plane"), etcd, certificates, core) as plane:
        yield plane
