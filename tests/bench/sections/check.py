"""Wall time of `patchwork check`, start-up included, beside a folder of large CRDs."""

import os
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from function.tools.files.writer import to_yaml
from tests.bench.section import Table
from tests.paths import ROOT
from tests.testbed.function import PATCHWORK

EXAMPLE = ROOT / "example/bucket"
# The example composes these, so they are parsed.
KINDS = ["Bucket", "BucketVersioning", "BucketLifecycleConfiguration"]
CALLS = {
    "1 Composition, no CRDs": "one",
    "1 Composition, CRDs by --schemas": "one --schemas crds",
    "1 Composition, CRDs among the paths": "one crds",
    "{many} Compositions, CRDs by --schemas": "many --schemas crds",
}


def run(bench):
    crds, many = (5, 2) if bench.quick else (1000, 500)
    with TemporaryDirectory() as name:
        folder = Path(name)
        crd = _crd()
        kinds = KINDS + [f"Other{number}" for number in range(crds - len(KINDS))]
        _save(folder / "crds", [crd.replace("KIND", kind) for kind in kinds])
        composition, xrd = ((EXAMPLE / file).read_text() for file in ("composition.yaml", "xrd.yaml"))
        _save(folder / "one", [xrd, composition])
        _save(folder / "many", [xrd, *[composition] * many])
        # The first call compiles.
        _seconds(folder, "one")
        rows = [
            [label.format(many=many), median(_seconds(folder, call) for _ in range(bench.rounds))]
            for label, call in CALLS.items()
        ]
    yield Table([f"with {crds:,} CRDs of {len(crd) // 1000} kB", "median (s)"], rows)


def _crd():
    fields = {f"field{number}": {"type": "string", "description": "Some kind of text. " * 10} for number in range(300)}
    spec = {"type": "object", "properties": fields, "x-kubernetes-preserve-unknown-fields": True}
    root = {"type": "object", "properties": {"spec": spec}, "x-kubernetes-preserve-unknown-fields": True}
    versions = [{"name": "v1beta1", "schema": {"openAPIV3Schema": root}}]
    spec = {"group": "s3.aws.m.upbound.io", "names": {"kind": "KIND"}, "versions": versions}
    return to_yaml([{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}])


def _save(folder, texts):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.yaml").write_text(text)


def _seconds(folder, call):
    env = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    began = time.monotonic()
    done = subprocess.run([PATCHWORK, "check", *call.split()], cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode > 1 or "checked" not in done.stderr:
        raise SystemExit(done.stderr)
    return time.monotonic() - began
