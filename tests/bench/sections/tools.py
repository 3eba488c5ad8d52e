"""The command-line tools as whole commands, start-up included, beside the real CLI's render where it can run."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from function.input.resources import OUR_HEADER
from function.tools.files.writer import to_yaml
from tests.bench.section import Table
from tests.paths import ROOT
from tests.testbed import parts
from tests.testbed.daemon import free_port, listening
from tests.testbed.function import PATCHWORK

BUCKET = ROOT / "example" / "bucket"
EXAMPLE = [BUCKET / "xr.yaml", BUCKET / "composition.yaml"]
XRD = ["--xrd", BUCKET / "xrd.yaml"]
TYPE = {"apiVersion": "example.org/v1", "kind": "Store"}
# Only on Linux does simulate use more than one.
ONE_CORE = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if sys.platform == "linux" else []


def run(bench):
    xrs, tests, tries, rounds = (10, 5, 2, 1) if bench.quick else (1000, 500, 50, bench.rounds)
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_workload(folder, xrs, tests)
        env = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}

        def row(title, *command, status=0):
            # The first run compiles.
            _, *times = [_seconds(command, folder, env, status) for _ in range(1 + rounds)]
            return [title, min(times), median(times)]

        simulate = "simulate", "old.yaml", "xrd.yaml", f"--tries={tries}"
        rows = [
            row("`render` of example/bucket", PATCHWORK, "render", *EXAMPLE, *XRD),
            row("`explain` of example/bucket", PATCHWORK, "explain", *EXAMPLE, *XRD),
            row(
                f"`diff`, {xrs:,} XRs of 10 resources", PATCHWORK, "diff", "old.yaml", "new.yaml", "xrs.yaml", status=1
            ),
            row(f"`test`, {tests} tests", PATCHWORK, "test", "store.test.yaml"),
            row(f"`simulate`, {tries} XRs of 10 resources, on one core", *ONE_CORE, PATCHWORK, *simulate),
            *_real_render(folder, row),
        ]
    yield Table(["command", "fastest (s)", "median (s)"], rows)


def write_workload(folder, xrs, tests):
    fleet = [
        {**TYPE, "metadata": {"name": f"store-{n}"}, "spec": {"region": f"eu-{n % 3}", "size": n, "team": "shop"}}
        for n in range(xrs)
    ]
    cases = [
        {"name": f"size {n}", "xr": xr, "expect": {"resources": {"db-0": {"spec": {"forProvider": {"size": 2 * n}}}}}}
        for n, xr in enumerate(fleet[:tests])
    ]
    files = {
        "old.yaml": _composition(2),
        "xrd.yaml": _definition(),
        "new.yaml": _composition(3),
        "xrs.yaml": {"apiVersion": "v1", "kind": "List", "items": fleet},
        "store.test.yaml": {"composition": "old.yaml", "tests": cases},
    }
    for name, document in files.items():
        (folder / name).write_text(to_yaml([document]))


def _definition():
    def fields(**types):
        return {"type": "object", "properties": {name: {"type": each} for name, each in types.items()}}

    parts = {
        "spec": fields(region="string", team="string", size="integer"),
        "status": fields(**{f"db{n}": "string" for n in range(10)}),
    }
    schema = {"openAPIV3Schema": {"type": "object", "properties": parts}}
    spec = {
        "group": "example.org",
        "names": {"kind": "Store", "plural": "stores"},
        "versions": [{"name": "v1", "served": True, "referenceable": True, "schema": schema}],
    }
    header = {"apiVersion": "apiextensions.crossplane.io/v2", "kind": "CompositeResourceDefinition"}
    return header | {"metadata": {"name": "stores.example.org"}, "spec": spec}


def _composition(factor):
    """The first resource's size depends on `factor`."""

    def template(n):
        multiply = {"type": "math", "math": {"type": "Multiply", "multiply": 2 if n else factor}}
        patches = [
            {"fromFieldPath": "spec.region", "toFieldPath": "spec.forProvider.region"},
            {"fromFieldPath": "spec.team", "toFieldPath": "spec.forProvider.tags.team"},
            {"fromFieldPath": "spec.size", "toFieldPath": "spec.forProvider.size", "transforms": [multiply]},
            {"type": "ToCompositeFieldPath", "fromFieldPath": "status.atProvider.id", "toFieldPath": f"status.db{n}"},
        ]
        base = {"apiVersion": "sql.example.org/v1", "kind": "Database", "spec": {"forProvider": {"engine": "postgres"}}}
        return {"name": f"db-{n}", "base": base, "patches": patches}

    given = {"apiVersion": OUR_HEADER, "kind": "Resources", "resources": [template(n) for n in range(10)]}
    step = {"step": "compose", "functionRef": {"name": "function-patchwork"}, "input": given}
    spec = {"compositeTypeRef": TYPE, "mode": "Pipeline", "pipeline": [step]}
    return {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": "s"},
        "spec": spec,
    }


def _real_render(folder, row):
    """Crossplane listens on every interface, so it runs only where there is just loopback."""
    cli, core = parts.CACHE / "cli/crossplane", parts.CACHE / "core/crossplane"
    if not (cli.exists() and core.exists() and parts.interfaces_up() == ["lo"]):
        return []
    port = free_port()
    runtime = "render.crossplane.io/runtime"
    annotations = {runtime: "Development", f"{runtime}-development-target": f"127.0.0.1:{port}"}
    function = {
        "apiVersion": "pkg.crossplane.io/v1",
        "kind": "Function",
        "metadata": {"name": "function-patchwork", "annotations": annotations},
        "spec": {"package": "example.org/function-patchwork:v0"},
    }
    (folder / "functions.yaml").write_text(to_yaml([function]))
    serve = [PATCHWORK, "--insecure", f"--address=127.0.0.1:{port}", f"--metrics-address=127.0.0.1:{free_port()}"]
    with subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            due = time.monotonic() + 60
            while not listening(port):
                if server.poll() is not None or time.monotonic() > due:
                    raise SystemExit("the server did not start")
                time.sleep(0.01)
            command = [cli, "composition", "render", *EXAMPLE, "functions.yaml", *XRD, "--crossplane-binary", core]
            return [row("`crossplane render` of example/bucket, the function already running", *command)]
        finally:
            server.kill()


def _seconds(command, folder, env, status):
    began = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode != status or "Traceback" in done.stderr:
        raise SystemExit(f"{command[1]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return time.monotonic() - began
