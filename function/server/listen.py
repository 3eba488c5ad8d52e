"""Running the gRPC server until it is told to stop."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import grpc
from crossplane.function import logging, runtime
from grpc_reflection.v1alpha import reflection

from function.server.service import Service
from function.values.limits import MIB

_WORKERS = 4
# protobuf's C parser recurses once for each level of a request, and takes up to 65,535 before we can count them.
_WORKER_STACK_BYTES = 64 * MIB
# A request this far past the limit is still read, so that its sender gets a result that names the limit.
_OVERSIZE_MEGABYTES = 64
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class StartError(Exception):
    """The server cannot start as it was asked to."""


@dataclass(frozen=True)
class Settings:
    debug: bool
    network: str
    address: str
    tls_certs_dir: str | None
    insecure: bool
    max_recv_message_size: int
    metrics_address: str


def serve(settings: Settings) -> None:
    logging.configure(logging.Level.DEBUG if settings.debug else logging.Level.INFO)
    log = logging.get_logger()
    service = Service(request_megabytes=settings.max_recv_message_size, debug=settings.debug)
    threading.stack_size(_WORKER_STACK_BYTES)
    server = grpc.server(
        ThreadPoolExecutor(_WORKERS),
        handlers=service.handlers(),
        options=[
            ("grpc.max_receive_message_length", (settings.max_recv_message_size + _OVERSIZE_MEGABYTES) * MIB),
            # Otherwise a second server on the port would silently take half of the calls.
            ("grpc.so_reuseport", 0),
        ],
    )
    reflection.enable_server_reflection(runtime.SERVICE_NAMES, server)
    _bind(server, settings)

    stopping = threading.Event()
    for stop_signal in _STOP_SIGNALS:
        signal.signal(stop_signal, lambda *_: stopping.set())
    server.start()
    log.info("Listening", address=settings.address, mtls=not settings.insecure)
    stopping.wait()
    log.info("Stopping")
    server.stop(runtime.SHUTDOWN_GRACE_PERIOD_SECONDS).wait()


def _bind(server: grpc.Server, settings: Settings) -> None:
    address = settings.address
    if settings.network == "unix":
        address = f"unix:{address}"
    elif address.startswith(":"):
        address = ("0.0.0.0" if settings.network == "tcp4" else "[::]") + address
    try:
        if settings.insecure:
            server.add_insecure_port(address)
        else:
            server.add_secure_port(address, _credentials(settings.tls_certs_dir))
    except RuntimeError:
        causes = "it is in use or is no HOST:PORT" + ("" if settings.insecure else ", or tls.crt and tls.key are bad")
        raise StartError(f"cannot listen at {settings.address}: {causes}.") from None


def _credentials(folder: str | None) -> grpc.ServerCredentials:
    if not folder:
        raise StartError(
            "no certificates. Give --tls-certs-dir or TLS_SERVER_CERTS_DIR; or, to try it out, --insecure."
        )
    try:
        return runtime.load_credentials(folder)
    except OSError as error:
        needs = "The folder must hold tls.crt, tls.key and ca.crt."
        raise StartError(f"cannot read {error.filename}: {error.strerror}. {needs}") from None
