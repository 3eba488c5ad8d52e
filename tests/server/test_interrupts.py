"""A paused run cannot tell that it was paused. The tests send the timer's signal themselves."""

import signal
from contextlib import suppress

import pytest

from function.server.interrupts import TICK, Interrupter, ServerFault
from function.values.work import Budget, spend


def run(work, on_tick):
    interrupter = Interrupter()
    with interrupter.ticking():
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return interrupter.run(work, b"", on_tick)


def test_what_the_server_does_meanwhile_is_not_counted_as_its_work():
    ticks = []

    def work(_):
        with Budget() as budget:
            signal.raise_signal(TICK)
            spend(1)
        return budget.spent

    assert run(work, lambda _: ticks.append(spend(100))) == 1
    assert len(ticks) == 1


def test_it_cannot_catch_a_fault_of_the_server():
    def work(_):
        with suppress(Exception):
            signal.raise_signal(TICK)

    with pytest.raises(ServerFault):
        run(work, lambda _: 1 / 0)
