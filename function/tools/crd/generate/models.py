"""Reads a kind from a pydantic model, which is imported in a process of its own so that it can be given up on."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from function.tools.crd.generate.kinds import Kind
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json

SETTINGS = ("group", "kind", "version", "plural", "scope")


def read_model(source: str, flags: dict[str, str], timeout: float) -> Kind:
    """`source` is `module:Model` or `file.py:Model`. The flags win over the class's attributes."""
    where, found = Location(source), _describe(source, timeout)
    settings = found["settings"] | flags
    for key in ("group", "version"):
        if not settings.get(key):
            message = f'the {key} is missing. Pass --{key}, or give the class `{key}: ClassVar[str] = "..."`.'
            raise UnusableError(Problem(where, message))
    return Kind(
        where,
        name=settings["kind"],
        group=settings["group"],
        plural=settings.get("plural", ""),
        scope=settings.get("scope", ""),
        current=settings["version"],
        schemas={settings["version"]: found["schema"]},
    )


def _describe(source: str, timeout: float) -> Json:
    where = Location(source)
    with TemporaryDirectory(prefix="patchwork-") as scratch:
        answer = Path(scratch, "answer.json")
        script = Path(__file__).with_name("models_child.py")
        quiet = subprocess.DEVNULL
        try:
            # -P keeps the script's neighbours from hiding the user's modules.
            command = [sys.executable, "-P", "-B", str(script), source, str(answer), *SETTINGS]
            done = subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=timeout)
        except subprocess.TimeoutExpired:
            message = f"importing this did not finish in {timeout:g} seconds. --timeout gives it longer."
            raise UnusableError(Problem(where, message)) from None
        if not answer.exists():
            raise UnusableError(Problem(where, f"importing this ended Python with status {done.returncode}"))
        found = json.loads(answer.read_bytes())
    if "error" in found:
        raise UnusableError(Problem(Location(*found["place"]) if found["place"] else where, found["error"]))
    return found
