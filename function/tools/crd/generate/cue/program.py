"""Runs the `cue` program, and turns whatever goes wrong into one message."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from function.tools.report.problems import Location, Problem, UnusableError

_INSTALL = (
    "reading CUE needs the cue program on PATH. Install it with `brew install cue` or "
    "`go install cuelang.org/go/cmd/cue@latest`, or see https://cuelang.org/docs/introduction/installation/"
)
_POSITION = re.compile(r"^\s+(\S.*\.cue):(\d+):(\d+)$", re.MULTILINE)
_LONGEST_MESSAGE = 600


class CueError(UnusableError):
    """cue ran, and refused."""


@dataclass(frozen=True)
class Cue:
    """`target` is a file in the folder, or `.` for its package."""

    folder: Path
    target: str
    timeout: float

    def run(self, *arguments: str, about: str = "", advice: str = "") -> str:
        if not (program := shutil.which("cue")):
            raise UnusableError(Problem(None, _INSTALL))
        here = Location(str(self.folder / self.target))
        try:
            done = subprocess.run(
                [Path(program).absolute(), *arguments, self.target],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired:
            message = f"{about}cue did not finish in {self.timeout:g} seconds. --timeout gives it longer."
            raise UnusableError(Problem(here, message)) from None
        except OSError as error:
            raise UnusableError(Problem(here, f"cannot run {program}: {error.strerror}")) from None
        if done.returncode == 0:
            return done.stdout
        if position := _POSITION.search(done.stderr):
            here = Location(str(self.folder / position[1]), int(position[2]), int(position[3]))
        first = re.split(r"\n(?=\S)", _POSITION.sub("", done.stderr).strip())
        # A line that ends in a colon may only announce the next.
        reason = " ".join(" ".join(first[:2] if first[0].endswith(":") else first[:1]).split()).rstrip(":")
        reason = reason[:_LONGEST_MESSAGE] or f"it ended with status {done.returncode}"
        raise CueError(Problem(here, f"{about}cue: {reason}{advice}"))
