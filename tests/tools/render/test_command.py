"""Arguments, messages and exit statuses."""

import copy
import subprocess
import sys
from unittest.mock import ANY

import pytest

from function.tools.files.writer import to_yaml
from tests.paths import ROOT
from tests.tools.manifests import composition, live, ours, parsed, patch, step, template, thing, xr, xrd

EXAMPLE = ROOT / "example" / "bucket"
SIMPLE = composition(ours(template("a")))


def test_the_example_renders_without_importing_grpc():
    files = [EXAMPLE / "xr.yaml", EXAMPLE / "composition.yaml", "--xrd", EXAMPLE / "xrd.yaml"]
    command = [sys.executable, "-X", "importtime", "-m", "function.main", "render", *files]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    kinds = [document["kind"] for document in parsed(done.stdout)]
    assert kinds == ["StorageBucket", "Bucket", "BucketLifecycleConfiguration", "BucketVersioning"]
    assert "grpc" not in done.stderr.split()


def test_one_stream_may_hold_every_file(render):
    result = render("-", "-", "--xrd", "-", stdin=to_yaml([thing("other"), xrd(), SIMPLE, xr()]))
    assert [document["kind"] for document in parsed(result.stdout)] == ["XApp", "Thing"]


def test_a_render_may_be_fed_back_as_observed(save, render):
    files = save("xr.yaml", xr()), save("c.yaml", SIMPLE)
    first = render(*files, "-r", "-c").stdout
    assert render(*files, "-r", "-c", "-o", save("o.yaml", first)).stdout == first


def test_the_xr_chooses_among_compositions(save, render):
    gold = composition(ours(template("gold"))) | {"metadata": {"name": "gold", "labels": {"tier": "gold"}}}
    composite = xr({"crossplane": {"compositionSelector": {"matchLabels": {"tier": "gold"}}}})
    result = render(save("xr.yaml", composite), save("c.yaml", SIMPLE, gold))
    assert "composition-resource-name: gold" in result.stdout


def test_a_second_xr_is_not_dropped_in_silence(save, render):
    result = render(save("xr.yaml", xr(), xr(name="second")), save("c.yaml", SIMPLE))
    assert (result.exit_code, result.stderr[:30]) == (0, "xr.yaml:8:1: warning: this XR ")


def test_a_mistake_in_the_input_starts_with_its_place(save, render):
    text = (EXAMPLE / "composition.yaml").read_text().replace("patchSetName", "patchSetNme", 1)
    line = text[: text.index("patchSetNme")].count("\n") + 1
    result = render(EXAMPLE / "xr.yaml", save("c.yaml", text))
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"c.yaml:{line}:11: error: ")
    assert 'Did you mean "patchSetName"?' in result.stderr


def test_warnings_go_to_standard_error(save, render):
    waiting = template("a", patch("spec.absent", "spec.x", policy={"fromFieldPath": "Required"}))
    result = render(save("xr.yaml", xr()), save("c.yaml", composition(ours(waiting))))
    assert (result.exit_code, len(parsed(result.stdout))) == (0, 1)
    assert result.stderr.startswith("c.yaml:")
    assert ": warning: " in result.stderr


@pytest.mark.parametrize("slip", [{"status": True}, {"lastTransitionTime": "2026-03-02 09:15:40"}])
def test_an_observed_condition_that_cannot_be_read_is_a_warning(save, render, slip):
    observed = live("a")
    observed["status"]["conditions"][0] |= slip
    result = render(save("xr.yaml", xr()), save("c.yaml", SIMPLE), "-o", save("o.yaml", observed))
    assert "Unready resources: a" in result.stdout
    assert result.stderr.startswith("o.yaml:10:5: warning: this condition cannot be read")


def test_an_unknown_function_can_be_skipped(save, render):
    files = save("xr.yaml", xr()), save("c.yaml", composition(step("function-kcl"), ours(template("a"))))
    refused = render(*files)
    assert refused.exit_code == 2
    assert "--skip-step kcl" in refused.stderr
    assert len(parsed(render(*files, "--skip-step", "kcl").stdout)) == 2


