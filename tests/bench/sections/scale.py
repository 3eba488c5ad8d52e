"""How cost grows with a request's resources, loop items and Go template output, and with the inputs in rotation."""

from tests.bench.section import Table, ratio
from tests.bench.servers import MIB, patchwork
from tests.bench.workloads import SIZES, go_template_requests, loop_requests, requests

GROWING = {
    "resources, of 10 patches each": lambda count: requests(count, 10),
    "items of a `forEach`": loop_requests,
    "resources that a Go template writes": go_template_requests,
}


def run(bench):
    yield _by_size(bench)
    yield _by_inputs(bench)


def _by_size(bench):
    few = 2 if bench.quick else 60
    table = Table(["what grows", f"CPU with {few} (ms)", f"CPU with {10 * few} (ms)", "ratio", "peak memory (MiB)"])
    for name, stream_of in GROWING.items():
        with patchwork() as server:
            small, large = bench.race((server, stream_of(few)), (server, stream_of(10 * few)))
            table.rows.append([name, small.cpu_ms, large.cpu_ms, ratio(large.cpu_ms, small.cpu_ms), server.peak_mib()])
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
