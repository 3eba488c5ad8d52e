"""Making XRs from an XRD, and shrinking them."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from function.schema.xrd import derive_crds
from function.tools.files.documents import Document, Source
from function.tools.report.problems import UnusableError
from function.tools.samples.xrs import LONG_LIST, NoValidXrError, XrMaker

TEXT, NUMBER, FLAG = "{type: string}", "{type: integer}", "{type: boolean}"
PLAIN = f"""
required: [region, size]
properties:
  region: {TEXT}
  size: {{type: integer, default: 20}}
  tier: {{type: string, enum: [small, medium, large]}}
  backup: {{type: object, properties: {{enabled: {FLAG}, days: {NUMBER}}}}}
  tags: {{type: object, additionalProperties: {TEXT}}}
  subnets:
    type: array
    items: {{type: object, required: [name], properties: {{name: {TEXT}, cidrBlock: {TEXT}, public: {FLAG}}}}}
"""
FORMATS = "date date-time duration byte email hostname uri ipv4 ipv6 cidr mac uuid uuid3 uuid5 hexcolor k8s-short-name"
HARD = {
    "patterns": r"""
        required: [a, b, c, d, e, f]
        properties:
          a: {type: string, pattern: '^vpc-[0-9a-f]{17}$'}
          b: {type: string, pattern: '^[A-Z][^/]+/[^a-z]{2,}$', maxLength: 9}
          c: {type: string, pattern: '^[[:upper:]]\p{L}+\z', minLength: 30}
          d: {type: string, pattern: '^(\d{1,3}\.){3}\d{1,3}/(1[6-9]|2[0-8])$'}
          e: {type: string, minLength: 40, maxLength: 40}
          f: {type: string, maxLength: 1}""",
    "formats": json.dumps({"properties": {each: {"type": "string", "format": each} for each in FORMATS.split()}}),
    "bounds": """
        required: [a, b, c, d, e]
        properties:
          a: {type: integer, minimum: 101, maximum: 120, multipleOf: 20}
          b: {type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true}
          c: {type: integer, maximum: -5, exclusiveMaximum: true}
          d: {x-kubernetes-int-or-string: true}
          e: {type: object, minProperties: 3, maxProperties: 3, additionalProperties: {type: integer}}""",
    "uniqueness": """
        required: [a, b, c]
        properties:
          a: {type: array, minItems: 3, x-kubernetes-list-type: set, items: {type: string, enum: [x, y, z]}}
          b:
            type: array
            minItems: 4
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [port]
            items: {type: object, required: [port], properties: {port: {type: integer, minimum: 9000}}}
          c: {type: array, minItems: 3, items: {type: boolean}}""",
    "oneOf": f"""
        properties: {{a: {TEXT}, b: {TEXT}, c: {TEXT}}}
        oneOf: [{{required: [a]}}, {{required: [b]}}, {{required: [c]}}]""",
    "rules": f"""
        required: [min, max, role, engine]
        properties:
          min: {NUMBER}
          max: {NUMBER}
          role: {{type: string, x-kubernetes-validations: [{{rule: "self.startsWith('role/')"}}]}}
          code: {{type: string, x-kubernetes-validations: [{{rule: "self.matches('^[A-Z]{{3}}$')"}}]}}
          engine: {{type: string, enum: [postgres, mysql]}}
          postgres: {{type: object, properties: {{version: {NUMBER}}}}}
          mysql: {{type: object}}
        x-kubernetes-validations:
        - rule: self.min < self.max && self.max >= 100
        - rule: (self.engine == 'postgres') == has(self.postgres)
        - rule: (self.engine == 'mysql') == has(self.mysql)
        - rule: "!has(self.postgres) || self.postgres.version >= 14"
        - rule: self.role == oldSelf.role""",
    "embedded": """
        required: [a]
        properties:
          a: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
          b: {x-kubernetes-preserve-unknown-fields: true}""",
}


def xrd(spec, header="v2", kind="App"):
    schema = {"type": "object", "properties": {"spec": {"type": "object", **yaml.safe_load(spec)}}}
    version = {"name": "v1", "served": True, "referenceable": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    return {
        "apiVersion": f"apiextensions.crossplane.io/{header}",
        "kind": "CompositeResourceDefinition",
        "metadata": {"name": f"{names['plural']}.example.org"},
        "spec": {"group": "example.org", "names": names, "versions": [version]},
    }


def maker(spec, examples=(), version="v1", **how):
    return XrMaker(Document(xrd(spec, **how), Source("xrd.yaml", ""), (0,)), f"example.org/{version}", examples)


def specs(spec, count=30, seed=0, **how):
    return [sample.xr["spec"] for sample in maker(spec, **how).make(count, seed)]


def test_the_extremes_come_first():
    smallest, fullest, empty, long = specs(PLAIN, 4)
    assert smallest == {"region": "us-east-1"}
    assert fullest.keys() == {"region", "size", "tier", "backup", "tags", "subnets"}
    assert fullest["subnets"][1] == {"name": "name-2", "cidrBlock": "10.2.0.0/16", "public": False}
    assert (empty["subnets"], empty["tags"]) == ([], {})
    assert len({subnet["name"] for subnet in long["subnets"]}) == len(long["tags"]) == LONG_LIST


def test_a_few_xrs_have_every_value_of_each_enum_and_boolean():
    made = specs(PLAIN, 6)
    assert {each.get("tier") for each in made} == {None, "small", "medium", "large"}
    assert {each.get("backup", {}).get("enabled") for each in made} == {None, True, False}


@pytest.mark.parametrize(("header", "metadata"), [("v1", {}), ("v2", {"namespace": "default"})])
def test_no_xr_has_crossplanes_fields(header, metadata):
    for sample in maker(PLAIN, header=header).make(30):
        assert sample.xr.keys() == {"apiVersion", "kind", "metadata", "spec"}
        assert sample.xr["metadata"] == {"name": "example", **metadata}
        assert sample.xr["spec"].keys() <= yaml.safe_load(PLAIN)["properties"].keys()


def test_examples_lend_only_their_valid_values():
    example = {"spec": {"region": "eu-west-3", "size": "big", "tags": {"team": "a"}}}
    fullest = specs(PLAIN, 2, examples=[example])[1]
    assert (fullest["region"], fullest["size"], fullest["tags"]["team"]) == ("eu-west-3", 20, "a")


def test_the_seed_alone_decides_the_random_xrs():
    assert specs(PLAIN, seed=1) == specs(PLAIN, seed=1) != specs(PLAIN, seed=2)
    assert len({json.dumps(each) for each in specs(PLAIN)}) == 30
    script = "from tests.tools.samples.test_xrs import *; print(specs(HARD['patterns'], 5), specs(HARD['rules'], 5))"
    printed = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(printed) == 1


def test_rules_do_not_keep_a_value_from_being_tried():
    assert {each["engine"] for each in specs(HARD["rules"], 8)} == {"postgres", "mysql"}
    assert {tuple(each) for each in specs(HARD["oneOf"], 20)} == {("a",), ("b",), ("c",)}


def test_an_xrd_with_few_xrs_gives_them_all():
    assert specs(f"properties: {{a: {FLAG}}}") == [{}, {"a": True}, {"a": False}]


def test_an_optional_field_that_nothing_fits_is_left_out():
    made = specs(f"properties: {{a: {TEXT}, b: {{type: integer, minimum: 2, maximum: 1}}}}", 2)
    assert made == [{}, {"a": "a-1"}]


@pytest.mark.parametrize(
    ("field", "reason"),
    [
        ("{type: integer, minimum: 2, maximum: 1}", "spec.a breaks"),
        ("{type: string, x-kubernetes-validations: [{rule: self != self}]}", 'spec.a fails the rule "self != self"'),
        ("{type: string, pattern: '(?=a)'}", "could not be run"),
        ("{type: string, minLength: 1000000000}", "spec.a breaks minLength"),
    ],
)
def test_says_when_no_xr_is_valid(field, reason):
    with pytest.raises(NoValidXrError, match=f"could not make a valid App: .*{reason}"):
        specs(f"{{required: [a], properties: {{a: {field}}}}}")


def test_a_version_that_the_xrd_lacks():
    with pytest.raises(UnusableError, match='no version "v9"'):
        maker(PLAIN, version="v9")


def test_shrinks_to_what_the_predicate_needs():
    subject, asked = maker(PLAIN), []
    long = subject.make(4)[3].xr

    def holds(xr):
        asked.append(xr)
        return any(subnet.get("public") is False for subnet in xr["spec"].get("subnets", ()))

    assert subject.shrink(long, holds)["spec"] == {
        "region": "us-east-1",
        "subnets": [{"name": "name-2", "public": False}],
    }
    assert all(map(subject.is_valid, asked))
    assert long == subject.make(4)[3].xr
    asked.clear()
    assert holds(subject.shrink(long, holds, most_calls=2))
    assert len(asked) == 3


def test_shrinks_fields_that_go_only_together():
    spec = f"""
        properties: {{a: {TEXT}, b: {TEXT}, c: {TEXT}}}
        x-kubernetes-validations: [{{rule: has(self.a) == has(self.c)}}]"""
    subject = maker(spec)
    assert subject.shrink(subject.make(2)[1].xr, lambda xr: "b" in xr["spec"])["spec"] == {"b": "b-1"}


def test_a_real_api_server_takes_every_xr(api_server):
    client = api_server().client
    cases = {"plain": PLAIN, **HARD}
    crds = [derive_crds(xrd(spec, kind=f"App{number}"))[0] for number, spec in enumerate(cases.values())]
    for applied in [client.apply(crd | {"metadata": {"name": crd["metadata"]["name"]}}) for crd in crds]:
        client.wait_condition(applied, "Established")
    for number, (name, spec) in enumerate(cases.items()):
        samples = maker(spec, kind=f"App{number}").make(12)
        assert len(samples) >= (12 if name != "embedded" else 2), name
        path = f"/apis/example.org/v1/namespaces/default/app{number}s?dryRun=All&fieldValidation=Strict"
        for sample in samples:
            client.request("POST", path, sample.xr)
