from pathlib import Path

import pytest
from click.testing import CliRunner

from function.cli.test import command

COMPOSITION = """\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: apps}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - step: compose
    functionRef: {name: function-patchwork}
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: vpc
        base: {apiVersion: example.org/v1, kind: VPC, spec: {ports: [80, 443]}}
        patches:
        - fromFieldPath: spec.size
          toFieldPath: spec.size
          transforms:
          - type: map
            map:
              small: 1
              large: 2
        - {type: FromEnvironmentFieldPath, fromFieldPath: region, toFieldPath: spec.region}
        - fromFieldPath: spec.size
          toFieldPath: spec.class
          transforms:
          - type: match
            match:
              fallbackValue: other
              patterns:
              - {type: regexp, regexp: ^s, result: s}
              - {literal: small, result: shadowed}
        connectionDetails: [{fromConnectionSecretKey: password}]
      - name: subnet
        template: {apiVersion: example.org/v1, kind: Subnet, spec: {vpc: "${resources.vpc.status.id}"}}
      - name: node
        forEach: {items: [a]}
        template: {apiVersion: example.org/v1, kind: Node, spec: {subnet: "${resources.subnet.status.id}"}}
      - name: backup
        condition: has(xr.spec.backup)
        template:
          apiVersion: example.org/v1
          kind: Backup
          spec: {$if: "xr.spec.backup == 'daily'", hours: 24}
      mutations:
      - {match: {kind: Backup}, fieldPath: spec.locked, value: true}
"""
XR = "{apiVersion: example.org/v1, kind: App, metadata: {name: shop, namespace: team}, spec: {size: small}}"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("composition.yaml").write_text(COMPOSITION)
    Path("xr.yaml").write_text(XR)


@pytest.fixture
def invoke():
    return lambda *arguments: CliRunner().invoke(command, arguments, catch_exceptions=False)


@pytest.fixture
def run(invoke):
    """`run(*tests, flags=())` writes each test's fields on a line of a.test.yaml, from line 3 on, and runs it."""

    def write_and_run(*tests, flags=(), head=""):
        lines = ["composition: composition.yaml", "tests:"]
        for index, test in enumerate(tests):
            defaults = {"name": f"t{index}", "xr": "xr.yaml"}
            fields = [f"{key}: {value}" for key, value in defaults.items() if not test.startswith(f"{key}:")]
            lines.append(f"- {{{', '.join([*fields, test])}}}")
        Path("a.test.yaml").write_text("\n".join([*lines, head]))
        return invoke(*flags)

    return write_and_run
