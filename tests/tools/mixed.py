"""A pipeline with every kind of built-in step, and an application in one step, as users write them."""

from pathlib import Path

from click.testing import CliRunner

from function.main import patchwork

HEAD = """\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  mode: Pipeline
  pipeline:
"""
TEMPLATED = (
    HEAD
    + """\
  - step: configs
    functionRef: {name: function-environment-configs}
    input:
      apiVersion: environmentconfigs.fn.crossplane.io/v1beta1
      kind: Input
      spec:
        defaultData: {tier: basic}
        environmentConfigs: [{ref: {name: base}}, {ref: {name: europe}}]
  - step: render
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{ $xr := .observed.composite.resource }}
          {{ $env := index .context "apiextensions.crossplane.io/environment" }}
          apiVersion: example.org/v1
          kind: Database
          metadata:
            annotations:
              {{ setResourceNameAnnotation "db" }}
          spec:
            size: {{ $xr.spec.size }}
            region: {{ $env.region }}
            token: t{{ randAlpha 12 }}
            {{- dict "owner" $xr.metadata.name | toYaml | nindent 2 }}
            {{- if $xr.spec.large }}
            disks: 2
            {{- else }}
            disks: 1
            {{- end }}
            {{- range $xr.spec.zones }}
            zone-{{ . }}: true
            {{- end }}
          {{ if dig "resources" "db" "resource" "status" "id" "" .observed }}
          ---
          apiVersion: example.org/v1
          kind: User
          metadata:
            annotations:
              gotemplating.fn.crossplane.io/composition-resource-name: user
          spec:
            hash: h{{ .observed.resources.db.connectionDetails.password | toString | sha256sum }}
          {{ end }}
  - step: ready
    functionRef: {name: function-auto-ready}
"""
)
APPLICATION = (
    HEAD
    + """\
  - step: compose
    functionRef: {name: function-patchwork}
    input:
      apiVersion: patchwork.fn.crossplane.io/v1beta1
      kind: Resources
      usages: true
      validations:
      - {expression: "xr.spec.size != 'huge'", message: too big}
      - {expression: "xr.spec.size != 'small'", message: too small, action: Warn}
      defaults:
      - {match: {kind: Database}, template: {spec: {size: "${xr.spec.size}"}}}
      statusConditions:
      - {type: DatabaseReady, status: "resources.db.status.phase == 'up'"}
      resources:
      - {name: login, base: {apiVersion: v1, kind: Secret}, generate: {password: {length: 32}}}
      - {name: db, base: {apiVersion: example.org/v1, kind: Database}}
      - {name: web, dependsOn: [db], base: {apiVersion: example.org/v1, kind: Server}}
"""
)
FILES = {
    "xr.yaml": "{apiVersion: example.org/v1, kind: App, metadata: {name: shop, namespace: team}, spec: {size: small}}",
    "e.yaml": """\
{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: base}, data: {region: us}}
---
{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: europe}, data: {region: eu}}
""",
}


def run(arguments, **files):
    """In the working folder. `c="..."` writes c.yaml."""
    for name, text in (FILES | {f"{name}.yaml": text for name, text in files.items()}).items():
        Path(name).write_text(text)
    return CliRunner().invoke(patchwork, arguments.split(), catch_exceptions=False)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def live(name, kind, rest=""):
    metadata = f"{{name: {name}, namespace: team, annotations: {{crossplane.io/composition-resource-name: {name}}}}}"
    return f"---\n{{apiVersion: example.org/v1, kind: {kind}, metadata: {metadata}, {rest}}}\n"
