"""Running the gRPC server until it is told to stop."""

import asyncio
import signal
import ssl
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import grpc
from crossplane.function import logging, runtime
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from function.server.memory import tune_memory
from function.server.metrics import SERVICES
from function.server.service import Service
from function.values.limits import MIB

# protobuf's C parser recurses once for each level of a request, and takes up to 65,535 before we can count them.
_STACK_BYTES = 64 * MIB
# A request this far past the limit is still read, so that its sender gets a result that names the limit.
_OVERSIZE_MEGABYTES = 64
# Kubernetes allows 30 seconds.
_SHUTDOWN_SECONDS = 20
_LULL_SECONDS, _MOST_LULL_CHECKS = 0.1, 20
_GOODBYE_SECONDS = 0.1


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
    max_connection_age: float


def serve(settings: Settings) -> None:
    logging.configure(logging.Level.DEBUG if settings.debug else logging.Level.INFO)
    tune_memory()
    stop: Future[None] = Future()
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: None if stop.done() else stop.set_result(None))
    # Only a new thread can be given a larger stack.
    threading.stack_size(_STACK_BYTES)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _serve_until(stop, settings)).result()


async def _serve_until(stop: Future[None], settings: Settings) -> None:
    log = logging.get_logger()
    server = grpc.aio.server(options=_options(settings))
    service = Service(request_megabytes=settings.max_recv_message_size, debug=settings.debug)
    service.add_to(server)
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in SERVICES:
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection((*runtime.SERVICE_NAMES, health.SERVICE_NAME), server)
    _bind(server, settings)
    if settings.metrics_address:
        try:
            service.metrics.serve(settings.metrics_address)
        except (OSError, OverflowError, ValueError) as error:
            log.warning("Cannot serve metrics", address=settings.metrics_address, error=str(error))

    await server.start()
    log.info("Listening", address=settings.address, mtls=not settings.insecure)
    await asyncio.wrap_future(stop)
    log.info("Stopping")
    await checks.enter_graceful_shutdown()
    # Stopping cancels the calls that gRPC has queued but not yet handed over, and each answer brings a new call.
    # So take calls in without answering until none arrives, and answer once clients have been told to go elsewhere.
    service.gate = asyncio.Event()
    await _wait_for_lull(service)
    asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, service.gate.set)
    await server.stop(_SHUTDOWN_SECONDS)


async def _wait_for_lull(service: Service) -> None:
    for _ in range(_MOST_LULL_CHECKS):
        before = service.metrics.started()
        await asyncio.sleep(_LULL_SECONDS)
        if service.metrics.started() == before:
            return


def _options(settings: Settings) -> list[tuple[str, int]]:
    options = [
        ("grpc.max_receive_message_length", (settings.max_recv_message_size + _OVERSIZE_MEGABYTES) * MIB),
        # Otherwise a second server on the port would silently take half of the calls.
        ("grpc.so_reuseport", 0),
    ]
    if settings.max_connection_age:
        # Crossplane looks for new replicas only when a connection ends. Calls in flight are left to finish.
        options.append(("grpc.max_connection_age_ms", round(settings.max_connection_age * 1000)))
    return options


def _bind(server: grpc.aio.Server, settings: Settings) -> None:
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
        raise StartError(f"cannot listen at {settings.address}: it is in use, or is no HOST:PORT.") from None


def _credentials(folder: str | None) -> grpc.ServerCredentials:
    if not folder:
        raise StartError(
            "no certificates. Give --tls-certs-dir or TLS_SERVER_CERTS_DIR; or, to try it out, --insecure."
        )
    try:
        credentials = runtime.load_credentials(folder)
    except OSError as error:
        needs = "The folder must hold tls.crt, tls.key and ca.crt."
        raise StartError(f"cannot read {error.filename}: {error.strerror}. {needs}") from None
    # gRPC would start with some bad files, and then refuse every client.
    check, files = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), "ca.crt"
    try:
        check.load_verify_locations(Path(folder, "ca.crt"))
        files = "tls.crt and tls.key"
        check.load_cert_chain(Path(folder, "tls.crt"), Path(folder, "tls.key"), password="")
    except ssl.SSLError:
        raise StartError(f"cannot use {files} in {folder}: expected PEM, and a key that fits.") from None
    return credentials
