"""The order of quick calls. A script stands in for gRPC and the clock, so that a call can arrive during a run."""

import math
from collections import deque

import pytest

from function.server import lanes
from function.server.calls import Call
from function.server.service import Service
from function.step.answer import Answer
from function.step.envelope import parse_request
from tests.compose.harness import request, template
from tests.server.calling import tagged

SECONDS = {"a": 0.02, "b": 0.004, "s": 0.0}
"""What each input's calls take. s1 alone is slow: it outlasts all others."""


class Script(Service):
    """A call's name is its input's letter and a number. `arrivals` has those that come during each call."""

    is_holding = False

    def __init__(self, arrivals):
        super().__init__(request_megabytes=1, debug=False)
        self._arrivals, self._arrived, self._now = dict(arrivals), deque(), 0.0
        self._count = len(" ".join(arrivals.values()).split())
        self.time = self.thread_time = self.perf_counter = lambda: self._now
        self.started = []
        self._arrive(during="")

    def _arrive(self, during):
        for name in self._arrivals.pop(during, "").split():
            wire = tagged(name, request(template(name=name[0]), spec={"n": name})).SerializeToString()
            self._arrived.append(Call(None, None, self._now, math.inf, wire))

    def answer(self, wire):
        name = parse_request(wire).meta.tag
        self.started.append(name)
        self._arrive(during=name)
        self._now += SECONDS[name[0]]
        while name == "s1" and not self.is_over():
            pass
        return Answer(b"", [])

    def is_over(self):
        return len(self.started) == self._count

    def next_change(self, *, wait):
        return self._arrived.popleft() if self._arrived else None

    def watch(self, call):
        call.is_watched = True

    def reply(self, call, response):
        call.ended = True

    def send_replies(self):
        pass


@pytest.mark.parametrize(
    ("arrivals", "order"),
    [
        pytest.param({"": "a1 a2 a3 a4 a5 b1"}, "a1 a2 a3 b1 a4 a5", id="turns begin once a call has waited"),
        pytest.param({"": "a1 a2 a3 a4 a5", "a3": "b1"}, "a1 a2 a3 b1 a4 a5", id="a newcomer waits for one turn"),
        pytest.param({"": "s1", "s1": "s2 s3 b1"}, "s1 b1 s2 s3", id="a call that turns slow ends its input's turn"),
        pytest.param(
            {"": "a1 a2 a3 a4 a5 b1 b2 b3 b4 b5"}, "a1 a2 a3 b1 b2 b3 a4 b4 b5 a5", id="cheap calls share a turn"
        ),
    ],
)
def test_inputs_take_turns(monkeypatch, arrivals, order):
    script = Script(arrivals)
    monkeypatch.setattr(lanes, "time", script)
    lanes.Lanes(script, script).run(until=script.is_over)
    assert script.started == order.split()
