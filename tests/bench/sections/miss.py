"""Server CPU for a request whose input is not in the plan cache."""

from tests.bench.section import Table, ratio
from tests.bench.servers import patchwork
from tests.bench.workloads import SIZES, label, requests

NEVER_REPEATING = 10**8


def run(bench):
    table = Table(["workload", "hit (ms)", "miss (ms)"])
    peers = [bench.peer] if bench.peer else []
    for peer in peers:
        table.columns += [f"{peer.name} (ms)", f"miss / {peer.name}"]
    with patchwork() as ours:
        for name, size in SIZES.items():
            known, new = requests(*size), requests(*size, inputs=NEVER_REPEATING)
            hit, miss, *theirs = bench.race((ours, known), (ours, new), *((peer, known) for peer in peers))
            beside = [figure for cost in theirs for figure in (cost.cpu_ms, ratio(miss.cpu_ms, cost.cpu_ms))]
            table.rows.append([label(name), hit.cpu_ms, miss.cpu_ms, *beside])
    yield table
