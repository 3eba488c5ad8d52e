"""Server CPU per request and peak memory, by resources x patches in each, beside the function that does the same."""

from tests.bench.section import Table, ratio
from tests.bench.servers import patchwork
from tests.bench.workloads import SIZES, go_template_requests, label, requests, templated_requests


def run(bench):
    table = Table(["workload", "CPU (ms)", "requests/s", "peak memory (MiB)"])
    compares = bench.peer or bench.template_peer
    if compares:
        table.columns += ["beside", "its CPU (ms)", "its peak memory (MiB)", "ratio of CPU"]
    for workload, stream, peer, for_peer in _workloads(bench):
        with patchwork() as server:
            ours, *theirs = bench.race((server, stream), *([(peer, for_peer)] if peer else []))
            row = [workload, ours.cpu_ms, round(ours.per_second), round(server.peak_mib())]
        table.bars[workload] = {server.name: ours.cpu_ms}
        if peer:
            cpu_ms = table.bars[workload][peer.name] = theirs[0].cpu_ms
            row += [peer.name, cpu_ms, round(peer.peak_mib()), ratio(cpu_ms, ours.cpu_ms)]
        elif compares:
            row += [""] * 4
        table.rows.append(row)
    yield table


def _workloads(bench):
    """From the smallest, since a peer's peak memory stays from one to the next."""
    small, typical, large = (requests(*size) for size in SIZES.values())
    yield label("small"), small, bench.peer, small
    yield label("typical"), typical, bench.peer, typical
    yield "typical, with `${}`", templated_requests(), bench.peer, typical
    yield label("large"), large, bench.peer, large
    yield "typical, as a Go template", go_template_requests(), bench.template_peer, go_template_requests()
