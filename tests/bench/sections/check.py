"""`patchwork check` as a whole command, with 1,000 CRDs as schemas: on one Composition, and on 500."""

import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from function.tools.files.writer import to_yaml
from tests.bench.section import Table
from tests.testbed.function import PATCHWORK

EXAMPLE = Path(__file__).parents[3] / "example/bucket"
_FIELDS_IN_A_CRD = 300


def run(bench):
    crds, many = (10, 5) if bench.quick else (1000, 500)
    with TemporaryDirectory() as folder:
        schemas, compositions = Path(folder, "schemas"), Path(folder, "compositions")
        _copies(schemas, crds, _crd())
        _copies(compositions, many, (EXAMPLE / "composition.yaml").read_text())
        table = Table(["Compositions", "CRDs", "seconds"])
        for count, path in ((1, compositions / "0.yaml"), (many, compositions)):
            command = [PATCHWORK, "check", path, "--schemas", schemas, EXAMPLE / "xrd.yaml"]
            table.rows.append(
                [count, crds, median(_seconds(command) for _ in range(1 if bench.quick else bench.rounds))]
            )
    yield table


def _crd():
    """About the size of a provider's, with NUMBER where each copy differs."""
    field = {"type": "string", "description": "What the provider's documentation says of this field. " * 3}
    spec = {"type": "object", "properties": {f"field{number}": field for number in range(_FIELDS_IN_A_CRD)}}
    version = {"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}}
    names = {"kind": "ThingNUMBER", "plural": "thingsNUMBER"}
    definition = {"group": "example.org", "names": names, "versions": [version]}
    return to_yaml([{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": definition}])


def _copies(folder, count, text):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.yaml").write_text(text.replace("NUMBER", str(number)))


def _seconds(command):
    began = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - began
