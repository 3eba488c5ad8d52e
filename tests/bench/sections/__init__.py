"""One module for each section. Its `run(bench)` yields tables, and its docstring says what they measure."""

from tests.bench.sections import check, growth, inputs, memory, miss, requests, startup, tools

SECTIONS = {
    module.__name__.rpartition(".")[2]: module
    for module in (requests, miss, growth, inputs, startup, memory, check, tools)
}
