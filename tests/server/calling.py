"""What the server's tests share: a client, a steady load, a scraper, and a server with faults."""

import json
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import grpc
from crossplane.function.proto.v1.run_function_pb2_grpc import FunctionRunnerServiceStub
from prometheus_client.parser import text_string_to_metric_families

from tests.compose.harness import patch, request, template

SERVICES = [f"apiextensions.fn.proto.{version}.FunctionRunnerService" for version in ("v1", "v1beta1")]
SIMPLE = request(template(patch("spec.a")), spec={"a": 1})


def connect(address, *options):
    return grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0), *options])


def runner(channel):
    return FunctionRunnerServiceStub(channel).RunFunction


def tagged(tag, original=SIMPLE):
    copy = type(original)()
    copy.CopyFrom(original)
    copy.meta.tag = tag
    return copy


def faulty_program(folder, **lanes):
    """`patchwork`, with the faults of faults.py, and with these limits for its lanes."""
    program, script = folder / "patchwork", Path(__file__).with_name("faults.py")
    program.write_text(f"""#!/bin/sh\nLANES='{json.dumps(lanes)}' exec "{sys.executable}" "{script}" "$@"\n""")
    program.chmod(0o755)
    return program


def scrape(address):
    """`scrape(address)(name, **labels)` is the value of the sample with exactly those labels."""
    connection = HTTPConnection(address, timeout=60)
    connection.request("GET", "/metrics")
    families = text_string_to_metric_families(connection.getresponse().read().decode())
    connection.close()
    values = {(s.name, frozenset(s.labels.items())): s.value for family in families for s in family.samples}
    return lambda name, **labels: values[name, frozenset(labels.items())]


class Load:
    """Workers that each make one call after another, as Crossplane's do. A worker ends at its first error."""

    def __init__(self):
        self.answers, self.errors = [], []
        self.ending = threading.Event()

    def work(self, call):
        while not self.ending.is_set():
            try:
                self.answers.append(call())
            except grpc.RpcError as error:
                self.errors.append(error)
                return


@contextmanager
def steady_load(call, workers=16):
    load = Load()
    threads = [threading.Thread(target=load.work, args=[call]) for _ in range(workers)]
    for thread in threads:
        thread.start()
    try:
        yield load
    finally:
        load.ending.set()
        for thread in threads:
            thread.join()
