"""What the log holds, and what it never does."""

import base64
import json
import socket

import grpc
import pytest

from tests.compose.harness import NAME, Outcome, convert, entry, obj, patch, request, template
from tests.server.calling import SIMPLE, connect, faulty_program, runner, tagged

SECRET = "hunter2hunter2"


def records(function):
    return [json.loads(line) for line in function.log.splitlines()]


def with_secrets(*patches):
    secret = obj("Secret", "v1", data={"password": base64.b64encode(SECRET.encode()).decode()})
    built = request(
        template(*patches),
        spec={"password": SECRET},
        observed={NAME: entry(obj(status={"password": SECRET}), details={"password": SECRET}), "secret": secret},
        desired={"secret": secret},
        env={"password": SECRET},
    )
    built.credentials["cloud"].credential_data.data["key"] = SECRET.encode()
    return built


def test_the_log_is_json_lines_with_none_for_a_request(serve):
    function = serve()
    function.run(SIMPLE)
    assert Outcome(function.run(request(template(patch("spec.a", type="Unknown"))))).fatal
    function.stop()
    assert [(record["level"], record["msg"]) for record in records(function)] == [
        ("info", "Listening"),
        ("info", "Stopping"),
    ]
    assert all(record["ts"] > 0 for record in records(function))


def test_probes_and_refused_clients_leave_the_log_json(serve, certificates):
    function = serve("--tls-certs-dir", certificates.server)
    host, port = function.address.split(":")
    socket.create_connection((host, int(port))).close()
    for credentials in (None, certificates.credentials(None)):
        with pytest.raises(grpc.RpcError):
            function.run(SIMPLE, credentials)
    function.stop()
    assert records(function)[-1]["msg"] == "Stopping"


def test_a_crash_is_fatal_for_that_request_alone_and_logs_its_traceback(serve, tmp_path):
    function = serve(program=faulty_program(tmp_path))
    with connect(function.address) as channel:
        calls = [runner(channel).future(tagged(tag), timeout=60) for tag in ("before", "crash", "after")]
        before, crashed, after = (Outcome(call.result()) for call in calls)
    assert before.spec == after.spec == {"a": 1}
    assert "internal error (RuntimeError)" in crashed.fatal
    [record] = [record for record in records(function) if record["level"] == "error"]
    assert (record["error"], record["tag"], record["xr_kind"], record["xr_name"]) == (
        "RuntimeError",
        "crash",
        "XApp",
        "app",
    )
    assert "in misbehave" in record["traceback"]


@pytest.mark.parametrize("flags", [[], ["--debug"]], ids=["info", "debug"])
def test_no_secret_is_logged(serve, tmp_path, flags):
    function = serve(*flags, program=faulty_program(tmp_path))
    assert Outcome(function.run(with_secrets(patch("spec.password")))).spec == {"password": SECRET}
    assert function.run(with_secrets(patch("spec.password", "spec.pin", convert("int64")))).results
    crashed = function.run(tagged("crash", with_secrets()))
    function.stop()
    assert "Internal error" in function.log
    assert function.log.count("Ran function") == 3 * len(flags)
    for form in (SECRET, base64.b64encode(SECRET.encode()).decode()):
        assert form not in function.log + Outcome(crashed).fatal


def test_debug_logging_survives_requests_that_it_cannot_describe(serve):
    function = serve("--debug")
    # A request whose observed XR is the given bytes.
    damaged = [b"\x12\x07\x0a\x05\x0a\x03" + xr for xr in (b"\xff\xff\xff", b"\x0a\x7f\x00")]
    odd = request(template(), xr={"kind": 5, "metadata": ["a"]}).SerializeToString()
    with connect(function.address) as channel:
        call = channel.unary_unary("/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction")
        for wire in (b"", b"\xff", *damaged, odd):
            assert call(wire, timeout=60)
    assert function.log.count("Ran function") == 5
