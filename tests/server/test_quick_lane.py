"""The order of quick calls. A script stands in for gRPC, since a real call cannot be made to arrive during a run."""

import math
import time
from collections import deque

import pytest

from function.server.calls import Call
from function.server.lanes import Lanes
from function.server.service import Service
from function.step.answer import Answer
from function.step.envelope import parse_request
from tests.compose.harness import request, template
from tests.server.calling import tagged


class Script(Service):
    """Both the calls and their answers. A name is an input's letter and a number. a1 is slow, and outlasts the rest."""

    unread, is_holding = (), False

    def __init__(self, arrivals):
        super().__init__(request_megabytes=1, debug=False)
        self._arrivals, self._arrived = arrivals, deque()
        self.started = []
        self._arrive(during=None)

    def _arrive(self, during):
        for name in self._arrivals.pop(during, ()):
            wire = tagged(name, request(template(name=name[0]), spec={"n": name})).SerializeToString()
            self._arrived.append(Call(None, None, time.perf_counter(), math.inf, wire))

    def answer(self, wire):
        name = parse_request(wire).meta.tag
        self.started.append(name)
        self._arrive(during=name)
        while name == "a1" and not self.is_over():
            pass
        return Answer(b"", [])

    def is_over(self):
        return len(self.started) == 4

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
        ({None: ["a1"], "a1": ["a2", "a3", "b1"]}, "a1 b1 a2 a3"),
        ({None: ["a1"], "a1": ["a2", "a3"], "a2": ["b1"]}, "a1 a2 b1 a3"),
        ({None: ["a1"], "a1": ["b1", "b2"], "b1": ["c1"]}, "a1 b1 c1 b2"),
    ],
)
def test_an_input_that_comes_during_a_run_does_not_wait_for_a_second_call_of_the_same_input(arrivals, order):
    script = Script(arrivals)
    Lanes(script, script).run(until=script.is_over)
    assert script.started == order.split()
