"""Runs `patchwork` with an engine that misbehaves when a request's tag asks it to.

LANES in the environment overrides the limits of the lanes, as JSON.
"""

import json
import os
import re
import time
from dataclasses import replace
from pathlib import Path

from function.compose import step
from function.main import main
from function.server import lanes

run_plan = step.KIND.run


def misbehave(plan, request, host):
    tag = request.meta.tag
    if tag == "crash":
        everything = request.SerializeToString()
        raise RuntimeError(everything) from ValueError(everything)
    if tag == "hold":
        Path("holding").touch()
        while Path("holding").exists():
            time.sleep(0.01)
    if tag == "slow":
        time.sleep(0.005)
    if tag.startswith("spin"):
        spin(tag)
    if tag == "backtrack":
        re.match("(a*)*b", "a" * 100)
    if tag == "hoard":
        hoard = []
        while True:
            hoard.append([str(number) for number in range(1000)])
    return run_plan(plan, request, host)


def spin(tag):
    """Work that nothing counts: for longer than a quick call may, and until there is a file `go`."""
    Path(f"started-{tag}").touch()
    end = time.thread_time() + 10 * lanes.QUICK_SECONDS
    while time.thread_time() < end or not Path("go").exists():
        sum(range(10_000))
    with Path("finished").open("a") as finished:
        print(tag, file=finished)


if __name__ == "__main__":
    step.KIND = replace(step.KIND, run=misbehave)
    vars(lanes).update(json.loads(os.environ["LANES"]))
    main()
