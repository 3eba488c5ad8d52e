"""Resident memory over 100,000 requests, each for another XR. One in ten is typical, and the rest are small."""

from itertools import cycle

from tests.bench.section import Table
from tests.bench.servers import patchwork
from tests.bench.workloads import SIZES, requests

STEPS = 5


def run(bench):
    step = (100 if bench.quick else 100_000) // STEPS
    mixed = map(next, cycle([requests(*SIZES["typical"]), *[requests(*SIZES["small"])] * 9]))
    with patchwork() as server:
        server.warm(mixed, 10)
        server.drive(mixed, count=step // 10)
        warm = server.resident_mib()
        table = Table(["requests after warming up", "resident (MiB)", "growth (MiB)"], [[0, warm, 0.0]])
        for done in range(1, STEPS + 1):
            server.drive(mixed, count=step)
            resident = server.resident_mib()
            table.rows.append([done * step, resident, resident - warm])
    yield table
