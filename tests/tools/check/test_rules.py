"""Each rule of `check`, on the line that it should point at; and the idioms that it must leave alone."""

import re
import textwrap

import pytest

from function.input.resources import OUR_HEADER, PATCH_AND_TRANSFORM_HEADER
from function.tools.analysis.composition import check_composition
from function.tools.analysis.rules import RULES
from function.tools.files.documents import Source
from function.tools.schemas.catalog import Schemas
from tests.paths import ROOT

SCHEMAS = """
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: apps.example.org}
spec:
  group: example.org
  names: {kind: App, plural: apps}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [region, size, port, ports, zones, extra]
            properties:
              region: {type: string}
              note: {type: string}
              size: {type: string, enum: [small, large]}
              port: {type: integer}
              ports: {type: array, items: {type: integer}}
              zones: {type: array, items: {type: object, required: [name], properties: {name: {type: string}}}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, properties: {id: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: disks.example.org}
spec:
  group: example.org
  names: {kind: Disk, plural: disks}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [tier, mode]
            properties:
              tier: {type: string, enum: [ssd, hdd]}
              mode: {type: string, default: rw}
              label: {type: string}
              gigabytes: {type: integer, minimum: 1}
              hosts: {type: array, items: {type: string}}
          status:
            type: object
            properties: {id: {type: string}, conditions: {type: array, items: {type: object}}}
"""
DISK = "resources:\n- name: disk\n  base: {apiVersion: example.org/v1, kind: Disk, spec: {tier: ssd}}\n"


def findings(step_input, header=OUR_HEADER, later="", schemas=SCHEMAS):
    """The findings, and those that the input's `# RULE` comments expect, each as (line, rule)."""
    text = (
        "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: app}\nspec:\n"
        "  compositeTypeRef: {apiVersion: example.org/v1, kind: App}\n  mode: Pipeline\n  pipeline:\n"
        f"  - step: one\n    functionRef: {{name: fn}}\n    input:\n      apiVersion: {header}\n      kind: Resources\n"
        + textwrap.indent(step_input, " " * 6)
        + f"\n{later}"
    )
    known = Schemas(Source("schemas.yaml", schemas).documents())
    found = check_composition(Source("composition.yaml", text).documents()[0], known)
    lines = enumerate(text.splitlines(), 1)
    expected = [(number, rule) for number, line in lines for rule in re.findall(r"# ([a-z-]+)", line)]
    return [(each.location.line, each.rule.name) for each in found], expected


def patches(*lines):
    return DISK + "  patches:\n" + "".join(f"  - {line}\n" for line in lines)


def through(source, transforms, target="spec.label", rule=""):
    return patches(f"{{fromFieldPath: {source}, toFieldPath: {target}, transforms: [{transforms}]}} {rule}")


def disk(field, content):
    return (
        f"resources:\n- name: disk\n  {field}:\n    apiVersion: example.org/v1\n    kind: Disk\n    spec:\n"
        + "".join(f"      {line}\n" for line in content)
    )


