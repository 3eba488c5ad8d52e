"""`python -m tests.fuzz [TARGET] [SECONDS]` fuzzes one target, or each in turn. It needs the `fuzz` extra."""

import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["function"]):
    from tests.fuzz.targets import TARGETS


def fuzz(name, seconds):
    """Never returns: libFuzzer ends the process. A failing input is left in the temporary folder that it names."""
    target, seeds = TARGETS[name]
    corpus = Path(tempfile.mkdtemp(prefix=f"patchwork-fuzz-{name}-"))
    for index, seed in enumerate(seeds):
        (corpus / f"seed-{index}").write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=1024", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], target)
    atheris.Fuzz()


def main(arguments):
    seconds = arguments.pop() if arguments and arguments[-1].isdigit() else "30"
    if not arguments:
        failed = [name for name in TARGETS if subprocess.call([sys.executable, "-m", "tests.fuzz", name, seconds])]
        return f"Failed: {', '.join(failed)}" if failed else 0
    if len(arguments) > 1 or arguments[0] not in TARGETS:
        return f"Usage: python -m tests.fuzz [{'|'.join(TARGETS)}] [SECONDS]"
    return fuzz(arguments[0], seconds)


sys.exit(main(sys.argv[1:]))
