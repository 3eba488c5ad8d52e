"""A real server under a cap on memory and CPU time. The kernel enforces the cap, so no test reads a clock."""

import os
import resource
from pathlib import Path

import grpc
import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.values.limits import MIB
from tests.compose.harness import Outcome, patch, request, template
from tests.testbed.function import Function

METHOD = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction"
# Each is on top of what the server has used so far. A request should take about 2 s at most; slow machines get room.
CPU_SECONDS = 10
MEMORY_BYTES = 768 * MIB


class CappedServer:
    def __init__(self, function):
        self._function = function

    def ask(self, message, times=1):
        """The Outcome of a request or of its bytes, once the server has shown that it still answers."""
        if self._function.process.poll() is not None:
            self._function.start()
        self._cap()
        # The channel takes 4 MiB, as Crossplane's does.
        with grpc.insecure_channel(self._function.address, [("grpc.enable_http_proxy", 0)]) as channel:
            call = channel.unary_unary(METHOD, response_deserializer=fnv1.RunFunctionResponse.FromString)
            for _ in range(times):
                outcome = Outcome(call(message if type(message) is bytes else message.SerializeToString(), timeout=300))
        assert "internal error" not in (outcome.fatal or ""), self._function.log_tail()
        assert Outcome(self._function.run(request(template(patch("spec.a")), spec={"a": 1}))).spec == {"a": 1}
        return outcome

    def _cap(self):
        pid = self._function.process.pid
        times = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        seconds = sum(map(int, times)) // os.sysconf("SC_CLK_TCK")
        data_bytes = int(Path(f"/proc/{pid}/statm").read_text().split()[5]) * resource.getpagesize()
        for kind, cap in (
            (resource.RLIMIT_CPU, seconds + CPU_SECONDS),
            (resource.RLIMIT_DATA, data_bytes + MEMORY_BYTES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.prlimit(pid, kind, (cap, resource.prlimit(pid, kind)[1]))


@pytest.fixture(scope="session")
def ask(tmp_path_factory):
    if not hasattr(resource, "prlimit"):
        pytest.skip("capping another process needs Linux")
    with Function(tmp_path_factory.mktemp("capped")) as function:
        yield CappedServer(function).ask