UNDER_BOTH = [
    patches("{fromFieldPath: spec.regoin, toFieldPath: spec.label} # unknown-path"),
    patches("fromFieldPath: spec.region\n    toFieldPath: spec.lable # unknown-path"),
    patches("{fromFieldPath: spec.zones.name, toFieldPath: spec.label} # unknown-path"),
    patches("{fromFieldPath: spec.region, toFieldPath: metadata.labels.example.org/a} # unknown-path"),
    patches("{fromFieldPath: spec.extra.any.depth, toFieldPath: 'metadata.labels[a.b/c]'}"),
    patches("{fromFieldPath: spec.crossplane.compositionRef.name, toFieldPath: spec.label}"),
    patches("{fromFieldPath: spec.port, toFieldPath: spec.label} # type-mismatch"),
    patches("{fromFieldPath: spec.ports, toFieldPath: spec.hosts} # type-mismatch"),
    patches("{fromFieldPath: spec.region, tofieldpath: spec.label, toFieldPath: spec.label} # invalid-input"),
    patches("{type: ToCompositeFieldPath, fromFieldPath: status.id}"),
    patches("{type: ToCompositeFieldPath, fromFieldPath: status.id, toFieldPath: status.di} # dropped-write"),
    patches("{type: ToCompositeFieldPath, fromFieldPath: status.id, toFieldPath: spec.note} # write-outside-status"),
    patches(
        "{fromFieldPath: spec.note, toFieldPath: spec.label} # overwritten-patch",
        "{fromFieldPath: spec.region, toFieldPath: spec.label}",
    ),
    patches(
        "{fromFieldPath: spec.region, toFieldPath: spec.label}", "{fromFieldPath: spec.note, toFieldPath: spec.label}"
    ),
    through("spec.port", "{type: convert, convert: {toType: string}}"),
    through("spec.region", "{type: convert, convert: {toType: int}}", rule="# type-mismatch"),
    through("spec.region", "{type: math, math: {multiply: 2}}", "spec.gigabytes", "# type-mismatch"),
    through("spec.region", "{type: string, string: {type: Join, join: {separator: ','}}}", rule="# type-mismatch"),
    through("spec.region", "{type: map, map: {eu: a}}"),
    through("spec.size", "{type: map, map: {small: a}}", rule="# unmapped-value"),
    through("spec.size", "{type: map, map: {small: hdd, large: sdd}}", "spec.tier", "# type-mismatch"),
    through("spec.size", "{type: string, string: {fmt: '%d'}}", rule="# format-mismatch"),
    through("spec.extra.x", "{type: string, string: {fmt: '%d'}}"),
    disk("base", ["tier: ssd", "gigabytes: 0 # invalid-base", "lable: a # invalid-base", "label: 1 # invalid-base"]),
    disk("base", ["tier: sdd # invalid-base"]),
    disk("base", ["tier: to-be-patched"]) + "  patches: [{fromFieldPath: spec.region, toFieldPath: spec.tier}]",
    disk("base", ["label: a"]).replace("spec:", "spec: # missing-field"),
    disk("base", ["label: a"]) + "mutations: [{fieldPath: spec.tier, value: ssd}]",
    disk("template", ["tier: ${xr.spec.regoin} # unknown-path", "label: ${xr.spec.port} # type-mismatch"]),
    disk("template", ["tier: ${item.nmae} # unknown-path"]) + "  forEach: {items: xr.spec.zones, key: item.name}",
    DISK + "status:\n  id: ${resources.disk.status.di} # unknown-path\n  other: a # dropped-write",
    DISK + "mutations: [{fieldPath: spec.teir, value: ssd}] # unknown-path",
    DISK + "mutations: [{fieldPath: spec.tier, value: 1}] # type-mismatch",
    DISK + "  readinessChecks: [{type: NonEmpty, fieldPath: status.di}] # unknown-path",
    through("spec.size", "{type: map, map: {small: a}}") + "  condition: xr.spec.size == 'small'",
    through("spec.region", "{type: map, map: {eu: ssd, us: sdd}}", "spec.tier", "# type-mismatch"),
    patches("{type: FromExpression, expression: xr.spec.port, toFieldPath: spec.label} # type-mismatch"),
    patches("{fromFieldPath: spec.region, toFieldPth: spec.label} # invalid-input"),
    disk("template", ["${xr.spec.region}: a", "lable: a # invalid-base"]),
    DISK + "mutations: [{match: {name: disk-*}, fieldPath: spec.other, value: a}]",
    DISK + "mutations: [{fieldPath: spec.label, value: '${xr.spec.port}'}] # type-mismatch",
    DISK + "- {name: other, base: {apiVersion: a/v1, kind: B}}\nmutations: [{fieldPath: 'spec.all[*].on', value: a}]",
    DISK + "patchSets:\n- {name: spare, patches: []} # unused-patch-set",
    DISK.replace("/v1", "/v2").rstrip() + " # unknown-version",
    "resources:\n- {name: role, base: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}} # never-ready",
    "resources:\n- {name: settings, base: {apiVersion: v1, kind: ConfigMap}, readinessChecks: [{type: None}]}",
]
BY_HEADER = [
    (through("spec.port", "{type: string, string: {fmt: '%d'}}", rule="# RULE"), "format-mismatch", None),
    (through("spec.port", "{type: string, string: {fmt: '%v'}}", rule="# RULE"), "header-difference", None),
    (
        through("spec.region", "{type: string, string: {fmt: '%s%s'}}", rule="# RULE"),
        "format-mismatch",
        "invalid-input",
    ),
    (through("spec.port", "{type: map, map: {'80': a}}", rule="# RULE"), "type-mismatch", None),
    (
        through("spec.ports", "{type: string, string: {type: Join, join: {separator: ', '}}}", rule="# RULE"),
        "header-difference",
        None,
    ),
    (
        through("spec.extra.x", "{type: math, math: {type: ClampMax, clampMax: 5}}", "spec.gigabytes", "# RULE"),
        "header-difference",
        None,
    ),
    (patches("{fromFieldPath: spec.region, toFieldPath: 'spec.hosts[*]'} # RULE"), "header-difference", None),
    (
        patches("{fromFieldPath: spec.note, toFieldPath: spec.label, policy: {fromFieldPath: Required}} # RULE"),
        "header-difference",
        None,
    ),
    (patches("{fromFieldPath: spec.region, toFieldPath: spec..label} # RULE"), "latent-error", "invalid-input"),
    ("resources:\n- name: earlier # RULE", "header-difference", None),
]


