"""The real `crossplane composition render`, calling `patchwork serve`, prints what `patchwork render` prints."""

import re
import subprocess

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.input.resources import HEADERS
from function.kube.crossplane import NAME_PREFIX
from function.tools.files.documents import Reader
from function.tools.files.writer import to_yaml
from function.tools.pipeline.objects.xrd import load_xrd
from tests.paths import ROOT
from tests.testbed.function import PATCHWORK
from tests.tools import manifests
from tests.tools.manifests import composition, function, live, ours, parsed, patch, step, template, thing, xr, xrd

EXAMPLES = sorted(path.parent for path in ROOT.glob("example/*/composition.yaml"))
PUBLIC = [
    path.parent
    for path in sorted(ROOT.parent.glob("shared/cases/files/*/composition.yaml"))
    if "functionRef:" in path.read_text()
]
# The server draws it at random, and `patchwork render` hides it.
NEW_PASSWORD = re.compile(r"(?<=^  password: )(\S{43}=|\(hidden\))$", re.MULTILINE)

AWKWARD_YAML = r"""
apiVersion: example.org/v1
kind: XApp
metadata: {name: shop, generation: 3}
status:
  conditions: [{type: Old, status: "True", reason: Kept, lastTransitionTime: "2020-01-01T00:00:00Z"}]
spec:
  values:
    plain: [y, No, ~, 0644, 0o17, 089, 0x1F, 1_000, 1e3, .5, 1e-7, 1234567.5, 1e15, 1e20, 1e30, 22:22, 2024-01-01]
    quoted: ["y", "", "1e3", "089", "2024-1-1", "a: b", "- a", " a", "a #b", "*", "é😀", "a\tb", "\e[0m", "it's", "---"]
    lines: ["a\nb", "a\nb\n", " a\n", "a \nb", "a\n\tb", "a\r\nb"]
    long:
    - Words that run on for long enough that the writer has to fold them over more than one line of its output.
    - "Quoted: words that run on for long enough that the writer has to fold them over more than one line of output."
    empty: [{}, [], null]
    keys: {a10: 1, a2: 1, a01: 1, B: 1, _c: 1, a-b: 1, ab: 1, 80: 1, on: 1, a.b/c: 1}
    anchor: &anchor {p: 1, q: 1}
    merged: {p: 2, <<: *anchor, q: 2}
    zzz: "ends in blank lines\n\n"
"""


@pytest.fixture
def save(tmp_path):
    def write(name, *documents):
        (tmp_path / name).write_text(to_yaml(documents))
        return tmp_path / name

    return write


@pytest.fixture
def real(crossplane):
    return lambda *arguments: run(
        crossplane.cli, "composition", "render", *arguments, "--crossplane-binary", crossplane.core
    )


def patchwork(*arguments):
    return run(PATCHWORK, "render", *arguments)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def assert_same(theirs, mine):
    assert (theirs.returncode, mine.returncode) == (0, 0), theirs.stderr + mine.stderr
    assert mine.stdout == theirs.stdout


@pytest.mark.parametrize("observed", [False, True], ids=["new", "observed"])
@pytest.mark.parametrize("folder", EXAMPLES, ids=lambda folder: folder.name)
def test_examples(real, serve, folder, observed):
    arguments = [folder / "xr.yaml", folder / "composition.yaml", ROOT / "example/functions.yaml"]
    arguments += ["--xrd", folder / "xrd.yaml", "--include-full-xr"]
    arguments += ["-a", f"render.crossplane.io/runtime-development-target={serve().address}"]
    if observed:
        arguments += ["-o", folder / "observed.yaml"]
    if (folder / "required.yaml").exists():
        arguments += ["-e", folder / "required.yaml"]
    theirs, mine = real(*arguments), patchwork(*arguments)
    for each in theirs, mine:
        each.stdout = NEW_PASSWORD.sub("", each.stdout)
    assert_same(theirs, mine)


def test_awkward_values_are_read_and_written_alike(real, serve, save, tmp_path):
    (tmp_path / "xr.yaml").write_text(AWKWARD_YAML)
    composed = composition(ours(template("a", patch("spec.values", "spec.values"))), mode="Pipeline")
    functions = save("f.yaml", function("function-patchwork", serve().address))
    arguments = tmp_path / "xr.yaml", save("c.yaml", composed), functions, "-r", "-c", "--context-values", "k=[1]"
    assert_same(real(*arguments), patchwork(*arguments))


