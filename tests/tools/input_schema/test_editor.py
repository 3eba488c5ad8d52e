"""The output of `patchwork schema`, as an editor's validator takes it."""

import json

import jsonschema_rs
import pytest
from click.testing import CliRunner

from function.cli.schema import command
from function.compose.compiler.compile import compile_input
from function.input.resources import HEADERS
from function.tools.files.documents import Reader
from function.tools.files.kinds import is_composition
from function.values.proto.structs import to_struct
from tests.paths import ROOT
from tests.tools.manifests import composition, ours, patch, step, template, xrd

SCHEMA = json.loads(CliRunner().invoke(command, catch_exceptions=False).stdout)
VALIDATOR = jsonschema_rs.Draft7Validator(SCHEMA)


def compiles(document):
    inputs = [step.at("input") for step in document.at("spec", "pipeline").items()]
    ours = [each.value for each in inputs if each.at("apiVersion").value in HEADERS]
    return inputs and not any(compile_input(to_struct(each)).mistakes for each in ours)


def refusals(document):
    return [f"{error.instance_path}: {error.message[:200]}" for error in VALIDATOR.iter_errors(document)]


@pytest.mark.parametrize(
    "document",
    [
        pytest.param(document.value, id=path.parent.name)
        for path in sorted([*ROOT.glob("example/*/comp*.yaml"), *ROOT.parent.glob("shared/cases/files/*/comp*.yaml")])
        if "functionRef:" in path.read_text()
        for document in Reader().read(str(path))
        if is_composition(document) and compiles(document)
    ],
)
def test_it_accepts_what_the_engine_accepts(document):
    assert refusals(document) == []


@pytest.mark.parametrize(
    "document",
    [
        composition(ours(template("a", condition=True))),
        composition(ours(template("a", patch("a", None, type=None, policy=None, transforms=None)), metadata=None)),
        composition(ours(template("a", patch("a", "b", type="", transforms=[{"type": "string", "string": {}}])))),
        composition(step("other", input={"apiVersion": "other.io/v1", "kind": "Resources", "resources": 3})),
        composition(step("auto-ready")),
        xrd(),
        None,
    ],
)
def test_it_accepts_omissions_and_what_is_not_ours(document):
    assert refusals(document) == []


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"toFeildPath": "b"}, "toFeildPath"),
        ({"type": "FromComposite"}, "FromComposite"),
        ({"policy": {"fromFieldPth": "Required"}}, "fromFieldPth"),
        ({"transforms": [{"map": {}}]}, "type"),
    ],
)
def test_it_refuses_a_misspelling_under_either_header(header, wrong, named):
    (refusal,) = refusals(composition(ours(template("a", patch("a", "b") | wrong), apiVersion=header)))
    assert named in refusal


def test_it_refuses_a_misspelt_field_of_a_step():
    assert "inputs" in refusals(composition(step("other", inputs={})))[0]


def test_every_field_has_hover_text():
    assert jsonschema_rs.meta.is_valid(SCHEMA)
    assert all(field["description"] for each in SCHEMA["definitions"].values() for field in each["properties"].values())


@pytest.mark.parametrize(
    ("group", "fields"),
    [
        ("gotemplating", {"source": "Inline", "inline": {"template": "a"}, "guards": {"kindChange": "Warn"}}),
        ("gotemplating", {"source": "Environment", "environment": {"key": "a"}, "options": ["missingkey=error"]}),
        ("autoready", {"ttl": "1m"}),
        ("environmentconfigs", {"spec": {"environmentConfigs": [{"ref": {"name": "a"}, "toFieldPath": "b"}]}}),
    ],
)
def test_it_knows_the_fields_of_the_other_built_in_inputs(group, fields):
    document = composition(step("fn"))
    step_input = {"apiVersion": f"{group}.fn.crossplane.io/v1beta1", "kind": "Input", **fields}
    document["spec"]["pipeline"][0]["input"] = step_input
    assert refusals(document) == []
    step_input["misspelt"] = "a"
    assert "misspelt" in refusals(document)[0]
