"""Deciding which call runs next, so that no input holds up another.

A call starts in the quick lane. One that outlasts its allowance becomes the slow call, which pauses at each tick for
the quick ones. If there is a slow call already, it is dropped and starts again later: a run is pure, and two that are
half done would take twice the memory.
"""

import time
from collections import OrderedDict
from collections.abc import Callable
from functools import partial

from function.server.calls import Call, CallQueue
from function.server.interrupts import Interrupted, Interrupter
from function.server.memory import Garbage, resident_bytes
from function.server.metrics import Metrics
from function.server.service import Service
from function.server.turns import TURN_SECONDS, Turns, keys_of
from function.values.limits import MIB

QUICK_SECONDS = 0.025
BACKSTOP_SECONDS = 8
BACKSTOP_BYTES = 160 * MIB
QUEUE_BYTES = 64 * MIB
# A full queue is left to drain for this long. Then it is read on, since other inputs may be among the unread.
FULL_SECONDS = 1.0

# With what gRPC holds for it. This also bounds the number of calls.
_CALL_BYTES = 32 * 1024
# A parsed request takes several times its size, and the limit on that size can be raised.
_COPIES_OF_REQUEST = 8
# What quick calls may use before the slow one goes on for a tick.
_SHARE_SECONDS = 0.02
_TICKS_PER_COLLECTION = 3
# About what can be parsed and answered within the allowance.
_SLOW_BYTES = 2 * MIB
# About what can be compiled within the allowance.
_SLOW_INPUT_BYTES = 64 * 1024
_MOST_SLOW_XRS = 4096


