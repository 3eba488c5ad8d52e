"""CPU and memory with many distinct inputs in rotation."""

from tests.bench.section import Table, ratio
from tests.bench.servers import MIB, patchwork
from tests.bench.workloads import SIZES, requests


def run(bench):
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
    yield Table([f"{inputs:,} typical inputs", "figure"], rows)
