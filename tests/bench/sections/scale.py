"""How cost grows with the resources of one request, and with the distinct inputs in rotation."""

from tests.bench.section import Table, ratio
from tests.bench.servers import MIB, patchwork
from tests.bench.workloads import SIZES, requests


def run(bench):
    yield _by_resources(bench)
    yield _by_inputs(bench)


def _by_resources(bench):
    table = Table(["resources", "CPU (ms)", "CPU per resource (ms)", "peak over idle (MiB)", "per resource (KiB)"])
    for resources in (2, 20) if bench.quick else (60, 600):
        with patchwork() as server:
            idle = server.resident_mib()
            [cost] = bench.race((server, requests(resources, 10)))
            grown = server.peak_mib() - idle
        table.rows.append([resources, cost.cpu_ms, cost.cpu_ms / resources, grown, 1024 * grown / resources])
    return table


def _by_inputs(bench):
    inputs = 10 if bench.quick else 1000
    rotation = requests(*SIZES["typical"], inputs=inputs)
    with patchwork() as server:
        [alone] = bench.race((server, requests(*SIZES["typical"])))
        resident, estimate = server.resident_mib(), server.metric("patchwork_plan_cache_bytes")
        # Too few plans to fill the cache, so none is dropped. The rotation's first input is cached already.
        plans = inputs // 4
        server.drive(rotation, count=1 + plans)
        real = 1024 * (server.resident_mib() - resident) / plans
        estimated = 1024 * (server.metric("patchwork_plan_cache_bytes") - estimate) / MIB / plans
        server.drive(rotation, count=inputs - 1 - plans)
        hits = server.metric("patchwork_plan_cache_hits_total")
        rotating = server.drive(rotation, count=2 * inputs)
        hits = server.metric("patchwork_plan_cache_hits_total") - hits
        rows = [
            ["CPU with one input (ms)", alone.cpu_ms],
            ["CPU in rotation (ms)", rotating.cpu_ms],
            ["cache hits after the first lap (%)", 100 * hits / (2 * inputs)],
            ["real memory per plan (KiB)", real],
            ["estimated memory per plan (KiB)", estimated],
            ["real / estimated", ratio(real, estimated)],
            ["peak memory (MiB)", server.peak_mib()],
        ]
    return Table([f"{inputs:,} typical inputs", "figure"], rows)
