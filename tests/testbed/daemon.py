"""A background program that logs to a file, can be restarted, and does not outlive the tests."""

import os
import shutil
import signal
import socket
import subprocess

import pytest

from tests.testbed.waiting import wait_until

# The kernel then kills the child even when pytest dies without running its teardown.
DIE_WITH_PARENT = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []

_ports_given = set()


def free_port():
    """A loopback port that is unused, and was not promised to a program that is stopped or still starting."""
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Daemon:
    """Runs `command` in `folder`, which also holds its log. As a context manager, it starts and stops."""

    def __init__(self, name, command, folder, *, ready=lambda: True, env=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.name = name
        self.log_path = folder / f"{name}.log"
        self.process = None
        self._command = [str(word) for word in command]
        self._ready = ready
        self._env = {**os.environ, **(env or {})}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        """Standard output and standard error so far, across restarts."""
        return self.log_path.read_text(errors="replace")

    def log_tail(self, lines=20):
        return "\n".join([f"--- the end of {self.log_path}", *self.log.splitlines()[-lines:]])

    def start(self):
        """Start the program, or start it again on the same ports, and wait until it is ready."""
        assert self.process is None or self.process.poll() is not None, f"{self.name} is already running"
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                [*DIE_WITH_PARENT, *self._command],
                cwd=self.log_path.parent,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            wait_until(f"{self.name} to start", self._started, explain=self.log_tail)
        except BaseException:
            self.kill()
            raise

    def check_alive(self):
        if self.process.poll() is not None:
            pytest.fail(f"{self.name} exited with status {self.process.returncode}\n{self.log_tail()}")

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(timeout=60)

    def kill(self):
        """Send SIGKILL to the program and its children."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _started(self):
        self.check_alive()
        return self._ready()
