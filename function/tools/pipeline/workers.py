"""Spreads many jobs over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

_BATCHES_PER_WORKER = 5
_ALLOCATIONS_PER_COLLECTION = 20_000

# A worker's copy. Forking hands it over, since a pipeline cannot be pickled.
_jobs: list[Callable[[], Any]] = []


def run_all(jobs: Sequence[Callable[[], T]], *, may_fork: bool, batch: int) -> Iterator[T]:
    """In order. A worker takes `batch` jobs at a time, and none is started for only a few batches."""
    # Elsewhere, forking is unsafe or missing.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and may_fork else 1
    workers = min(cores, len(jobs) // (batch * _BATCHES_PER_WORKER))
    if workers < 2:
        yield from (job() for job in jobs)
        return
    # The first compiles the inputs, for all workers.
    first = jobs[0]()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, (jobs,))
    try:
        rest = pool.map(_run, range(1, len(jobs)), chunksize=batch)
        yield first
        yield from rest
    finally:
        pool.shutdown(cancel_futures=True)


def _start(jobs: Sequence[Callable[[], Any]]) -> None:
    # Ctrl-C is the parent's to report.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _jobs[:] = jobs
    # Collecting what was inherited would walk the whole fleet again and again, and copy its pages.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)


def _run(index: int) -> Any:
    return _jobs[index]()
