"""Runs `patchwork` with an engine that misbehaves when a request's tag asks it to."""

import time
from dataclasses import replace
from pathlib import Path

from function.compose import step
from function.main import main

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
    return run_plan(plan, request, host)


if __name__ == "__main__":
    step.KIND = replace(step.KIND, run=misbehave)
    main()
