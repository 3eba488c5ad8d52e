"""Prometheus metrics. Calls add to plain numbers, which cost far less than the client's own counters."""

import socket
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from function.fn import PlanCache

SERVICES = tuple(f"apiextensions.fn.proto.{version}.FunctionRunnerService" for version in ("v1", "v1beta1"))
METHOD = "RunFunction"

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)
_LABELS = ("grpc_type", "grpc_service", "grpc_method")
_SEVERITIES = {"fatal": fnv1.SEVERITY_FATAL, "warning": fnv1.SEVERITY_WARNING, "normal": fnv1.SEVERITY_NORMAL}


class Histogram:
    def __init__(self) -> None:
        self.seconds = 0.0
        self._counts = [0] * (len(_BUCKETS) + 1)

    def observe(self, seconds: float) -> None:
        self.seconds += seconds
        self._counts[bisect_left(_BUCKETS, seconds)] += 1

    def buckets(self) -> list[tuple[str, float]]:
        return list(zip([*map(str, _BUCKETS), "+Inf"], accumulate(self._counts), strict=True))


class Calls:
    """The calls to one service."""

    def __init__(self) -> None:
        self.started = 0
        self.by_code = dict.fromkeys(("OK", "Canceled", "DeadlineExceeded", "ResourceExhausted"), 0)
        self.latency = Histogram()

    def finish(self, code: str, seconds: float) -> None:
        self.by_code[code] += 1
        self.latency.observe(seconds)


class Metrics(Collector):
    def __init__(self, cache: PlanCache) -> None:
        self.calls = {service: Calls() for service in SERVICES}
        self.results: Counter[int] = Counter()
        self.waiting = Histogram()
        self.slow_calls = 0
        self.depths: Callable[[], dict[str, int]] = dict
        self._cache = cache

    def serve(self, address: str) -> None:
        """Serve from a thread of its own. OSError or ValueError if the address cannot be had."""
        host, _, port = address.rpartition(":")
        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        every_host = "::" if socket.has_dualstack_ipv6() else "0.0.0.0"
        start_http_server(int(port), host.strip("[]") or every_host, registry)

    def collect(self) -> Iterator[Metric]:
        yield from self._grpc()
        yield from self._queue()
        results = CounterMetricFamily("patchwork_results", "Results returned, by severity.", labels=["severity"])
        for name, severity in _SEVERITIES.items():
            results.add_metric([name], self.results[severity])
        yield results
        yield CounterMetricFamily("patchwork_plan_cache_hits", "Requests whose input was known.", self._cache.hits)
        yield CounterMetricFamily("patchwork_plan_cache_misses", "Inputs compiled.", self._cache.misses)
        yield GaugeMetricFamily(
            "patchwork_plan_cache_bytes", "Memory of the cached plans, estimated.", self._cache.size
        )

    def _queue(self) -> Iterator[Metric]:
        depth = GaugeMetricFamily("patchwork_queue_depth", "Calls that wait, by lane.", labels=["lane"])
        for lane, count in self.depths().items():
            depth.add_metric([lane], count)
        yield depth
        yield HistogramMetricFamily(
            "patchwork_queue_wait_seconds", "Time from arrival to run.", self.waiting.buckets(), self.waiting.seconds
        )
        yield CounterMetricFamily("patchwork_slow_calls", "Calls run in the slow lane.", self.slow_calls)

    def _grpc(self) -> Iterator[Metric]:
        """Named as function-patch-and-transform's are. A fatal result is a call that went well: its code is OK."""
        started = CounterMetricFamily("grpc_server_started", "Calls started.", labels=_LABELS)
        received = CounterMetricFamily("grpc_server_msg_received", "Requests received.", labels=_LABELS)
        sent = CounterMetricFamily("grpc_server_msg_sent", "Responses sent.", labels=_LABELS)
        handled = CounterMetricFamily("grpc_server_handled", "Calls completed.", labels=(*_LABELS, "grpc_code"))
        latency = HistogramMetricFamily("grpc_server_handling_seconds", "Time from arrival to answer.", labels=_LABELS)
        for service, calls in self.calls.items():
            labels = ("unary", service, METHOD)
            started.add_metric(labels, calls.started)
            received.add_metric(labels, calls.by_code["OK"])
            sent.add_metric(labels, calls.by_code["OK"])
            for code, count in calls.by_code.items():
                handled.add_metric((*labels, code), count)
            latency.add_metric(labels, calls.latency.buckets(), calls.latency.seconds)
        yield from (started, received, sent, handled, latency)