@pytest.mark.parametrize("header", [PATCH_AND_TRANSFORM_HEADER, OUR_HEADER])
@pytest.mark.parametrize("step_input", UNDER_BOTH, ids=range(len(UNDER_BOTH)))
def test_a_mistake_is_found_on_its_line_and_nothing_else_is(step_input, header):
    found, expected = findings(step_input, header)
    assert found == expected


@pytest.mark.parametrize(("step_input", "under_go", "under_ours"), BY_HEADER, ids=range(len(BY_HEADER)))
def test_what_is_found_may_depend_on_the_header(step_input, under_go, under_ours):
    for header, rule in ((PATCH_AND_TRANSFORM_HEADER, under_go), (OUR_HEADER, under_ours)):
        found, expected = findings(step_input.replace("# RULE", f"# {rule}" if rule else ""), header)
        assert found == expected


def test_another_function_may_set_a_required_field():
    later = "  - {step: two, functionRef: {name: function-kcl}}"
    assert findings(disk("base", ["label: a"]), later=later) == ([], [])


def test_without_schemas_no_path_is_an_error():
    assert findings(patches("{fromFieldPath: spec.regoin, toFieldPath: spec.lable}"), schemas="") == ([], [])


def test_the_manual_lists_every_rule():
    page = (ROOT / "docs/reference/check.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([a-z-]+)` \| (\w+) \|", page, re.MULTILINE)
    assert listed == [(rule.name, rule.severity) for rule in RULES.values()]


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ("{x-kubernetes-int-or-string: true}", "50%", "true"),
        ("{type: string, format: date-time}", "'2024-01-01T00:00:00Z'", "tomorrow"),
        ("{type: string, x-kubernetes-validations: [{rule: self != 'b'}]}", "a", "b"),
        ("{type: array, items: {type: string}, x-kubernetes-list-type: set}", "[a, b]", "[a, a]"),
    ],
)
def test_a_base_is_validated_as_a_live_object_is(schema, good, bad):
    schemas = SCHEMAS.replace("label: {type: string}", f"label: {schema}")
    assert findings(disk("base", ["tier: ssd", f"label: {good}"]), schemas=schemas)[0] == []
    found, expected = findings(disk("base", ["tier: ssd", f"label: {bad} # invalid-base"]), schemas=schemas)
    assert found == expected


def test_a_cel_rule_is_not_reported_if_a_patch_may_meet_it():
    rule = "required: [tier, mode]\n            x-kubernetes-validations: [{rule: has(self.label)}]"
    schemas = SCHEMAS.replace("required: [tier, mode]", rule)
    assert [name for _, name in findings(DISK, schemas=schemas)[0]] == ["invalid-base"]
    assert findings(patches("{fromFieldPath: spec.region, toFieldPath: spec.label}"), schemas=schemas)[0] == []
