"""`check` on validations, status conditions, defaults, required resources, connections and built-in kinds."""

import pytest

from function.input.resources import PATCH_AND_TRANSFORM_HEADER
from tests.tools.check.test_rules import DISK, SCHEMAS, disk, findings, patches

UNSET = disk("base", ["label: a"])
REQUIRED = DISK + "required:\n  - name: other\n    apiVersion: example.org/v1\n    kind: Disk\n    matchName: a\n"
WEB = "resources:\n- {name: web, base: {apiVersion: apps/v1, kind: Deployment}}"
AUTO_READY = "  - {step: ready, functionRef: {name: function-auto-ready}}"
CONFIGS = "  - {step: e, functionRef: {name: e}, input: {apiVersion: environmentconfigs.fn.crossplane.io/v1beta1}}"
EXTERNAL_NAME = "{fromFieldPath: spec.region, toFieldPath: 'metadata.annotations[crossplane.io/external-name]'}"


def default(spec, match="{kind: Disk}", rule=""):
    return f"defaults:\n- match: {match}\n  template:\n    spec: {spec} {rule}\n"


@pytest.mark.parametrize(
    "step_input",
    [
        DISK + "validations:\n- expression: xr.spec.prot > 1 # unknown-path\n  message: ${xr.spec.a} # unknown-path",
        DISK + "statusConditions:\n- {type: Up, reason: A, status: resources.disk.status.di == 'a'} # unknown-path",
        DISK + default("{label: '${xr.spec.regoin}'}", rule="# unknown-path"),
        DISK + default("{lable: a}", rule="# invalid-base"),
        DISK + default("{gigabytes: 0}", rule="# invalid-base"),
        DISK + default("{label: '${xr.spec.port}'}", rule="# type-mismatch"),
        DISK + default("{lable: a}", "{kind: Other}"),
        DISK + default("{tier: overridden}"),
        DISK + default("{tier: '${xr.spec.port}'}"),
        UNSET + default("{tier: ssd}"),
        UNSET + default("'${xr.spec.extra}'"),
        UNSET.replace("spec:", "spec: # missing-field") + default("{tier: ssd}", "{kind: Other}"),
        REQUIRED + "    condition: xr.spec.prot > 1 # unknown-path",
        REQUIRED + "    readinessChecks: [{type: NonEmpty, fieldPath: status.di}] # unknown-path",
        REQUIRED + "    readinessChecks: [{type: Expression, expression: has(self.status.di)}] # unknown-path",
        REQUIRED + "    readinessChecks: [{type: Expression, expression: has(self.status.id)}]",
        DISK + "status: {id: '${connections.disk.host}'}",
        DISK + "status: {id: '${connections.disk.host.name}'} # unknown-path",
        DISK + "status: {id: '${connections.dsik.host}'} # invalid-input",
        WEB,
        patches(EXTERNAL_NAME),
    ],
)
def test_under_our_header(step_input):
    found, expected = findings(step_input)
    assert found == expected


@pytest.mark.parametrize("rest", ["} # missing-field", ", generate: {password: {}}}"])
def test_a_generated_key_counts_as_set(rest):
    secrets = (
        "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: secrets}\n"
        "spec:\n  group: ''\n  names: {kind: Secret}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n"
        "        {type: object, required: [data], properties: {data: {type: object, additionalProperties: true}}}"
    )
    step_input = "resources:\n- {name: login, base: {apiVersion: v1, kind: Secret}" + rest
    found, expected = findings(step_input, schemas=SCHEMAS + secrets)
    assert found == expected


@pytest.mark.parametrize(
    ("step_input", "later"),
    [
        (WEB + " # never-ready # header-difference", ""),
        (WEB + " # never-ready # header-difference", CONFIGS),
        (WEB, AUTO_READY),
        (WEB + " # never-ready\n- {name: a, dependsOn: [web], base: {apiVersion: a/v1, kind: B}}", AUTO_READY),
        (
            WEB.replace("apps/v1, kind: Deployment", "policy/v1, kind: PodDisruptionBudget") + " # never-ready",
            AUTO_READY,
        ),
        (patches(EXTERNAL_NAME + " # header-difference"), ""),
        (patches(EXTERNAL_NAME) + "guards: {externalNameChange: Fail}", ""),
    ],
)
def test_under_the_header_of_function_patch_and_transform(step_input, later):
    found, expected = findings(step_input, PATCH_AND_TRANSFORM_HEADER, later)
    assert found == expected
