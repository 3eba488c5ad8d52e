"""Slow calls, turns, the bounded queue and the backstop. The tests go by the order of events, never by their times."""

from contextlib import ExitStack

import grpc
import pytest

from function.values.limits import MIB
from tests.compose.harness import OURS, Outcome, patch, request, template
from tests.fuzz.scaling import go_template, thing
from tests.server.calling import SERVICES, SIMPLE, connect, faulty_program, runner, scrape, tagged
from tests.testbed.daemon import free_port
from tests.testbed.waiting import wait_until

LABELS = {"grpc_type": "unary", "grpc_service": SERVICES[0], "grpc_method": "RunFunction"}
NEVER = 3600


def team(name, **spec):
    return request(template(patch("spec.a"), name=name), spec={"a": 1, **spec})


class Busy:
    def __init__(self, function, channel, metrics):
        self.function, self._call, self._metrics = function, runner(channel), metrics

    def send(self, tag, message=SIMPLE, timeout=120):
        return self._call.future(tagged(tag, message), timeout=timeout)

    def spin(self, message):
        """Fill the slow lane until `release`."""
        call = self.send("spin", message)
        wait_until("it to be slow", lambda: self.file("started-spin").exists() and self.slow_calls())
        return call

    def slow_calls(self):
        return self.metric("patchwork_slow_calls_total")

    def release(self):
        self.file("go").touch()

    def file(self, name):
        return self.function.log_path.with_name(name)

    def metric(self, name, **labels):
        return scrape(self._metrics)(name, **labels)

    def await_depth(self, depth):
        wait_until(f"{depth} to wait", lambda: self.metric("patchwork_queue_depth", lane="slow") == depth)

    def await_ended(self, code, count):
        wait_until(code, lambda: self.metric("grpc_server_handled_total", grpc_code=code, **LABELS) == count)


@pytest.fixture
def busy(serve, tmp_path):
    def start(**limits):
        metrics, program = f"127.0.0.1:{free_port()}", faulty_program(tmp_path, **{"BACKSTOP_SECONDS": NEVER} | limits)
        function = serve("--metrics-address", metrics, program=program)
        function.run(SIMPLE)
        return Busy(function, stack.enter_context(connect(function.address)), metrics)

    with ExitStack() as stack:
        yield start


