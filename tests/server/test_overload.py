"""More calls than the server can answer at once."""

import threading

import grpc
import pytest

from tests.compose.harness import Outcome, composite, request, template
from tests.server.calling import SERVICES, SIMPLE, connect, runner, scrape, tagged
from tests.testbed.daemon import free_port


def test_a_backlog_is_answered_in_full(serve):
    with connect(serve().address) as channel:
        calls = [runner(channel).future(tagged(str(number)), timeout=60) for number in range(300)]
        assert [call.result().meta.tag for call in calls] == [str(number) for number in range(300)]


def test_callers_that_send_nothing_hold_up_no_one_and_are_counted(serve):
    metrics, finished = f"127.0.0.1:{free_port()}", threading.Event()

    def silence():
        finished.wait()
        yield from ()

    with connect(serve("--metrics-address", metrics).address) as channel:
        silent = [channel.stream_unary(f"/{SERVICES[0]}/RunFunction").future(silence()) for _ in range(12)]
        assert Outcome(runner(channel)(SIMPLE, timeout=60)).spec == {"a": 1}
        finished.set()
        for call in silent:
            with pytest.raises(grpc.RpcError):
                call.result(timeout=60)
    labels = {"grpc_type": "unary", "grpc_service": SERVICES[0], "grpc_method": "RunFunction"}
    assert scrape(metrics)("grpc_server_handled_total", grpc_code="Canceled", **labels) == 12


def test_an_xr_that_cannot_be_logged_does_not_stop_the_server(serve):
    deep = []
    for _ in range(250):
        deep = [deep]
    unreadable = request(template(), xr=composite() | {"metadata": deep})
    for _ in range(20):
        inner = type(unreadable.observed.composite.resource.fields["metadata"])()
        inner.CopyFrom(unreadable.observed.composite.resource.fields["metadata"])
        unreadable.observed.composite.resource.fields["metadata"].Clear()
        unreadable.observed.composite.resource.fields["metadata"].list_value.values.append(inner)
    server = serve("--debug")
    assert "nested too deeply" in Outcome(server.run(unreadable)).fatal
    assert Outcome(server.run(SIMPLE)).spec == {"a": 1}
