"""Breaking into a run wherever it is, on a timer of CPU time.

Python handles signals only on the main thread, so calls are answered there. A run shares nothing with others but
caches. Those are written in one step, or by a function that is marked `uninterrupted`.
"""

import signal
import sys
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from dataclasses import dataclass
from types import FrameType
from typing import TypeVar

from function.values.work import UNINTERRUPTED

T = TypeVar("T")

TICK = signal.SIGVTALRM
_TICK_SECONDS = 0.01
# These build, once, what every later run uses.
_SETTING_UP = ("importlib._bootstrap", "_frozen_importlib", "pydantic._internal._mock_val_ser")


class Interrupted(BaseException):
    """Ends a run. It is no Exception, so that the engine cannot make a result of it."""


class ServerFault(BaseException):
    """Carries a fault of the server's own past the run that it had paused."""


@dataclass(slots=True)
class _Run:
    on_tick: Callable[[float], None]
    seconds: float = 0.0


class Interrupter:
    def __init__(self) -> None:
        self._run: _Run | None = None
        self._last_tick = 0.0
        self._usual_frames = sys.getrecursionlimit()

    @contextmanager
    def ticking(self) -> Iterator[None]:
        """The timer runs on between calls, since setting it for each would cost a system call."""
        self._last_tick = time.thread_time()
        signal.signal(TICK, self._tick)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [TICK])
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(TICK, signal.SIG_IGN)

    def run(self, work: Callable[[bytes], T], wire: bytes, on_tick: Callable[[float], None]) -> T:
        """`on_tick` gets the run's CPU seconds so far. It may raise Interrupted, or start other runs."""
        frames = sys.getrecursionlimit()
        self._run = _Run(on_tick)
        try:
            # A context of its own, so that it neither spends another run's budget nor leaves its own behind.
            return Context().run(_interruptible, work, wire)
        except Interrupted:
            sys.setrecursionlimit(frames)
            raise
        finally:
            self._run = None

    def _tick(self, _: int, frame: FrameType | None) -> None:
        run, self._run = self._run, None
        before, self._last_tick = self._last_tick, time.thread_time()
        if run is None:
            return
        frames = sys.getrecursionlimit()
        try:
            if _may_interrupt(frame):
                run.seconds += self._last_tick - before
                # A run that starts on top of this one gets as much room as any other.
                sys.setrecursionlimit(self._usual_frames + _depth())
                _aside(run.on_tick, run.seconds)
                self._last_tick = time.thread_time()
        finally:
            sys.setrecursionlimit(frames)
            self._run = run


def _aside(on_tick: Callable[[float], None], seconds: float) -> None:
    """The paused run must neither pay for what is done meanwhile, such as logging, nor catch its errors."""
    try:
        Context().run(on_tick, seconds)
    except Exception as error:
        raise ServerFault from error


def _interruptible(work: Callable[[bytes], T], wire: bytes) -> T:
    return work(wire)


def _may_interrupt(frame: FrameType | None) -> bool:
    """Not before the run begins either, nor after it ends."""
    while frame and (code := frame.f_code) is not Interrupter.run.__code__:
        if code is _interruptible.__code__:
            return True
        if id(code) in UNINTERRUPTED or frame.f_globals.get("__name__") in _SETTING_UP:
            return False
        frame = frame.f_back
    return False


def _depth() -> int:
    """Python counts some calls in C too, and tells their number only by refusing a limit below it."""
    frames = sys.getrecursionlimit()

    def allows(limit: int) -> bool:
        try:
            sys.setrecursionlimit(limit)
        except RecursionError:
            return False
        sys.setrecursionlimit(frames)
        return True

    return bisect_left(range(frames), True, lo=1, key=allows)
