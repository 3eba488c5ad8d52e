"""Server CPU for ten times the resources, the items of a loop, and the output of a Go template."""

from tests.bench.section import Table, ratio
from tests.bench.servers import patchwork
from tests.bench.workloads import go_template_requests, loop_requests, requests

GROWING = {
    "resources, of 10 patches each": lambda count: requests(count, 10),
    "items of a `forEach`": loop_requests,
    "resources that a Go template writes": go_template_requests,
}


def run(bench):
    few = 2 if bench.quick else 60
    table = Table(["what grows", f"CPU with {few} (ms)", f"CPU with {10 * few} (ms)", "ratio", "peak memory (MiB)"])
    for name, stream_of in GROWING.items():
        with patchwork() as server:
            small, large = bench.race((server, stream_of(few)), (server, stream_of(10 * few)))
            table.rows.append(
                [name, small.cpu_ms, large.cpu_ms, ratio(large.cpu_ms, small.cpu_ms), round(server.peak_mib())]
            )
    yield table
