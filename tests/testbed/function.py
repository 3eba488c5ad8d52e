"""A real `patchwork serve` on a free loopback port."""

import sys
from pathlib import Path

import grpc
from crossplane.function.proto.v1 import run_function_pb2_grpc

from tests.testbed.daemon import Daemon, free_port, listening

PATCHWORK = Path(sys.executable).with_name("patchwork")


class Function(Daemon):
    """Serves without metrics and without TLS, unless `flags` or `env` ask for them."""

    def __init__(self, folder, *flags, env=None, program=PATCHWORK):
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        tls = "TLS_SERVER_CERTS_DIR" in (env or {}) or any(str(flag).startswith("--tls-") for flag in flags)
        command = [program, "serve", "--address", self.address, "--metrics-address", "", *flags]
        if not tls:
            command.append("--insecure")
        super().__init__("patchwork", command, folder, ready=lambda: listening(port), env=env)

    def run(self, request, credentials=None):
        """One RunFunction call on a connection of its own, in plain text unless given channel credentials."""
        options = [("grpc.enable_http_proxy", 0)]
        if credentials is None:
            channel = grpc.insecure_channel(self.address, options)
        else:
            channel = grpc.secure_channel(self.address, credentials, options)
        with channel:
            return run_function_pb2_grpc.FunctionRunnerServiceStub(channel).RunFunction(request, timeout=60)
