"""The benchmark runs. Its figures are not judged here."""

import itertools
import subprocess
import sys
from xml.etree import ElementTree

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.bench import workloads
from tests.bench.sections import SECTIONS
from tests.bench.sections.growth import GROWING
from tests.paths import ROOT


def test_the_templated_workload_composes_what_the_typical_one_does(serve, monkeypatch):
    monkeypatch.setattr(workloads, "_serials", itertools.repeat(7))
    server, streams = serve(), (workloads.requests(*workloads.SIZES["typical"]), workloads.templated_requests())
    patched, templated = (server.run(fnv1.RunFunctionRequest.FromString(next(stream))) for stream in streams)
    assert len(patched.desired.resources) == 10
    assert templated.desired == patched.desired


def test_the_go_template_workload_composes_ready_resources(serve):
    response = serve().run(fnv1.RunFunctionRequest.FromString(next(workloads.go_template_requests())))
    assert [each.ready for each in response.desired.resources.values()] == [fnv1.READY_TRUE] * 10


def test_each_growing_workload_composes_as_many_resources_as_asked(serve):
    server = serve()
    for stream_of in GROWING.values():
        response = server.run(fnv1.RunFunctionRequest.FromString(next(stream_of(3))))
        assert sorted(response.desired.resources) == ["db-0", "db-1", "db-2"]


def test_every_section_prints_a_table_and_the_chart_shows_the_peer(serve, tmp_path):
    peer, chart = serve(), tmp_path / "chart.svg"
    where = f"{peer.process.pid}@{peer.address}"
    flags = ["--quick", f"--peer={where}", "--peer-name=<twin>", f"--go-templating={where}", f"--svg={chart}"]
    command = [sys.executable, "-m", "tests.bench", *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    printed = done.stdout.split("## ")[1:]
    assert [section.split()[0] for section in printed] == list(SECTIONS)
    assert all("| ---" in section for section in printed)
    labels = {text.rpartition(" ms, ")[2] for text in ElementTree.parse(chart).getroot().itertext()}
    assert {"Patchwork", "<twin>", "function-go-templating", "large (60 x 10)"} <= labels
