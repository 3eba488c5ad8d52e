"""One module for each section. Its `run(bench)` yields tables, and its docstring says what they measure."""

from tests.bench.sections import check, memory, miss, requests, scale, startup, tools

SECTIONS = {
    module.__name__.rpartition(".")[2]: module for module in (requests, miss, startup, scale, memory, check, tools)
}
