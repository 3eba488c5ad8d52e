"""A client to run inside a container's network namespace, which the tests' own process cannot reach."""

import socket
import sys
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

import grpc

HOST = "127.0.0.1"
RUN_FUNCTION = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction"


def call(port, certificates):
    files = [Path(certificates, name).read_bytes() for name in ("ca.crt", "tls.key", "tls.crt")]
    options = [("grpc.enable_http_proxy", 0)]
    with grpc.secure_channel(f"{HOST}:{port}", grpc.ssl_channel_credentials(*files), options) as channel:
        return channel.unary_unary(RUN_FUNCTION)(sys.stdin.buffer.read(), timeout=60)


def get(port, path):
    connection = HTTPConnection(HOST, port, timeout=60)
    connection.request("GET", path)
    response = connection.getresponse()
    assert response.status == HTTPStatus.OK, response.status
    return response.read()


def connect(port):
    socket.create_connection((HOST, port), timeout=60).close()
    return b""


if __name__ == "__main__":
    action, port, *rest = sys.argv[1:]
    sys.stdout.buffer.write({"call": call, "get": get, "connect": connect}[action](int(port), *rest))