def test_quick_calls_of_every_kind_are_answered_while_a_slow_one_runs(busy):
    server = busy()
    slow = server.spin(team("a"))
    for step in (
        request(thing(spec={"a": "${1 + 1}"}), header=OURS).input,
        go_template("{{/* nothing */}}"),
        {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"},
        {"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input", "spec": {}},
    ):
        message = request(input={})
        message.input.update(step)
        assert not server.send("", message).result().results
    assert not slow.done()
    server.release()
    assert Outcome(slow.result()).fatal is None


def test_a_light_xr_does_not_wait_for_the_heavy_xrs_of_its_input(busy):
    server = busy()
    heavy = [server.spin(team("a", n="heavy")), server.send("spin-2", team("a", n="heavy too"))]
    server.await_depth(1)
    assert server.send("", team("a")).result().desired.resources
    assert not any(call.done() for call in heavy)
    server.release()
    assert all(call.result().desired.resources for call in heavy)


def test_a_large_input_waits_for_the_slow_lane_before_it_is_compiled_and_not_after(busy):
    server = busy(QUICK_SECONDS=0.2)
    known, new = (request(template(spec={"a": name * 100_000})) for name in "ab")
    assert server.send("", known).result().desired.resources
    slow, misses = server.spin(team("a")), server.metric("patchwork_plan_cache_misses_total")
    waiting = server.send("", new)
    server.await_depth(1)
    assert server.send("", known).result().desired.resources
    assert server.metric("patchwork_plan_cache_misses_total") == misses
    server.release()
    assert slow.result().desired.resources and waiting.result().desired.resources
    assert server.metric("patchwork_plan_cache_misses_total") == misses + 1


def test_inputs_take_turns_in_the_slow_lane(busy):
    server = busy()
    calls = [server.spin(team("a")), *(server.send(f"spin-a{n}", team("a", n=n)) for n in range(3))]
    server.await_depth(3)
    calls.append(server.send("spin-b", team("b")))
    server.await_depth(4)
    server.release()
    assert all(call.result().desired.resources for call in calls)
    assert server.file("finished").read_text().split()[:2] == ["spin", "spin-b"]
    assert server.metric("patchwork_queue_wait_seconds_count") == 6
    assert server.metric("patchwork_queue_wait_seconds_sum") > 0
    server.await_depth(0)


def test_a_cancelled_call_is_stopped_and_those_that_wait_never_run(busy):
    server = busy()
    running, waiting = server.spin(team("a")), [server.send(f"spin-{n}", team("a")) for n in range(5)]
    server.await_depth(5)
    for call in waiting:
        call.cancel()
    server.await_ended("Canceled", 5)
    running.cancel()
    server.await_ended("Canceled", 6)
    # It has the same input and XR, so it would wait for good behind any of them.
    assert server.send("", team("a")).result().desired.resources
    assert [path.name for path in server.file("go").parent.glob("started-*")] == ["started-spin"]


def test_a_full_queue_refuses_the_input_that_fills_it(busy):
    server, large = busy(QUEUE_BYTES=2 * MIB, FULL_SECONDS=0), team("a", padding="x" * (MIB // 2))
    first, others = server.spin(large), [server.send("", large) for _ in range(8)]
    server.await_ended("ResourceExhausted", 5)
    assert server.send("", team("b", padding="x" * (MIB // 2))).result().desired.resources
    server.release()
    assert first.result().desired.resources
    codes = [call.code() for call in others]
    assert (codes.count(grpc.StatusCode.OK), codes.count(grpc.StatusCode.RESOURCE_EXHAUSTED)) == (2, 6)


def test_a_burst_larger_than_the_queue_waits_at_its_senders(busy):
    server, large = busy(QUEUE_BYTES=4 * MIB, FULL_SECONDS=NEVER), team("a", padding="x" * (MIB // 8))
    calls = [server.spin(large), *(server.send("", large) for _ in range(60))]
    wait_until("some to be left unread", lambda: server.metric("patchwork_queue_depth", lane="unread") > 20)
    server.release()
    assert [call.code() for call in calls] == [grpc.StatusCode.OK] * 61


@pytest.mark.parametrize(
    ("tag", "limits", "told"),
    [
        ("spin", {"BACKSTOP_SECONDS": 0.3}, "0.3 s of CPU"),
        ("backtrack", {"BACKSTOP_SECONDS": 0.3}, "0.3 s of CPU"),
        ("hoard", {"BACKSTOP_BYTES": 32 * MIB}, "32 MiB of memory"),
    ],
)
def test_the_backstop_ends_a_run_with_an_error_and_no_result(busy, tag, limits, told):
    server = busy(**limits)
    stopped = server.send(tag)
    assert stopped.code() == grpc.StatusCode.RESOURCE_EXHAUSTED and told in stopped.details()
    assert Outcome(server.send("").result()).spec == {"a": 1}
    assert server.metric("patchwork_results_total", severity="fatal") == 0
    assert '"Stopped a run"' in server.function.log


def test_runs_that_are_paused_and_dropped_anywhere_answer_as_undisturbed_ones_do(busy, serve):
    """With no allowance, any tick interrupts: while compiling, loading a library or filling a cache too."""

    def different(number):
        fields = {f"f{n}": f"${{string({number} + {n}).find('[0-9]')}}" for n in range(60)}
        calls = '{{ define "t" }}{{ if . }}{{ template "t" (sub . 1) }}{{ end }}{{ end }}{{ template "t" 900 }}'
        text = f'{calls}{{{{ range 300 }}}}{{{{ $a := regexMatch "a{number}" "a" }}}}{{{{ end }}}}'
        return request(thing(spec=fields), header=OURS) if number % 2 else request(input=go_template(text))

    messages, server, calm = [different(n % 20) for n in range(60)], busy(QUICK_SECONDS=0), serve()
    calls = [server.send("", message) for message in messages]
    expected = [calm.run(tagged("", message)) for message in messages]
    assert [call.result() for call in calls] == expected
    assert not any(each.results for each in expected) and server.slow_calls()
    assert server.metric("patchwork_plan_cache_misses_total") > 21
