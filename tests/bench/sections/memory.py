"""Resident memory over an hour's worth of requests: 100,000, each for another XR, with 1,000 inputs of every kind."""

import re
from itertools import cycle

from tests.bench import workloads
from tests.bench.section import Table
from tests.bench.servers import MIB, patchwork
from tests.paths import ROOT

STEPS = 5


def run(bench):
    count, tenth = (100, 1) if bench.quick else (100_000, 100)
    streams = [
        *[workloads.requests(*workloads.SIZES["typical"], inputs=2 * tenth)] * 2,
        *[workloads.requests(*workloads.SIZES["small"], inputs=3 * tenth)] * 3,
        workloads.templated_requests(inputs=tenth),
        *[workloads.go_template_requests(inputs=2 * tenth)] * 2,
        workloads.auto_ready_requests(inputs=tenth),
        workloads.environment_configs_requests(inputs=tenth),
    ]
    mixed = map(next, cycle(streams))
    config = (ROOT / "example/deploy/runtime-config.yaml").read_text()
    limit = int(re.search(r"limits: \{memory: (\d+)Mi", config)[1])
    table = Table(["requests after warming up", "resident (MiB)", "growth (MiB)", "plans (MiB)", "peak, of limit (%)"])
    with patchwork() as server:
        server.warm(mixed, len(streams))
        server.drive(mixed, count=count // 50)
        warm = server.resident_mib()
        for done in range(STEPS + 1):
            if done:
                server.drive(mixed, count=count // STEPS)
            resident, plans = server.resident_mib(), server.metric("patchwork_plan_cache_bytes") / MIB
            table.rows.append(
                [done * count // STEPS, resident, resident - warm, plans, 100 * server.peak_mib() / limit]
            )
    yield table
