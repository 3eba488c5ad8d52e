"""Health, and stopping on SIGTERM without losing a call."""

import os
import signal
import sys
from pathlib import Path

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.compose.harness import Outcome
from tests.server.calling import SERVICES, connect, faulty_program, runner, steady_load, tagged
from tests.testbed.waiting import wait_until


def test_health_knows_the_server_and_its_services(serve):
    with connect(serve().address) as channel:
        check = HealthStub(channel).Check
        for service in ("", *SERVICES):
            assert check(HealthCheckRequest(service=service), timeout=60).status == HealthCheckResponse.SERVING
        with pytest.raises(grpc.RpcError) as unknown:
            check(HealthCheckRequest(service="other"), timeout=60)
    assert unknown.value.code() == grpc.StatusCode.NOT_FOUND


def test_health_tells_a_watcher_of_the_stop(serve):
    function = serve()
    with connect(function.address) as channel:
        watch = HealthStub(channel).Watch(HealthCheckRequest(), timeout=60)
        assert next(watch).status == HealthCheckResponse.SERVING
        function.process.terminate()
        assert next(watch).status == HealthCheckResponse.NOT_SERVING
    assert function.process.wait(60) == 0


def test_sigterm_finishes_the_running_call_and_those_queued_behind_it(serve, tmp_path):
    function = serve(program=faulty_program(tmp_path))
    holding = function.log_path.with_name("holding")
    with connect(function.address) as channel:
        calls = [runner(channel).future(tagged("hold"), timeout=60)]
        wait_until("the first call to run", holding.exists)
        calls += [runner(channel).future(tagged("slow"), timeout=60) for _ in range(100)]
        # Answered on another thread, once the calls before it have been sent.
        HealthStub(channel).Check(HealthCheckRequest(), timeout=60)
        function.process.terminate()
        holding.unlink()
        assert [Outcome(call.result()).spec for call in calls] == [{"a": 1}] * 101
    assert function.process.wait(60) == 0


def test_sigterm_under_steady_load_fails_no_call(serve, tmp_path):
    function = serve(program=faulty_program(tmp_path))
    slow = tagged("slow")
    # As Crossplane's calls do, these wait for a server. Only one that was sent and then dropped fails.
    with (
        connect(function.address) as channel,
        steady_load(lambda: runner(channel)(slow, wait_for_ready=True, timeout=120)) as load,
    ):
        wait_until("the load to build", lambda: len(load.answers) > 50)
        assert function.stop() == 0
        answered = len(load.answers)
        function.start()
        wait_until("the load to resume", lambda: load.errors or len(load.answers) > answered + 50)
    assert load.errors == []
    assert all(Outcome(answer).spec == {"a": 1} for answer in load.answers)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a signal be sent to another process's thread")
def test_sigterm_stops_it_whichever_thread_takes_the_signal(serve):
    function = serve()
    wait_until("it to settle", lambda: "Listening" in function.log)
    pid = function.process.pid
    newest = max(int(thread.name) for thread in Path(f"/proc/{pid}/task").iterdir())
    assert newest != pid
    os.kill(newest, signal.SIGTERM)
    assert function.process.wait(timeout=30) == 0
