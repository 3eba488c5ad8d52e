"""The examples in the docs, run as they are written.

A `console` block is a command and its output, where a line `...` stands for any lines. A `yaml step` block is a
pipeline step. A `yaml input` block is run with the blocks that follow it: `xr`, `observed` (by name) and `required` are
given to it; `result` (part of each resource, by name), `status`, `conditions` and `fatal` are expected of it.

A page with `yaml file=NAME` blocks is a tutorial. It is followed from top to bottom in an empty folder: each such block
is saved there, and each `console` block runs there. The commands of other pages run in the repository's root.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from function.input.resources import OUR_HEADER
from function.tools.files.documents import Source
from function.tools.files.writer import to_yaml
from function.tools.pipeline.inputs import Inputs
from function.tools.report.problems import FatalError
from tests.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
XR_TYPE = {"apiVersion": "example.org/v1", "kind": "App"}


def blocks(pages):
    for page in pages:
        text = page.read_text(encoding="utf-8")
        for match in BLOCK.finditer(text):
            yield f"{page.name}:{text.count(chr(10), 0, match.start()) + 1}", *match.groups()


TUTORIALS = [page for page in PAGES if any(role.startswith("file=") for _, _, role, _ in blocks([page]))]
OTHER_PAGES = [page for page in PAGES if page not in TUTORIALS]


def worked_examples():
    examples = {}
    for where, _, role, text in blocks(OTHER_PAGES):
        if role in ("input", "step"):
            example = examples[where] = {}
        if role:
            example[role] = text if role == "fatal" else Source(where, text).documents()[0].value
    return [pytest.param(example, id=where) for where, example in examples.items()]


def part_of(actual, expected):
    """What `actual` has at the keys of `expected`."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: part_of(actual[key], value) for key, value in expected.items() if key in actual}
    return actual


def render(example, folder):
    header = {"apiVersion": OUR_HEADER, "kind": "Resources"}
    step = example.get("step") or {"step": "one", "functionRef": {"name": "fn"}, "input": header | example["input"]}
    composition = {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": "example"},
        "spec": {"compositeTypeRef": XR_TYPE, "mode": "Pipeline", "pipeline": [step]},
    }
    for name, resource in example.get("observed", {}).items():
        annotations = resource.setdefault("metadata", {"name": f"shop-{name}"}).setdefault("annotations", {})
        annotations["crossplane.io/composition-resource-name"] = name
    files = {
        "xr": [{**XR_TYPE, "metadata": {"name": "shop"}, **example.get("xr", {})}],
        "composition": [composition],
        "observed": example.get("observed", {}).values(),
        "required": example.get("required", []),
    }
    for name, documents in files.items():
        (folder / name).write_text(to_yaml(documents), encoding="utf-8")
    xr, composition, observed, required = (str(folder / name) for name in files)
    return Inputs(xr, composition, observed=observed, required=[required]).run()


@pytest.mark.parametrize("example", worked_examples())
def test_a_worked_example_gives_what_it_shows(example, tmp_path):
    if "fatal" in example:
        with pytest.raises(FatalError, match=r"\s+".join(map(re.escape, example["fatal"].split()))):
            render(example, tmp_path)
        return
    outcome = render(example, tmp_path)
    if "step" in example:
        assert outcome.resources or example["step"]["input"]["mutations"]  # These need other steps' resources.
        return
    assert outcome.resources.keys() == example["result"].keys()
    assert part_of(outcome.resources, example["result"]) == example["result"]
    assert part_of(outcome.composite["status"], example.get("status", {})) == example.get("status", {})
    conditions = {each["type"]: each for each in outcome.composite["status"]["conditions"]}
    assert part_of(conditions, example.get("conditions", {})) == example.get("conditions", {})


def assert_prints_what_it_shows(session, folder):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    exchanges = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert exchanges
    for command, shown in exchanges:
        printed = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ).stdout
        pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
        assert re.fullmatch(pattern, printed), printed


@pytest.mark.parametrize(
    "session", [pytest.param(text, id=at) for at, kind, _, text in blocks(OTHER_PAGES) if kind == "console"]
)
def test_a_command_prints_what_it_shows(session):
    assert_prints_what_it_shows(session, ROOT)


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_a_tutorial_works_in_an_empty_folder(page, tmp_path):
    for where, kind, role, text in blocks([page]):
        if kind == "console":
            assert_prints_what_it_shows(text, tmp_path)
            continue
        assert role.startswith("file="), f"{where} is neither saved nor run"
        name = role.removeprefix("file=")
        assert f"`{name}`" in page.read_text(encoding="utf-8"), f"{where}: the reader is not told the file's name"
        (tmp_path / name).write_text(text, encoding="utf-8")


def test_the_readme_links_to_every_page():
    readme, *manual = PAGES
    text = readme.read_text(encoding="utf-8")
    assert [page for page in manual if f"]({page.relative_to(ROOT)})" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", prose)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
