"""The memory of a process that serves for months: its allocator, garbage collector, stack and size."""

import ctypes
import gc
import platform
import resource
from pathlib import Path

from function.values.limits import MIB

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# protobuf's C parser recurses once for each level of a request, and takes up to 65,535 before we can count them.
_STACK_BYTES = 64 * MIB


def tune_memory() -> None:
    """Call once everything is imported, and before any thread starts."""
    if platform.system() == "Linux":
        # By default glibc hands each large request's memory back to the kernel, and faults it in again for the next.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 32 * MIB)
        mallopt(_M_MMAP_THRESHOLD, 4 * MIB)
    # A request's objects are freed as it ends, so collecting in the middle of one finds nothing.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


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
