"""Why a field has its value, and why another is missing."""

import json
import re
from pathlib import Path

import pytest

from function.tools.explain.as_text import as_text
from function.tools.explain.question import explain as answer
from function.tools.pipeline.inputs import Inputs
from function.tools.provenance.redaction import Redactor
from tests.paths import ROOT
from tests.tools.manifests import function, live, scripted, step

THING = "apiVersion: example.org/v1, kind: Thing"
PATCHED = f"""
patchSets:
- name: sized
  patches: [{{fromFieldPath: spec.size, transforms: [{{type: math, math: {{type: Multiply, multiply: 2}}}}]}}]
resources:
- name: a
  base: {{{THING}, spec: {{size: 1, tags: {{own: x}}, rules: [{{port: 1}}, {{port: 3}}], old: {{gone: 1}}}}}}
  patches:
  - {{type: PatchSet, patchSetName: sized}}
  - {{fromFieldPath: spec.tags, policy: {{toFieldPath: MergeObjects}}}}
  - {{fromFieldPath: spec.size, toFieldPath: "spec.rules[*].port"}}
  - {{fromFieldPath: spec.size, toFieldPath: spec.old}}
  - {{fromFieldPath: spec.nothing}}
  - {{fromFieldPath: spec.size, toFieldPath: spec.never, condition: xr.spec.size > 5}}
  - {{type: ToCompositeFieldPath, fromFieldPath: status.id}}
"""
SPEC = {"size": 3, "tags": {"own": "y", "team": "z"}}
WAITING = f"""
resources:
- name: vpc
  base: {{{THING}}}
  readinessChecks: [{{type: NonEmpty, fieldPath: status.id}}]
- {{name: subnet, template: {{{THING}, spec: {{vpc: "${{resources.vpc.status.id}}"}}}}}}
- {{name: later, dependsOn: [vpc], base: {{{THING}}}}}
- {{name: spare, condition: xr.spec.size > 5, base: {{{THING}}}}}
- {{name: none, forEach: {{items: "[]"}}, base: {{{THING}}}}}
"""


def fields(result, name="a"):
    subject = next(each for each in json.loads(result.stdout) if each["name"] == name)
    return {field["path"]: field for field in subject["fields"]}


def line_of(field):
    return Path(field["file"]).read_text().splitlines()[field["line"] - 1].strip()


def test_a_patch_shows_its_source_its_transforms_and_what_it_overwrote(explain):
    size = fields(explain(PATCHED, "--format", "json", spec=SPEC))["spec.size"]
    assert (size["value"], size["cause"], size["detail"]) == (6, "patch", 'patch set "sized"')
    assert [(each["label"], each["value"]) for each in size["inputs"]] == [("xr.spec.size", 3), ("math Multiply", 6)]
    assert [(each["value"], line_of(each)) for each in size["overwrote"]] == [(1, "size: 1")]


def test_a_merge_claims_only_what_it_changes_and_a_wildcard_every_item(explain):
    found = fields(explain(PATCHED, "--format", "json", spec=SPEC))
    paths = ("spec.tags.own", "spec.tags.team", "spec.rules[0].port", "spec.rules[1].port")
    assert [found[path]["cause"] for path in paths] == ["base", "patch", "patch", "patch"]


def test_a_template_field_is_found_behind_items_that_are_left_out_and_computed_keys(explain):
    written = f"""
resources:
- name: a
  forEach: {{items: [k]}}
  template: {{{THING},
    spec: {{list: ["${{xr.spec.?no}}", {{$if: "false", a: 1}}, kept], "${{item}}": "${{index + 7}}"}}}}
"""
    found = fields(explain(written, "--format", "json"), "a-k")
    assert line_of(found["spec.list[0]"]) == "- kept"
    assert found["spec.k"]["inputs"][-1] == {"role": "expression", "label": "index + 7", "value": 7}


