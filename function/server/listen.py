"""Running the gRPC server until it is told to stop."""

import signal
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import grpc
from crossplane.function import logging, runtime
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from function.fn import SYSTEM
from function.server.calls import CallQueue
from function.server.interrupts import TICK
from function.server.lanes import Lanes
from function.server.memory import deepen_stack, tune_memory
from function.server.metrics import SERVICES
from function.server.service import Service
from function.server.templates_dir import TemplatesDir
from function.step.kind import Host
from function.values.limits import MIB

# For health checks and reflection.
_OTHER_CALL_THREADS = 4
# A request this far past the limit is still read, so that its sender gets a result that names the limit.
_OVERSIZE_MEGABYTES = 64
# Kubernetes allows 30 seconds.
_SHUTDOWN_SECONDS = 20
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
    max_connection_age: float
    templates_dir: str | None = None
    default_options: tuple[str, ...] = ()
    default_source: str | None = None
    ttl: int | None = None


def serve(settings: Settings) -> None:
    logging.configure(logging.Level.DEBUG if settings.debug else logging.Level.INFO)
    log = logging.get_logger()
    tune_memory()
    try:
        deepen_stack()
    except (OSError, ValueError) as error:
        log.warning("Cannot deepen the stack", error=str(error))
    # Every thread inherits this, so that a signal goes only to the one that asks for it.
    signal.pthread_sigmask(signal.SIG_BLOCK, (*_STOP_SIGNALS, TICK))
    for stop_signal in _STOP_SIGNALS:
        signal.signal(stop_signal, lambda *_: None)

    server = grpc.server(ThreadPoolExecutor(_OTHER_CALL_THREADS), options=_options(settings))
    service = Service(request_megabytes=settings.max_recv_message_size, debug=settings.debug, host=_host(settings))
    calls = CallQueue(server, service.methods())
    lanes = Lanes(calls, service)
    checks = health.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in SERVICES:
        checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection((*runtime.SERVICE_NAMES, health.SERVICE_NAME), server)
    _bind(server, settings)
    server.start()
    calls.start()
    if settings.metrics_address:
        try:
            service.metrics.serve(settings.metrics_address)
        except (OSError, OverflowError, ValueError) as error:
            log.warning("Cannot serve metrics", address=settings.metrics_address, error=str(error))
    log.info("Listening", address=settings.address, mtls=not settings.insecure)

    def stop_when_told() -> None:
        signal.sigwait(_STOP_SIGNALS)
        log.info("Stopping")
        checks.enter_graceful_shutdown()
        # A call that crosses our goodbye is cancelled, and each answer brings a new one. So none is answered meanwhile.
        with calls.holding():
            stopping = server.stop(_SHUTDOWN_SECONDS)
        stopping.wait()
        stopped.set()

    stopped = threading.Event()
    threading.Thread(target=stop_when_told, name="stop", daemon=True).start()
    # A fault in here ends the process, and Kubernetes starts another.
    lanes.run(until=stopped.is_set)


def _host(settings: Settings) -> Host:
    def folder(root: str, flag: str) -> TemplatesDir:
        templates = TemplatesDir(root, flag)
        if settings.tls_certs_dir and templates.holds(Path(settings.tls_certs_dir, "tls.key")):
            raise StartError(f"{flag} holds the TLS key, which a Composition could then read. Give another folder.")
        return templates

    named, default = settings.templates_dir, settings.default_source
    return replace(
        SYSTEM,
        read_templates=folder(named, "--templates-dir").read if named else None,
        read_default_templates=folder(default, "--default-source").read if default else None,
        default_options=settings.default_options,
        ttl=settings.ttl,
    )


def _options(settings: Settings) -> list[tuple[str, int]]:
    options = [
        ("grpc.max_receive_message_length", (settings.max_recv_message_size + _OVERSIZE_MEGABYTES) * MIB),
        # Otherwise a second server on the port would silently take half of the calls.
        ("grpc.so_reuseport", 0),
        # Stopping waits for a connection that never says anything.
        ("grpc.server_handshake_timeout_ms", 5000),
        # Otherwise gRPC widens each call's window until it has taken in requests that nothing has asked for.
        ("grpc.http2.bdp_probe", 0),
    ]
    if settings.max_connection_age:
        # Crossplane looks for new replicas only when a connection ends. Calls in flight are left to finish.
        options.append(("grpc.max_connection_age_ms", round(settings.max_connection_age * 1000)))
    return options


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