class Lanes:
    def __init__(self, calls: CallQueue, service: Service) -> None:
        self._calls, self._service = calls, service
        self._metrics: Metrics = service.metrics
        self._interrupter = Interrupter()
        self._garbage = Garbage()
        self._ticks = 0
        """Since garbage was collected."""
        self._quick: Turns[Call] = Turns()
        self._slow: Turns[Call] = Turns()
        self._slow_call: Call | None = None
        self._latest: Call | None = None
        """The call that started last, until it ends."""
        self._slow_xrs: OrderedDict[tuple[int, int], None] = OrderedDict()
        """The keys of the calls that have outlasted the allowance."""
        self._memory_bound = 0
        self._metrics.depths = self._depths
        service.plans.on_miss = self._before_compiling

    def run(self, until: Callable[[], bool]) -> None:
        """Answer calls. This needs the main thread."""
        with self._interrupter.ticking():
            while not until():
                if (self._quick.count or self._slow.count) and not self._calls.is_holding:
                    self._run_quick_calls()
                    if self._slow.count and not self._calls.is_holding:
                        self._run(self._slow.take(), slow=True)
                elif call := self._calls.next_change(wait=True):
                    # Until calls have waited that long, taking turns would cost more than it saves.
                    if call.ended or self._calls.is_holding or time.perf_counter() - call.arrived > QUICK_SECONDS:
                        self._sort(call)
                    else:
                        self._run(call)

    def _depths(self) -> dict[str, int]:
        return {"unread": len(self._calls.unread), "quick": self._quick.count, "slow": self._slow.count}

    def _run_quick_calls(self) -> None:
        now = time.thread_time()
        end = now + _SHARE_SECONDS
        while True:
            self._take_in()
            if not self._quick.count or self._calls.is_holding or now > end:
                return
            call = self._quick.take()
            if self._is_slow(call):
                self._slow.add(call)
            else:
                self._run(call)
            before, now = now, time.thread_time()
            self._quick.charge(call, now - before)

    def _take_in(self) -> None:
        while True:
            is_full = self._quick.size + self._slow.size > QUEUE_BYTES // 2
            self._calls.unread_seconds = FULL_SECONDS if is_full else 0.0
            if not (call := self._calls.next_change(wait=False)):
                return
            self._sort(call)

    def _sort(self, call: Call) -> None:
        """Take in a call that has been read, or let go of one that has ended."""
        if call.ended:
            self._quick.discard(call)
            self._slow.discard(call)
            return
        self._watch(call)
        self._quick.add(call)
        while self._quick.size + self._slow.size > QUEUE_BYTES and self._quick.count + self._slow.count > 1:
            _, greediest = max((*self._quick.newest(), *self._slow.newest()), key=lambda each: each[0])
            self._calls.refuse(greediest, "too many calls are waiting, and this input has the most. Add replicas.")
            self._sort(greediest)

    def _watch(self, call: Call) -> None:
        if not call.is_watched:
            call.key, call.xr_key = keys_of(call.wire)
            call.size = len(call.wire) + _CALL_BYTES
            self._calls.watch(call)

    def _is_slow(self, call: Call) -> bool:
        """Whether trying it in the quick lane would be wasted.

        Its input must be slow now too: this XR may have been slow only once, as the first with that input.
        """
        is_running = self._slow_call is not None and self._slow_call.key == call.key
        return (is_running or call.key in self._slow.by_input) and (
            call.size > _SLOW_BYTES or (call.key, call.xr_key) in self._slow_xrs
        )

    def _remember_slow(self, call: Call) -> None:
        self._watch(call)
        self._slow_xrs[call.key, call.xr_key] = None
        if len(self._slow_xrs) > _MOST_SLOW_XRS:
            self._slow_xrs.popitem(last=False)

    def _run(self, call: Call, *, slow: bool = False) -> None:
        if time.time() > call.deadline:
            self._calls.abandon(call)
            return
        wire, waited = call.wire, time.perf_counter() - call.arrived
        if slow:
            self._make_slow(call)
        self._latest = call
        try:
            answer = self._interrupter.run(self._service.answer, wire, partial(self._on_tick, call))
        except Interrupted as interruption:
            if interruption.args:
                self._service.report_stopped(wire, str(interruption))
                self._calls.refuse(call, f"{interruption}. Nothing was changed. Split the step, and please report it.")
            elif not call.ended:
                self._slow.add(call)
                return
        else:
            self._service.report(wire, answer)
            self._calls.reply(call, answer.wire)
        finally:
            self._latest = None
            if self._slow_call is call:
                self._slow_call, self._ticks = None, _TICKS_PER_COLLECTION
                self._slow.charge(call, TURN_SECONDS)
            if self._ticks >= _TICKS_PER_COLLECTION:
                self._ticks = 0
                self._garbage.collect(run_is_paused=self._slow_call is not None)
        self._metrics.waiting.observe(waited)

    def _make_slow(self, call: Call) -> None:
        self._slow_call = call
        self._metrics.slow_calls += 1
        self._memory_bound = resident_bytes() + max(BACKSTOP_BYTES, _COPIES_OF_REQUEST * call.size)

    def _before_compiling(self, step_input: bytes) -> None:
        """A large input would outlast the allowance, and what had been compiled of it would be dropped."""
        is_quick = self._latest is not None and self._latest is not self._slow_call
        if is_quick and len(step_input) > _SLOW_INPUT_BYTES and (self._slow_call or self._slow.count):
            raise Interrupted

    def _on_tick(self, call: Call, seconds: float) -> None:
        self._ticks += 1
        self._calls.send_replies()
        if call is not self._slow_call:
            if seconds < QUICK_SECONDS:
                return
            self._remember_slow(call)
            if self._slow_call or self._slow.count:
                raise Interrupted
            self._quick.charge(call, seconds)
            self._make_slow(call)
        if seconds > BACKSTOP_SECONDS:
            raise Interrupted(f"the step was stopped after {BACKSTOP_SECONDS} s of CPU")
        if (resident := resident_bytes()) > self._memory_bound:
            raise Interrupted(f"the step was stopped after taking over {BACKSTOP_BYTES // MIB} MiB of memory")
        self._run_quick_calls()
        self._memory_bound += resident_bytes() - resident
        if call.ended:
            raise Interrupted
