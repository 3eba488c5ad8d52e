"""Prometheus metrics, scraped from a real server."""

import socket
from pathlib import Path

import pytest

from tests.compose.harness import NAME, Outcome, obj, patch, request, template
from tests.server.calling import SERVICES, SIMPLE, connect, scrape
from tests.testbed import parts
from tests.testbed.daemon import free_port
from tests.testbed.function import Function

WARNED = request(template(patch("spec.absent", required=True)), observed={NAME: obj()})
INVALID = request(template(patch("spec.a", type="Unknown")))
CALLS = {SERVICES[0]: 5, SERVICES[1]: 1}


def labels(service):
    return {"grpc_type": "unary", "grpc_service": service, "grpc_method": "RunFunction"}


@pytest.fixture(scope="module")
def scrapes(tmp_path_factory):
    """Before any call, and after CALLS."""
    address = f"127.0.0.1:{free_port()}"
    with Function(tmp_path_factory.mktemp("serve"), "--metrics-address", address) as function:
        with connect(function.address) as channel:
            older = channel.unary_unary(f"/{SERVICES[1]}/RunFunction")
            channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=60)
            before = scrape(address)
            older(SIMPLE.SerializeToString(), timeout=60)
        for each in (SIMPLE, SIMPLE, WARNED, WARNED, INVALID):
            function.run(each)
        return before, scrape(address)


@pytest.mark.parametrize("service", SERVICES)
def test_calls_are_counted_from_zero_under_the_go_functions_names(scrapes, service):
    for metric, expected in zip(scrapes, (0, CALLS[service]), strict=True):
        for name in ("started", "msg_received", "msg_sent"):
            assert metric(f"grpc_server_{name}_total", **labels(service)) == expected
        assert metric("grpc_server_handled_total", grpc_code="OK", **labels(service)) == expected


@pytest.mark.parametrize("service", SERVICES)
def test_the_histogram_holds_every_call(scrapes, service):
    def histogram(part, **more):
        return scrapes[1](f"grpc_server_handling_seconds_{part}", **labels(service), **more)

    buckets = [histogram("bucket", le=bound) for bound in ("0.0005", "0.005", "0.05", "0.5", "5.0", "+Inf")]
    assert buckets == sorted(buckets)
    assert buckets[-1] == histogram("count") == CALLS[service]
    assert histogram("sum") > 0


def test_results_are_counted_by_severity(scrapes):
    counts = [scrapes[1]("patchwork_results_total", severity=name) for name in ("fatal", "warning", "normal")]
    assert counts == [1, 2, 0]


def test_the_plan_cache_reports_hits_misses_and_size(scrapes):
    before, after = scrapes
    assert (after("patchwork_plan_cache_hits_total"), after("patchwork_plan_cache_misses_total")) == (3, 3)
    assert before("patchwork_plan_cache_bytes") == 0 < after("patchwork_plan_cache_bytes")


def test_the_process_is_described(scrapes):
    assert scrapes[1]("process_resident_memory_bytes") > 0


@pytest.mark.parametrize("address", ["127.0.0.1:{taken}", "127.0.0.1:99999", "nonsense"])
def test_an_address_that_cannot_be_had_is_only_a_warning(serve, address):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        function = serve("--metrics-address", address.format(taken=taken.getsockname()[1]))
        assert Outcome(function.run(SIMPLE)).spec == {"a": 1}
    assert any("Cannot serve metrics" in line and '"warning"' in line for line in function.log.splitlines())


def test_an_address_with_no_host_is_served_on_both_ip_versions(serve):
    parts.require_isolation()
    port = free_port()
    serve("--metrics-address", f":{port}").run(SIMPLE)
    ipv6 = Path("/proc/net/if_inet6")
    for host in ["127.0.0.1", *(["[::1]"] if ipv6.exists() and ipv6.read_text() else [])]:
        assert scrape(f"{host}:{port}")("patchwork_plan_cache_misses_total") == 1


def test_an_empty_address_opens_no_port(serve):
    function = serve("--metrics-address", "")
    function.run(SIMPLE)
    process = Path(f"/proc/{function.process.pid}")
    owned = {str(descriptor.resolve().name) for descriptor in (process / "fd").iterdir()}
    rows = [line.split() for table in process.glob("net/tcp*") for line in table.read_text().splitlines()[1:]]
    listeners = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in owned]
    assert [int(local.split(":")[1], 16) for local in listeners] == [int(function.address.split(":")[1])]
    assert "metrics" not in function.log
