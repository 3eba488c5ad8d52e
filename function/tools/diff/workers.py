"""Spreads a large fleet over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor

from function.tools.diff.model import Effect

Job = Callable[[], Effect]

_JOBS_PER_WORKER, _JOBS_PER_BATCH, _MOST_WORKERS = 50, 10, 8
_ALLOCATIONS_PER_COLLECTION = 20_000

# A worker's copy. Forking hands it over, since a pipeline cannot be pickled.
_jobs: list[Job] = []


def run_all(jobs: Sequence[Job], *, may_fork: bool) -> Iterator[Effect]:
    """In order."""
    # Elsewhere, forking is unsafe or missing.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and may_fork else 1
    workers = min(cores, len(jobs) // _JOBS_PER_WORKER, _MOST_WORKERS)
    if workers < 2:
        yield from (job() for job in jobs)
        return
    # The first compiles the inputs, for all workers.
    first = jobs[0]()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, (jobs,))
    try:
        rest = pool.map(_run, range(1, len(jobs)), chunksize=_JOBS_PER_BATCH)
        yield first
        yield from rest
    finally:
        pool.shutdown(cancel_futures=True)


def _start(jobs: Sequence[Job]) -> None:
    # Ctrl-C is the parent's to report.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _jobs[:] = jobs
    # Collecting what was inherited would walk the whole fleet again and again, and copy its pages.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)


def _run(index: int) -> Effect:
    return _jobs[index]()
