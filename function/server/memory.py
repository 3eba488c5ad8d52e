"""Tuning the allocator and the garbage collector for a process that serves for months."""

import ctypes
import gc
import platform

from function.values.limits import MIB

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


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
