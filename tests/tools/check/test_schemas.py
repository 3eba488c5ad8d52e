"""Finding a kind's schema, however its definition was saved, and parsing no other."""

import json
import textwrap

import pytest

from function.tools.files.documents import Source
from function.tools.files.writer import to_yaml
from function.tools.schemas.catalog import Schemas
from tests.tools.manifests import xrd


def crd(kind, group="example.org", description="wanted"):
    schema = {"openAPIV3Schema": {"type": "object", "description": description}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {"group": group, "names": {"kind": kind}, "versions": [{"name": "v1", "schema": schema}]},
    }


def as_list(*items):
    return {"apiVersion": "v1", "items": list(items), "kind": "List"}


MANY = [crd("Thing", "old.example.org", "other"), crd("Things", description="other"), crd("Thing"), crd("Last")]
ITEMS = to_yaml([MANY]).removeprefix("---\n")
SAVED = {
    "documents": to_yaml(MANY),
    "Windows": "\ufeff" + to_yaml(MANY).replace("\n", "\r\n"),
    "a List": to_yaml([as_list(*MANY)]),
    "an indented List": f"kind: List\nitems:\n{textwrap.indent(ITEMS, '  ')}",
    "a directive": "%TAG !k! tag:yaml.org,2002:\n---\n"
    + to_yaml([crd("Thing")])[4:].replace(": Thing", ": !k!str Thing"),
    "an anchor": to_yaml(MANY).replace("kind: Thing\n", "kind: &kind Thing\n"),
    "JSON": json.dumps(crd("Thing"), separators=(",", ":")),
    "a JSON List": json.dumps(as_list(*MANY), indent=4),
    "JSON lines": "\n".join(map(json.dumps, MANY)),
}


@pytest.fixture
def schemas(tmp_path):
    def saved(**files):
        for name, text in files.items():
            (tmp_path / name).mkdir()
            (tmp_path / name / "any.yaml").write_bytes(text.encode())
        return Schemas(paths=[str(tmp_path)])

    return saved


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_crd_is_found_however_it_is_saved(schemas, text):
    known = schemas(a=text)
    assert known.of("example.org/v1", "Thing")["description"] == "wanted"
    assert known.problems == []


@pytest.mark.parametrize("saved", ["documents", "a List", "an indented List"])
def test_a_crd_is_parsed_only_when_asked_for(schemas, saved):
    text = SAVED[saved].replace("kind: Things", "kind: Things: broken")
    known = schemas(a=text)
    assert known.of("example.org/v1", "Thing")
    assert known.problems == []
    assert known.of("example.org/v1", "Things") is None
    assert [problem.location.line for problem in known.problems] == [text[: text.index("broken")].count("\n") + 1]


def test_an_xrd_defines_a_composite_and_a_claim():
    known = Schemas(Source("xrd.yaml", to_yaml([xrd()])).documents())
    assert "claimRef" in known.of("example.org/v1", "XApp")["properties"]["spec"]["properties"]
    assert "resourceRef" in known.of("example.org/v1", "App")["properties"]["spec"]["properties"]


def test_what_was_asked_for_in_vain_is_kept(schemas):
    known = schemas(a=SAVED["documents"])
    assert known.of("example.org/v2", "Thing") is known.of("v1", "Nothing") is None
    assert (known.versions("example.org", "Thing"), known.versions("example.org", "None")) == (["v1"], [])
    assert known.lacking == {("example.org/v2", "Thing"), ("v1", "Nothing")}


def test_of_two_definitions_the_nearer_wins(schemas, tmp_path):
    known = schemas(**{name: to_yaml([crd("Thing", description=name)]) for name in "ab"})
    for name in "ab":
        assert known.near(str(tmp_path / name / "comp.yaml")).of("example.org/v1", "Thing")["description"] == name


def test_a_malformed_definition_is_a_problem_at_its_line(schemas):
    text = to_yaml([crd("Other"), xrd({"size": {"required": True}})])
    known = schemas(a=text)
    assert known.of("example.org/v1", "XApp") is None
    (problem,) = known.problems
    assert text.splitlines()[problem.location.line - 1].strip() == "required: true"


@pytest.mark.parametrize("prunes", [True, False])
def test_a_v1beta1_crd_has_a_schema_only_if_it_prunes(schemas, prunes):
    old = crd("Thing") | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    old["spec"] |= {"version": "v1", "validation": old["spec"].pop("versions")[0]["schema"]}
    old["spec"] |= {"preserveUnknownFields": False} if prunes else {}
    known = schemas(a=to_yaml([old]))
    assert (known.versions("example.org", "Thing"), bool(known.of("example.org/v1", "Thing"))) == (["v1"], prunes)
