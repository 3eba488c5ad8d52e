"""A client that keeps its connection, as Crossplane does, still finds a new replica."""

import json
import socket
import socketserver
import struct
import threading

import pytest

from tests.server.calling import SERVICES, SIMPLE, connect, runner, scrape, steady_load
from tests.testbed.daemon import Daemon, free_port
from tests.testbed.function import PATCHWORK
from tests.testbed.waiting import wait_until

CROSSPLANE = {"loadBalancingConfig": [{"round_robin": {}}], "methodConfig": [{"name": [{}], "waitForReady": True}]}
CLIENT = [
    ("grpc.service_config", json.dumps(CROSSPLANE)),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.dns_min_time_between_resolutions_ms", 0),
]


class HeadlessService(socketserver.BaseRequestHandler):
    """Answers any DNS question for IPv4 addresses with the server's `hosts`."""

    def handle(self):
        query, sender = self.request
        question = query[12 : query.index(0, 12) + 5]
        hosts = list(self.server.hosts) if question.endswith(b"\0\1\0\1") else []
        header = query[:2] + struct.pack("!5H", 0x8580, 1, len(hosts), 0, 0)
        records = (struct.pack("!3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(host) for host in hosts)
        sender.sendto(header + question + b"".join(records), self.client_address)


@pytest.fixture
def dns():
    with socketserver.UDPServer(("127.0.0.1", 0), HeadlessService) as server:
        server.hosts = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def replicas(running, tmp_path, dns):
    """`replicas(age)` starts two on one port, of which DNS names the first. It gives a target, and their counts."""
    port, metrics_port = free_port(), free_port()
    hosts = ("127.0.0.1", "127.0.0.2")

    def calls():
        labels = {"grpc_type": "unary", "grpc_service": SERVICES[0], "grpc_method": "RunFunction"}
        return [scrape(f"{host}:{metrics_port}")("grpc_server_started_total", **labels) for host in hosts]

    def start(age):
        for host in hosts:
            flags = [f"--address={host}:{port}", f"--metrics-address={host}:{metrics_port}", "--insecure"]
            replica = running(Daemon(host, [PATCHWORK, *flags, f"--max-connection-age={age}"], tmp_path))
            wait_until("a replica to listen", lambda replica=replica: replica.log, lambda log: "Listening" in log)
        dns.hosts.append(hosts[0])
        return f"dns://127.0.0.1:{dns.server_address[1]}/function.test.:{port}", calls

    return start


def test_a_new_replica_gets_calls_once_the_connection_ages_and_none_fails(replicas, dns):
    target, calls = replicas(age=0.5)
    with connect(target, *CLIENT) as channel, steady_load(lambda: runner(channel)(SIMPLE, timeout=60), 8) as load:
        wait_until("the first replica to answer", lambda: len(load.answers))
        dns.hosts.append("127.0.0.2")
        first, _ = wait_until("the second to be found", calls, lambda counts: load.errors or counts[1])
        wait_until("both to share", calls, lambda counts: load.errors or min(counts[0] - first, counts[1]) > 500)
    assert load.errors == []
    assert sum(calls()) == len(load.answers)


def test_without_an_age_the_new_replica_is_never_found(replicas, dns):
    target, calls = replicas(age=0)
    with connect(target, *CLIENT) as channel:
        runner(channel)(SIMPLE, timeout=60)
        dns.hosts.append("127.0.0.2")
        for _ in range(500):
            runner(channel)(SIMPLE, timeout=60)
    assert calls() == [501, 0]
