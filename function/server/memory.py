"""The memory of a process that serves for months: its allocator, garbage collector, stack and size."""

import ctypes
import gc
import platform
import resource
from pathlib import Path

from function.values.cache import Cache
from function.values.limits import MIB

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# protobuf's C parser recurses once for each level of a request, and takes up to 65,535 before we can count them.
_STACK_BYTES = 64 * MIB
# A full collection reads every cached Plan, so it waits for one of these.
_MOST_DROPPED_BYTES, _MOST_PARTIAL = 32 * MIB, 200_000
_NEVER = 2**31 - 1


def tune_memory() -> None:
    """Call once everything is imported, and before any thread starts."""
    if platform.system() == "Linux":
        # By default glibc hands each large request's memory back to the kernel, and faults it in again for the next.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 32 * MIB)
        mallopt(_M_MMAP_THRESHOLD, 4 * MIB)
    gc.freeze()
    # Only `Garbage` looks at older objects, since it knows when no run is under way.
    gc.set_threshold(50_000, _NEVER, _NEVER)


class Garbage:
    """A run leaves cycles, which hold its request and all that it built. The collector counts objects and not bytes,
    so left to itself it would let hundreds of them pile up.
    """

    def __init__(self) -> None:
        self._dropped_bytes = self._partial = 0

    def collect(self, *, run_is_paused: bool) -> None:
        if run_is_paused:
            # Its objects must stay young enough to be collected when it ends.
            gc.collect(0)
        elif Cache.dropped_bytes - self._dropped_bytes > _MOST_DROPPED_BYTES or self._partial > _MOST_PARTIAL:
            self._dropped_bytes, self._partial = Cache.dropped_bytes, 0
            gc.collect()
        else:
            self._partial += 1
            gc.collect(1)


def deepen_stack() -> None:
    """That of the main thread. OSError or ValueError if the system does not allow it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if soft != resource.RLIM_INFINITY and soft < _STACK_BYTES:
        resource.setrlimit(resource.RLIMIT_STACK, (_STACK_BYTES, hard))


def resident_bytes() -> int:
    """0 where the system does not tell."""
    try:
        return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()
    except OSError:
        return 0
