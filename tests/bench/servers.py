"""Loading a server, and reading from /proc what that costs it."""

import os
import time
from collections import deque
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.server.calling import SERVICES, connect, scrape
from tests.testbed.daemon import free_port
from tests.testbed.function import Function

IN_FLIGHT = 8
MIB = 2**20


class Cost(NamedTuple):
    cpu_ms: float
    per_second: float


class Server:
    """One process, called over one connection."""

    def __init__(self, name, pid, address, metrics_address=None):
        self.name, self.pid, self.address = name, pid, address
        self.channel = connect(address, ("grpc.max_receive_message_length", -1))
        self._call = self.channel.unary_unary(f"/{SERVICES[0]}/RunFunction")
        self._proc = Path("/proc", str(pid))
        self._metrics_address = metrics_address

    def warm(self, requests, count):
        """Also makes sure that what is measured is work, and not a refusal."""
        for wire in islice(requests, count):
            response = fnv1.RunFunctionResponse.FromString(self._call(wire, timeout=60))
            if response.results or not response.desired.resources:
                raise SystemExit(f"{self.name} did not compose the request: {list(response.results)}")

    def drive(self, requests, *, count=1_000_000, seconds=3600):
        """Send requests until either bound is reached."""
        waiting, sent = deque(), 0
        cpu_before, began = self._cpu_seconds(), time.monotonic()
        for wire in islice(requests, count):
            waiting.append(self._call.future(wire, timeout=120))
            sent += 1
            if len(waiting) >= IN_FLIGHT:
                waiting.popleft().result()
            if time.monotonic() > began + seconds:
                break
        while waiting:
            waiting.popleft().result()
        return Cost(1000 * (self._cpu_seconds() - cpu_before) / sent, sent / (time.monotonic() - began))

    def resident_mib(self):
        return self._status_mib("VmRSS")

    def peak_mib(self):
        return self._status_mib("VmHWM")

    def metric(self, name):
        return scrape(self._metrics_address)(name)

    def _status_mib(self, name):
        fields = dict(line.split(":", 1) for line in (self._proc / "status").read_text().splitlines())
        return int(fields[name].removesuffix("kB")) / 1024

    def _cpu_seconds(self):
        # The program's name may hold spaces, so fields are counted from its closing bracket.
        user, system = (self._proc / "stat").read_text().rsplit(")", 1)[1].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def patchwork():
    """A fresh server, so that no section inherits another's cache or peak."""
    metrics = f"127.0.0.1:{free_port()}"
    with TemporaryDirectory() as folder, Function(Path(folder), "--metrics-address", metrics) as function:
        server = Server("Patchwork", function.process.pid, function.address, metrics)
        with server.channel:
            yield server
