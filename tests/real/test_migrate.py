"""The real `crossplane composition render` takes what `patchwork migrate` prints, and renders the same resources."""

import json
import re
import subprocess

import pytest

from function.tools.files.documents import Reader
from function.tools.files.kinds import is_composition
from function.tools.files.writer import to_yaml
from function.tools.pipeline.objects.xrd import is_xrd, load_xrd
from tests.paths import ROOT
from tests.testbed.function import PATCHWORK
from tests.tools.manifests import function

PUBLIC = [
    path.parent
    for path in sorted(ROOT.parent.glob("shared/cases/files/*/composition.yaml"))
    if "functionRef:" not in path.read_text(encoding="utf-8")
]


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def comments(text):
    return sorted(re.findall(r"(?<!\S)#.*", text))


def environment_configs(composite):
    """Those that the public Compositions select, which their folders lack."""
    stage = composite["metadata"].get("labels", {}).get("stage", "")
    labels = {"cluster": {"awsblueprints.io/environment": "dev"}, "example-environment-1": {"stage": stage}}
    header = {"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig"}
    return [header | {"metadata": {"name": name, "labels": each}, "data": {}} for name, each in labels.items()]


@pytest.mark.parametrize("folder", [ROOT / "tests/tools/migrate/sample", *PUBLIC], ids=lambda folder: folder.name)
def test_crossplane_renders_a_migrated_composition(crossplane, serve, tmp_path, folder):
    def save(name, *documents):
        (tmp_path / name).write_text(to_yaml(documents))
        return tmp_path / name

    legacy = folder / "composition.yaml"
    migrated = run(PATCHWORK, "migrate", legacy)
    assert migrated.returncode != 2, migrated.stderr
    assert comments(migrated.stdout) == comments(legacy.read_text(encoding="utf-8"))

    (tmp_path / "migrated.yaml").write_text(migrated.stdout)
    composition = next(filter(is_composition, Reader().read(str(tmp_path / "migrated.yaml"))))
    documents = Reader().read(str(folder))
    definition = next(filter(is_xrd, documents))
    xrd = load_xrd(definition)
    given = next(each for each in documents if each.kind == xrd.kind or xrd.defines_claim(each))
    composite = (xrd.composite_for(given) if xrd.defines_claim(given) else given).value
    if folder.name.startswith("vshn"):
        # Its claim asks for a version that its Composition's map lacks.
        composite["spec"]["parameters"]["updatePolicy"]["version"] = "stable"
    # One claim is written for envsubst.
    xr = save("xr.yaml", json.loads(re.sub(r"\$[A-Z_]+", "example", json.dumps(composite))))
    # Some XRDs are of a version that Crossplane no longer reads.
    flags = ["--xrd", save("xrd.yaml", definition.value | {"apiVersion": "apiextensions.crossplane.io/v1"})]
    flags += ["-e", save("configs.yaml", *environment_configs(composite))]

    files = save("c.yaml", composition.value), save("f.yaml", function("function-patchwork", serve().address))
    theirs = run(crossplane.cli, "composition", "render", xr, *files, *flags, "--crossplane-binary", crossplane.core)
    mine = run(PATCHWORK, "render", xr, legacy, *flags)
    assert (theirs.returncode, mine.returncode) == (0, 0), theirs.stderr + mine.stderr
    assert mine.stdout == theirs.stdout
