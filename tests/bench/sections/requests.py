"""Server CPU per request, throughput and peak memory, by resources x patches in each. A peer always gets patches."""

from tests.bench.section import Table, ratio
from tests.bench.servers import patchwork
from tests.bench.workloads import SIZES, go_template_requests, label, requests, templated_requests


def run(bench):
    table = Table(["workload", "server", "CPU (ms)", "times Patchwork's", "requests/s", "peak memory (MiB)"])
    with patchwork() as ours:
        servers = [ours, *bench.peers]
        for workload, stream, for_peers in _workloads():
            costs = bench.race((ours, stream), *((peer, for_peers) for peer in bench.peers))
            for server, cost in zip(servers, costs, strict=True):
                times = ratio(cost.cpu_ms, costs[0].cpu_ms)
                table.rows.append([workload, server.name, cost.cpu_ms, times, cost.per_second, server.peak_mib()])
                table.bars.setdefault(workload, {})[server.name] = cost.cpu_ms
    yield table


def _workloads():
    for name, size in SIZES.items():
        stream = requests(*size)
        yield label(name), stream, stream
    yield "typical, as a Go template", go_template_requests(), requests(*SIZES["typical"])
    # Last, since loading the CEL library raises the peak memory of every row after it.
    yield "typical, with ${}", templated_requests(), requests(*SIZES["typical"])
