"""`python -m tests.fuzz.proportion [SECONDS] [SEED]` looks for requests that cost more than their count says.

It is a plain random search, since measuring coverage would distort the times. Each request gets a small budget, so
that many can be tried. One that is out of proportion there would be so at the real limit.
"""

import random
import sys
import time
import timeit
import tracemalloc
from contextlib import suppress

from google.protobuf.struct_pb2 import Struct

from function.fn import SYSTEM, kind_of
from function.step.envelope import parse_request
from function.step.notices import FatalError
from function.values.errors import LimitError
from function.values.work import Budget
from tests.fuzz.scaling import FAMILIES

UNITS = 60_000
# At the real limit, these are 6 s on a machine where the usual unit makes it 2 s, and 150 MiB.
SECONDS_PER_UNIT, BYTES_PER_UNIT = 4e-6, 100
# What a request may cost for its size alone, in units.
UNITS_PER_BYTE, UNITS_PER_REQUEST = 1 / 16, 15_000


def units_of(wire):
    """Compile and run it."""
    request, compiling, running = parse_request(wire), Budget(10 * UNITS), Budget(UNITS)
    step_input = Struct.FromString(request.input)
    kind = kind_of(step_input)
    with suppress(FatalError, LimitError):
        with compiling:
            plan = kind.compile(step_input)
        if all(mistake.deferred for mistake in plan.mistakes):
            with running:
                kind.run(plan, request, SYSTEM)
    counted = sum(min(budget.limit, budget.used) for budget in (compiling, running))
    return counted + len(wire) * UNITS_PER_BYTE + UNITS_PER_REQUEST


def time_ratio(wire):
    start = time.thread_time()
    units = units_of(wire)
    return (time.thread_time() - start) / units / SECONDS_PER_UNIT


def memory_ratio(wire):
    tracemalloc.start()
    try:
        units = units_of(wire)
        return tracemalloc.get_traced_memory()[1] / units / BYTES_PER_UNIT
    finally:
        tracemalloc.stop()


def search(seconds, first_seed):
    slowness = max(1, min(timeit.repeat("len(str(12345))", timer=time.thread_time, number=200_000)) / 0.028)
    end, seed, found = time.monotonic() + seconds, first_seed, 0
    while time.monotonic() < end:
        family = FAMILIES[seed % len(FAMILIES)]
        described, request = family(random.Random(seed))
        wire = request.SerializeToString()
        # A second try leaves out what is loaded only once.
        if time_ratio(wire) > slowness and (ratio := time_ratio(wire) / slowness) > 1:
            found += 1
            print(f"seed {seed}: {ratio:.1f} times the time: {described}", flush=True)
        elif family.keeps_results and memory_ratio(wire) > 1 and (ratio := memory_ratio(wire)) > 1:
            found += 1
            print(f"seed {seed}: {ratio:.1f} times the memory: {described}", flush=True)
        seed += 1
    print(f"{found} of {seed - first_seed} requests were out of proportion.")
    return int(found > 0)


if __name__ == "__main__":
    given = [int(each) for each in sys.argv[1:]]
    sys.exit(search(*given, *(60, 0)[len(given) :]))
