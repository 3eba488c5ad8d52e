"""Runs `patchwork` with an engine that misbehaves when a request's tag asks it to."""

import time
from pathlib import Path

from function import fn
from function.main import main

run_plan = fn.run_plan


def misbehave(run):
    tag = run.request.meta.tag
    if tag == "crash":
        everything = run.request.SerializeToString()
        raise RuntimeError(everything) from ValueError(everything)
    if tag == "hold":
        Path("holding").touch()
        while Path("holding").exists():
            time.sleep(0.01)
    if tag == "slow":
        time.sleep(0.005)
    return run_plan(run)


if __name__ == "__main__":
    fn.run_plan = misbehave
    main()
