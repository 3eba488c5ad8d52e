"""function-patch-and-transform's flags, the size of a request, and bad certificates."""

import shutil
import subprocess

import grpc
import pytest

from tests.compose.harness import Outcome, request, template
from tests.server.calling import SIMPLE, connect, runner
from tests.testbed.daemon import Daemon, free_port, listening
from tests.testbed.function import PATCHWORK

MIB = 2**20


def of_size(size):
    """A good request of exactly that many bytes."""
    built = request(template())
    built.credentials["padding"].credential_data.data["padding"] = bytes(size)
    built.credentials["padding"].credential_data.data["padding"] = bytes(2 * size - built.ByteSize())
    assert built.ByteSize() == size
    return built


@pytest.mark.parametrize(
    ("flags", "env", "megabytes"),
    [
        ([], {}, 32),
        ([], {"MAX_RECV_MESSAGE_SIZE": "5"}, 5),
        (["--max-recv-message-size", "1"], {"MAX_RECV_MESSAGE_SIZE": "5"}, 1),
    ],
    ids=["default", "environment", "flag"],
)
def test_a_request_may_be_as_large_as_the_limit(serve, flags, env, megabytes):
    function = serve(*flags, env=env)
    assert f"the limit is {megabytes} MB" in Outcome(function.run(of_size(megabytes * MIB + 1))).fatal
    assert Outcome(function.run(of_size(megabytes * MIB))).fatal is None


def test_a_request_far_past_the_limit_is_refused_unread(serve):
    function = serve("--max-recv-message-size=1")
    with pytest.raises(grpc.RpcError) as refused:
        function.run(of_size(66 * MIB))
    assert refused.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert Outcome(function.run(SIMPLE)).spec == {"a": 1}


@pytest.mark.parametrize(
    ("flags", "debug"),
    [
        (["-d", "--insecure"], True),
        (["--debug=true", "--insecure=true"], True),
        (["--debug=false", "--insecure"], False),
    ],
)
def test_the_go_functions_arguments_work_unchanged(running, tmp_path, flags, debug):
    port = free_port()
    values = ["--network=tcp", f"--address=127.0.0.1:{port}", "--tls-certs-dir=ignored", "--max-recv-message-size=4"]
    command = [PATCHWORK, *flags, *values, "--metrics-address="]
    daemon = running(Daemon("patchwork", command, tmp_path, ready=lambda: listening(port)))
    with connect(f"127.0.0.1:{port}") as channel:
        assert Outcome(runner(channel)(SIMPLE, timeout=60)).spec == {"a": 1}
    assert ("Ran function" in daemon.log) == debug


def test_it_serves_on_a_unix_socket(running, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unix")
    command = [PATCHWORK, "--insecure", "--network=unix", "--address=socket", "--metrics-address="]
    running(Daemon("patchwork", command, folder, ready=(folder / "socket").exists))
    with connect(f"unix:{folder}/socket") as channel:
        assert Outcome(runner(channel)(SIMPLE, timeout=60, wait_for_ready=True)).spec == {"a": 1}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("ca.crt", lambda _: "", "cannot use ca.crt"),
        ("ca.crt", lambda all_: all_.ca.read_text().replace("M", "!"), "cannot use ca.crt"),
        ("tls.key", lambda all_: (all_.client / "tls.key").read_text(), "cannot use tls.crt and tls.key"),
    ],
    ids=["empty CA", "damaged CA", "another's key"],
)
def test_a_bad_certificate_stops_the_start_and_is_named(certificates, tmp_path, name, content, said):
    folder = shutil.copytree(certificates.server, tmp_path / "certificates")
    (folder / name).write_text(content(certificates))
    flags = [f"--address=127.0.0.1:{free_port()}", "--metrics-address=", f"--tls-certs-dir={folder}"]
    done = subprocess.run([PATCHWORK, *flags], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert said in done.stderr
    assert "Traceback" not in done.stderr