@pytest.mark.parametrize(
    ("files", "flags", "status", "message"),
    [
        ({}, ["-o", "absent.yaml"], 2, "absent.yaml: error: cannot read this"),
        ({"xr.yaml": "# nothing"}, [], 2, "xr.yaml:1:1: error: this is empty"),
        ({"xr.yaml": SIMPLE}, [], 2, 'xr.yaml:3:1: error: expected the XR here, and found "Composition"'),
        ({"xr.yaml": xr(kind="App")}, [], 2, "If this is a claim, pass its XRD with --xrd"),
        ({"xr.yaml": xr(kind="Other")}, [], 2, "this has the kind Other of example.org/v1, and"),
        ({"xr.yaml": xr(labels={"a": 1})}, [], 2, "xr.yaml:6:5: error: metadata.labels.a must be a string"),
        ({"xr.yaml": xr(name="Shop")}, [], 1, 'xr.yaml:5:3: error: resource "a" has the invalid name'),
        ({"xr.yaml": xr() | {"metadata": {"nmae": "a"}}}, [], 2, "xr.yaml:5:3: error: metadata.name is missing, and"),
        ({"c.yaml": composition(mode="Resources")}, [], 2, "error: this legacy Composition has no resources"),
        ({"c.yaml": composition()}, [], 2, "at least one step"),
        ({"c.yaml": composition(step("a"), step("a"))}, [], 2, 'an earlier step is also called "a"'),
        ({"c.yaml": composition(step("a", inputs={}))}, [], 2, 'Did you mean "input"?'),
        ({"c.yaml": composition(ours(template("a", metadata={"name": "A"})))}, [], 1, 'invalid name "A"'),
        ({"d.yaml": xrd(group="other.org")}, ["--xrd", "d.yaml"], 2, "XApp.other.org, and the XR is of kind XApp"),
        ({"d.yaml": xrd(versions=[{"name": "v2"}])}, ["--xrd", "d.yaml"], 2, 'the XRD has no version "v1"'),
        ({"o.yaml": thing("a")}, ["-o", "o.yaml"], 2, "o.yaml:4:1: error: an observed resource needs the annotation"),
        ({"o.yaml": live("a", ownerReferences=[{"controller": True, "uid": "x"}])}, ["-o", "o.yaml"], 2, 'uid "x"'),
        ({}, ["--skip-step", "patchwrk"], 2, 'Did you mean "patchwork"?'),
        ({}, ["--context-values", "a"], 2, "KEY=VALUE"),
        ({}, ["--context-values", "a={"], 2, "--context-values a:2:1: error: invalid YAML"),
        ({}, ["--timeout", "soon"], 2, "not a duration"),
        ({}, ["--watch", "-o", "-"], 2, "--watch cannot read standard input"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(save, render, files, flags, status, message):
    for name, content in ({"xr.yaml": xr(), "c.yaml": SIMPLE} | files).items():
        save(name, content)
    result = render("xr.yaml", "c.yaml", *flags)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def damaged(value, junk):
    """Copies of a value, each with one of its parts replaced."""
    yield junk
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for part in damaged(value[key], junk):
                changed = copy.copy(value)
                changed[key] = part
                yield changed


@pytest.mark.parametrize("junk", [None, 1, "text", [{}], {"a": []}], ids=repr)
def test_no_damaged_manifest_gives_a_traceback(save, render, junk):
    owned = {"labels": {"a": "b"}, "namespace": "n", "ownerReferences": [{"uid": "other"}]}
    files = {
        "xr.yaml": xr({"compositionRef": {"name": "apps"}}, uid="u") | {"status": live("a")["status"]},
        "c.yaml": composition(ours(template("a"), template("b", metadata=owned)), step("function-auto-ready")),
        "d.yaml": xrd({"size": {"default": 1}}, defaultCompositionUpdatePolicy="Manual"),
        "o.yaml": live("a", **owned) | {"spec": {"writeConnectionSecretToRef": {"name": "s"}}},
    }
    for name, content in files.items():
        save(name, content)
    for name, content in files.items():
        for broken in damaged(content, junk):
            save(name, to_yaml([broken]))
            result = render("xr.yaml", "c.yaml", "--xrd", "d.yaml", "-o", "o.yaml", "-x")
            assert result.exit_code == 0 or result.stderr.startswith(tuple(files))
        save(name, content)


def test_watch_renders_after_each_save_and_outlives_a_bad_one(save):
    files = save("xr.yaml", xr()), save("c.yaml", SIMPLE)
    command = [sys.executable, "-m", "function.main", "render", "--watch", *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:

        def next_render():
            lines = []
            while (line := process.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        try:
            assert "name: shop" in next_render()
            save("xr.yaml", "a: [")
            assert "invalid YAML" in next_render()
            save("xr.yaml", xr(name="renamed"))
            assert "name: renamed" in next_render()
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("labels", "edit", "is_whole"),
    [
        ({}, {"lastTransitionTime": "2025-06-01T10:00:00Z"}, True),
        ({}, {"lastTransitionTime": None}, False),
        ({}, {"reason": "Other"}, False),
        ({"crossplane.io/composite": "shop"}, {}, False),
    ],
)
def test_an_xr_whose_status_stays_is_printed_as_last_updated(save, render, labels, edit, is_whole):
    given, steps = xr({"size": 1}, labels=labels), save("c.yaml", composition(ours(template("a"))))
    first = parsed(render(save("xr.yaml", given), steps).stdout)[0]
    status = {"conditions": [each | edit for each in first["status"]["conditions"]]}
    second = parsed(render(save("xr.yaml", given | {"status": status}), steps).stdout)[0]
    whole = {
        "metadata": {
            "name": "shop",
            "labels": {"crossplane.io/composite": "shop"},
            "resourceVersion": "999",
            "uid": ANY,
        },
        "spec": {"size": 1, "crossplane": {"compositionRef": {"name": "apps"}}},
    }
    assert second == (first | whole if is_whole else first)
