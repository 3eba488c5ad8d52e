"""Server CPU per request, throughput and peak memory, by resources x patches in each."""

from tests.bench.section import Table, ratio
from tests.bench.servers import patchwork
from tests.bench.workloads import SIZES, label, requests


def run(bench):
    table = Table(["workload", "server", "CPU (ms)", "times Patchwork's", "requests/s", "peak memory (MiB)"])
    with patchwork() as ours:
        servers = [ours, *bench.peers]
        for name, size in SIZES.items():
            stream = requests(*size)
            costs = bench.race(*((server, stream) for server in servers))
            for server, cost in zip(servers, costs, strict=True):
                times = ratio(cost.cpu_ms, costs[0].cpu_ms)
                table.rows.append([label(name), server.name, cost.cpu_ms, times, cost.per_second, server.peak_mib()])
                table.bars.setdefault(label(name), {})[server.name] = cost.cpu_ms
    yield table