@pytest.mark.parametrize(
    ("written", "resource", "field", "said"),
    [
        (PATCHED, "a", "spec.nothing", "xr.spec.nothing is absent"),
        (PATCHED, "a", "spec.never", "xr.spec.size > 5 → false"),
        (PATCHED, "a", "spec.old.gone", "patch took it away"),
        (PATCHED, "a", "spec.size.deep", "the patch sets spec.size, which has nothing inside it"),
        (PATCHED, "a", "spec.sise", 'Did you mean "size"?'),
        (PATCHED, "xr", "status.id", '"a" does not exist yet'),
        (WAITING, "subnet", "spec.vpc", "for resources.vpc"),
        (WAITING, "later", "spec", 'waiting for "vpc" to be ready'),
        (WAITING, "spare", "spec", "switched off: its condition is false"),
        (WAITING, "none", "spec", "its forEach has no items"),
        ("condition: 'false'\n" + WAITING, "vpc", "spec", "the step's condition is false"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_missing_field_has_a_reason(explain, written, resource, field, said):
    assert said in explain(written, "--resource", resource, "--field", field, spec=SPEC).stdout


def test_live_resources_show_kept_values_failed_checks_and_deletions(explain):
    observed = [live("vpc"), live("subnet") | {"spec": {"vpc": "v-1"}}, live("spare")]
    text = explain(WAITING, spec=SPEC, observed=observed).stdout
    assert re.search(r'spec.vpc = "v-1"\n +live value .* kept while it waits for resources.vpc.status.id', text)
    assert 'its NonEmpty check fails (fieldPath: "status.id")' in text
    assert "spare  Thing  deleted" in text


def test_a_pause_another_function_and_crossplane_are_credited(explain):
    def add(_, response):
        response.desired.resources["a"].resource["extra"] = 1

    written = f"resources: [{{name: a, base: {{{THING}, spec: {{forProvider: {{}}}}}}}}]"
    with scripted(add) as (address, _):
        others = {"after": [step("function-add")], "functions": [function("function-add", address)]}
        result = explain(
            written, "--format", "json", annotations={"patchwork.fn.crossplane.io/paused": "true"}, **others
        )
    paths = ("metadata.annotations[crossplane.io/paused]", "extra", "metadata.name")
    assert [fields(result)[path]["cause"] for path in paths] == ["pause", "function", "Crossplane"]


def test_fixed_fields_are_counted_unless_asked_for(explain):
    assert "kind = " not in explain(PATCHED, spec=SPEC).stdout
    assert 'kind = "Thing"' in explain(PATCHED, "--all", spec=SPEC).stdout


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--resource", "subnte"], 'Did you mean "subnet"?'),
        (["--field", "spec[0"], "never closed"),
        (["--graph", "--format", "json"], "cannot go with"),
    ],
)
def test_a_wrong_call_says_what_to_do(explain, flags, said):
    result = explain(WAITING, *flags, spec=SPEC)
    assert (result.exit_code, result.stdout, said in result.stderr) == (2, "", True)


def test_the_graph_dots_what_waits(explain):
    graph = explain(WAITING, "--graph", spec=SPEC).stdout
    ids = {name: node for node, name in re.findall(r'(n\d+)\["(\w+)', graph)}
    assert f'{ids["vpc"]} -.->|"vpc"| {ids["subnet"]}' in graph


def test_users_text_stays_text(explain):
    name = 'a"]\n<b>\x1b[31m'
    written = f"resources: [{{name: {json.dumps(name)}, template: {{{THING}, {json.dumps(name)}: '${{xr.spec.v}}'}}}}]"
    assert "\x1b" not in explain(written, "--all", spec={"v": name}).stdout
    assert '["a#34;#93;#92;n#60;b#62;#92;x1b#91;31m<br>Thing"]' in explain(written, "--graph", spec={"v": name}).stdout


def test_a_narrow_terminal_gets_the_same_words():
    folder = ROOT / "example" / "bucket"
    outcome = Inputs(str(folder / "xr.yaml"), str(folder / "composition.yaml")).run(tracing=True)
    subjects = answer(outcome, Redactor([outcome]))
    narrow, whole = (
        ["".join(text for text, _ in line) for line in as_text(subjects, width=width, everything=False)]
        for width in (60, None)
    )
    assert " ".join(narrow).split() == " ".join(whole).split()
    assert [line for line in narrow if len(line) > 60 and len(line.split()) > 2] == []
