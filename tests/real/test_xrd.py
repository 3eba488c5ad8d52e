"""We derive from an XRD the CRDs that the real `crossplane xrd convert` prints."""

import json
import subprocess

import pytest

from function.schema.xrd import XRD_KIND, derive_crds
from function.tools.files.documents import Reader, Source
from tests.paths import ROOT
from tests.schema.definitions import CLAIM, xrd

POLICIES = {"defaultCompositionUpdatePolicy": "Manual", "defaultCompositeDeletePolicy": "Foreground"}
XRDS = {
    "v1": xrd(),
    "v1 with a claim": xrd(claimNames=CLAIM),
    "v1 with default policies": xrd(claimNames=CLAIM, **POLICIES),
    **{f"v2 {scope}": xrd("v2", scope=scope, **POLICIES) for scope in ("Namespaced", "Cluster", "LegacyCluster")},
    **{
        f"{path.parent.name}-{index}": document.value
        for path in sorted([*ROOT.glob("example/*/xrd.yaml"), *ROOT.parent.glob("shared/cases/files/*/*.yaml")])
        if f"kind: {XRD_KIND}" in path.read_text()
        for index, document in enumerate(Reader().read(str(path)))
        if document.kind == XRD_KIND and document.value["apiVersion"].endswith(("/v1", "/v2"))
    },
}


@pytest.mark.parametrize("definition", XRDS.values(), ids=XRDS)
def test_the_crds_are_those_of_the_real_cli(crossplane, definition):
    command = [crossplane.cli, "xrd", "convert", "-"]
    real = subprocess.run(command, input=json.dumps(definition), capture_output=True, text=True, timeout=60)
    assert real.returncode == 0, real.stderr
    crds = [document.value for document in Source("real", real.stdout).documents()]
    # The CLI prints the empty status of a CRD that no cluster has seen.
    assert derive_crds(definition) == [{key: crd[key] for key in crd if key != "status"} for crd in crds]
