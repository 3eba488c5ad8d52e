"""Starts functions as containers, with `docker` or `podman`, and cleans them up when the command ends."""

import shutil
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from function.tools.pipeline.remote.runtimes import DOCKER, LOOPBACK, PORT, ContainerSpec
from function.tools.report.problems import Problem
from function.values.hints import quote

_ENGINES = ("docker", "podman")
_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_CLEANUPS = {"Remove": ("rm", "--force"), "Stop": ("stop",)}
_CLEANUP_SECONDS = 60
_SECONDS_BETWEEN_LOOKS = 1
_LINES_QUOTED = 10


class StartError(Exception):
    """Says why a container is not serving, and what to do about it."""


class Containers:
    """The containers of one command. Functions with the same settings share one. Use it in a `with`."""

    def __init__(self, warn: Callable[[Problem], None]) -> None:
        self._warn = warn
        self._addresses: dict[ContainerSpec, str] = {}
        self._started: list[_Container] = []
        self._signals = ExitStack()

    def __enter__(self) -> "Containers":
        return self

    def __exit__(self, *_: object) -> None:
        with self._signals:
            if self._started:
                # A second Ctrl-C must not leave the rest running.
                self._handle([signal.SIGINT, *_ENDING], signal.SIG_IGN)
            while self._started:
                if failure := self._started.pop().clean_up():
                    self._warn(Problem(None, failure, "warning"))

    def address_of(self, spec: ContainerSpec, timeout: float) -> str:
        """Starts the container on first use. `timeout` is for it to listen, and does not count pulling its image."""
        if spec not in self._addresses:
            engine = next(filter(shutil.which, _ENGINES), None)
            if engine is None:
                raise StartError("it runs as a container, and neither docker nor podman is on PATH. Install one")
            if not self._started:
                # By default these end the process without unwinding it.
                fatal = [each for each in _ENDING if signal.getsignal(each) == signal.SIG_DFL]
                self._handle(fatal, lambda number, _: sys.exit(128 + number))
            container = _Container(engine, spec)
            # Listed before it exists, since Ctrl-C can come at any moment.
            self._started.append(container)
            self._addresses[spec] = container.start(timeout)
        return self._addresses[spec]

    def _handle(self, numbers: list[int], handler: Any) -> None:
        for number in numbers:
            self._signals.callback(signal.signal, number, signal.signal(number, handler))


class _Container:
    def __init__(self, engine: str, spec: ContainerSpec) -> None:
        self._engine, self._spec = engine, spec
        self._name = spec.name or f"patchwork-{uuid.uuid4().hex[:12]}"
        self._has_run = False

    def start(self, timeout: float) -> str:
        """Gives the address at which it serves."""
        # Importing gRPC takes longer than most renders.
        from function.tools.pipeline.remote.calls import is_serving

        spec = self._spec
        if spec.name and self._state():
            self._require("start", self._name, advice="Remove that container")
        else:
            if spec.network == "host" and is_serving(self._address(), _SECONDS_BETWEEN_LOOKS / 4):
                raise StartError(
                    f"on the host's network it needs {self._address()}, where another function already answers. "
                    f"Stop that one, or remove the annotation {DOCKER}network"
                )
            advice = f"Check that `{self._engine} pull {spec.image}` works, or name another image in {DOCKER}image"
            self._require("run", *self._run_flags(), spec.image, "--insecure", advice=advice)
        self._has_run = True
        address, deadline = self._address(), time.monotonic() + timeout
        while not is_serving(address, _SECONDS_BETWEEN_LOOKS):
            self._require_running()
            if time.monotonic() > deadline:
                raise StartError(f"its container does not answer at {address}.{self._log()}Raise --timeout")
        return address

    def clean_up(self) -> str | None:
        """Gives the reason if the container is left behind."""
        if not (command := _CLEANUPS.get(self._spec.cleanup)):
            return None
        try:
            done = self._call(*command, self._name, timeout=_CLEANUP_SECONDS)
            if done.returncode == 0 or not self._has_run:
                return None
            reason = done.stderr
        except (StartError, subprocess.TimeoutExpired) as error:
            reason = str(error)
        return f"a container is left.{_quoted(reason)}Run: {self._engine} {' '.join(command)} {self._name}"

    def _run_flags(self) -> list[str]:
        spec = self._spec
        reach = f"--network={spec.network}" if spec.network else f"--publish={_bracketed(spec.publish_address)}::{PORT}"
        return ["--detach", f"--name={self._name}", f"--pull={spec.pull}", reach, *(f"--env={x}" for x in spec.env)]

    def _address(self) -> str:
        spec = self._spec
        if spec.network == "host":
            return f"{_bracketed(spec.target or LOOPBACK)}:{PORT}"
        if spec.network:
            return f"{self._name}:{PORT}"
        published = self._call("port", self._name, f"{PORT}/tcp").stdout.split()
        if not published:
            self._require_running()
            raise StartError(f"its container {quote(self._name)} does not publish port {PORT}. Remove that container")
        host, _, port = published[0].rpartition(":")
        host = {"0.0.0.0": LOOPBACK, "[::]": "[::1]"}.get(host, host)
        return f"{_bracketed(spec.target) or host}:{port}"

    def _state(self) -> str:
        """Whether it is running, as "true" or "false". Empty if there is no such container."""
        done = self._call("container", "inspect", "--format={{.State.Running}}", self._name)
        return "" if done.returncode else done.stdout.strip()

    def _require_running(self) -> None:
        if self._state() == "false":
            raise StartError(f"its container stopped.{self._log()}Check that {self._spec.image} is a function")

    def _log(self) -> str:
        done = self._call("logs", f"--tail={_LINES_QUOTED}", self._name)
        return _quoted(done.stdout + done.stderr)

    def _require(self, command: str, *arguments: str, advice: str) -> None:
        done = self._call(command, *arguments)
        if done.returncode:
            raise StartError(f"`{self._engine} {command}` failed.{_quoted(done.stderr)}{advice}")

    def _call(self, *arguments: str, timeout: float | None = None) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self._engine, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
                check=False,
                # Out of reach of the terminal's Ctrl-C, which would stop a cleanup too.
                start_new_session=True,
            )
        except OSError as error:
            raise StartError(f"{self._engine} cannot be run: {error.strerror}. Repair it") from None


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _quoted(output: str) -> str:
    """The end of a program's output, as lines of a message that then goes on."""
    return "".join(f"\n  | {line}" for line in output.strip().splitlines()[-_LINES_QUOTED:]) + "\n  "