@pytest.mark.parametrize("scope", ["LegacyCluster", "Cluster"])
@pytest.mark.parametrize(
    ("label", "fields"),
    [("other", {}), (NAME_PREFIX, {}), (NAME_PREFIX, {"writeConnectionSecretsToNamespace": "ns"})],
)
def test_an_xr_whose_status_stays_is_printed_alike(real, serve, save, scope, label, fields):
    given = xr({"size": 1}, labels={label: "shop"})
    composed = composition(ours(template("a")), mode="Pipeline", **fields)
    arguments = (
        save("xr.yaml", given),
        save("c.yaml", composed),
        save("f.yaml", function("function-patchwork", serve().address)),
        *("--xrd", save("xrd.yaml", xrd(scope=scope)), "-o", save("o.yaml", live("a"))),
    )
    save("xr.yaml", given | {"status": manifests.parsed(patchwork(*arguments).stdout)[0]["status"]})
    assert_same(real(*arguments), patchwork(*arguments))


@pytest.mark.parametrize("scope", ["LegacyCluster", "Cluster", "Namespaced"])
def test_another_function_sees_and_gets_the_same(real, serve, save, scope):
    def answer(request, response):
        selector = fnv1.ResourceSelector(
            api_version="example.org/v1", kind="Thing", match_labels={"labels": {"a": "b"}}
        )
        response.requirements.resources["things"].CopyFrom(selector)
        response.conditions.add(type="Seen", reason="Yes", target=fnv1.TARGET_COMPOSITE_AND_CLAIM)
        response.results.add(severity=fnv1.SEVERITY_WARNING, message="careful")
        mirror = response.desired.resources["mirror"]
        mirror.ready = fnv1.READY_TRUE
        mirror.resource.update(thing("", generateName="x" * 70, labels={"dropped": 1}, namespace="elsewhere"))
        mirror.resource["status"] = {}
        mirror.resource["spec"] = {
            "metadata": request.observed.composite.resource["metadata"],
            "spec": request.observed.composite.resource["spec"],
            "things": [item.resource for item in request.required_resources["things"].items],
        }

    namespace = {"namespace": "team"} if scope == "Namespaced" else {}
    composed = composition(step("other"), ours(template("a")), mode="Pipeline", writeConnectionSecretsToNamespace="ns")
    definition = xrd(scope=scope, defaultCompositionUpdatePolicy="Manual")
    with manifests.scripted(answer) as (address, _):
        arguments = (
            save("xr.yaml", xr({"size": 1}, **namespace)),
            save("c.yaml", composed),
            save("f.yaml", function("other", address), function("function-patchwork", serve().address)),
            *("--xrd", save("xrd.yaml", definition), "-r"),
            *("-o", save("o.yaml", live("a", namespace="team"))),
            *("-e", save("e.yaml", thing("z", labels={"a": "b"}), thing("m", labels={"a": "b"}), thing("other"))),
        )
        assert_same(real(*arguments), patchwork(*arguments))


if PUBLIC:

    @pytest.mark.parametrize("folder", PUBLIC, ids=lambda folder: folder.name)
    def test_public_compositions(real, serve, save, folder):
        given = folder / "xr.yaml" if (folder / "xr.yaml").exists() else folder / "claim.yaml"
        [composite, *_], [composed], [definition] = (
            Reader().read(str(path)) for path in (given, folder / "composition.yaml", folder / "xrd.yaml")
        )
        if given.name == "claim.yaml":
            composite = load_xrd(definition).composite_for(composite)
        spec, steps = composed.value["spec"], composed.value["spec"]["pipeline"]
        spec["pipeline"] = [each for each in steps if each.get("input", {}).get("apiVersion") in HEADERS]
        skips = [f"--skip-step={each['step']}" for each in steps if each not in spec["pipeline"]]
        address = serve().address
        functions = [function(name, address) for name in {each["functionRef"]["name"] for each in spec["pipeline"]}]

        flags = "--xrd", folder / "xrd.yaml"
        files = save("xr.yaml", composite.value), save("c.yaml", composed.value), save("f.yaml", *functions)
        theirs, mine = real(*files, *flags), patchwork(given, folder / "composition.yaml", *flags, *skips)

        if "rest-lambda-ddb" in folder.name:
            assert (theirs.returncode, mine.returncode) == (1, 1)
            assert "fatal" in theirs.stderr
        else:
            assert_same(theirs, mine)
        if "multi-k8s" in folder.name:
            # Its conditions, written for a fork of function-patch-and-transform, choose one of three clouds.
            assert {each["kind"] for each in parsed(mine.stdout)} & {"XEKS", "XAKS", "XGKE"} == {"XEKS"}
