"""`python -m tests.fuzz.proportion [SECONDS] [SEED] [FAMILY]` looks for requests that cost more than their count says.

It is a plain random search, since measuring coverage would distort the times. Most requests get a small budget, so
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
from function.templating.step import KIND as GO_TEMPLATE
from function.values.errors import LimitError
from function.values.limits import WORK
from function.values.work import Budget
from tests.fuzz.scaling import FAMILIES

UNITS = 100_000
# At the real limit these are 150 MiB, and about half of the backstop's time on the machine that `search` scales from.
SECONDS_PER_UNIT, BYTES_PER_UNIT = 3e-6, 100
# What a request may cost for its size alone, in units.
UNITS_PER_BYTE, UNITS_PER_REQUEST = 1 / 16, 5000


def cost_per_unit(wire, meter, most):
    """The worse of compiling and running, so that the units of one do not pay for the other."""
    request, costs, units = parse_request(wire), [], []
    step_input = Struct.FromString(request.input)
    kind = kind_of(step_input)

    def measured(limit, work, *arguments, more=0):
        with Budget(limit) as budget:
            read = meter()
            try:
                return work(*arguments)
            finally:
                # Some text is free of charge, and is bounded all the same.
                units.append(min(limit, max(budget.spent, budget.text_bytes // 64)))
                costs.append(read() / (units[-1] + more + len(wire) * UNITS_PER_BYTE + UNITS_PER_REQUEST))

    with suppress(FatalError, LimitError):
        plan = measured(WORK, kind.compile, step_input)
        if all(mistake.deferred for mistake in plan.mistakes):
            # To name the line of an error, a Go template is compiled again, under a budget of its own.
            measured(most, kind.run, plan, request, SYSTEM, more=units[0] if kind is GO_TEMPLATE else 0)
    return max(costs)


def time_ratio(wire, most=UNITS):
    def meter():
        start = time.thread_time()
        return lambda: time.thread_time() - start

    return cost_per_unit(wire, meter, most) / SECONDS_PER_UNIT


def memory_ratio(wire):
    def meter():
        tracemalloc.clear_traces()
        return lambda: tracemalloc.get_traced_memory()[1]

    tracemalloc.start()
    try:
        return cost_per_unit(wire, meter, UNITS) / BYTES_PER_UNIT
    finally:
        tracemalloc.stop()


def search(seconds=60, first_seed=0, only=None):
    families = [each for each in FAMILIES if only in (None, each.__name__)]
    slowness = min(timeit.repeat("len(str(12345))", timer=time.thread_time, number=200_000)) / 0.015
    end, seed, found = time.monotonic() + seconds, first_seed, 0
    while time.monotonic() < end:
        family = families[seed % len(families)]
        described, request = family(random.Random(seed))
        wire, most = request.SerializeToString(), WORK if family.full_size else UNITS
        # A second try leaves out what is loaded only once.
        if time_ratio(wire, most) > slowness and (ratio := time_ratio(wire, most) / slowness) > 1:
            found += 1
            print(f"seed {seed}: {ratio:.1f} times the time: {described}", flush=True)
        elif not family.full_size and memory_ratio(wire) > 1 and (ratio := memory_ratio(wire)) > 1:
            found += 1
            print(f"seed {seed}: {ratio:.1f} times the memory: {described}", flush=True)
        seed += 1
    print(f"{found} of {seed - first_seed} requests were out of proportion.")
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(search(*map(int, sys.argv[1:3]), *sys.argv[3:]))
