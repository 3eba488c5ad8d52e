"""The rules for Go templates and the companion steps. `»` marks where a finding should point."""

import json
import textwrap
from collections import Counter

import pytest
from click.testing import CliRunner

from function.cli.check import command
from function.tools.analysis.composition import check_composition
from function.tools.files.documents import Source
from function.tools.schemas.catalog import Schemas
from tests.tools.check.test_rules import SCHEMAS

HEAD = (
    "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: app}\nspec:\n"
    "  compositeTypeRef: {apiVersion: example.org/v1, kind: App}\n  mode: Pipeline\n  pipeline:\n"
    "  - step: one\n    functionRef: {name: fn}\n    input:\n"
)
GO = "apiVersion: gotemplating.fn.crossplane.io/v1beta1\nkind: GoTemplate\n"
READY = "apiVersion: autoready.fn.crossplane.io/v1beta1\nkind: Input\n"
CONFIGS = "apiVersion: environmentconfigs.fn.crossplane.io/v1beta1\nkind: Input\n"
SPEC = "{{ $spec := .observed.composite.resource.spec }}\n"
MAP = "apiVersion: v1\nkind: ConfigMap\n"
UNNAMED = MAP.replace("kind", "»kind")
NAME = '{{ setResourceNameAnnotation "a" }}'


def composition(step_input):
    return HEAD + textwrap.indent(step_input, " " * 6)


def inline(template):
    return f"{GO}source: Inline\ninline:\n  template: |\n{textwrap.indent(template, '    ')}\n"


def assert_finds(step_input, rule):
    text = composition(step_input)
    marks = [
        (number, at + 1 - line[:at].count("»"), rule)
        for number, line in enumerate(text.splitlines(), 1)
        for at, character in enumerate(line)
        if character == "»"
    ]
    schemas = Schemas(Source("schemas.yaml", SCHEMAS).documents())
    found = check_composition(Source("c.yaml", text.replace("»", "")).documents()[0], schemas)
    assert [(each.location.line, each.location.column, each.rule.name) for each in found] == marks


@pytest.mark.parametrize(
    ("template", "rule"),
    [
        ("a: {{ »toyaml . }}\nb: {{ 1 | »qoute }}", "invalid-input"),
        ("a: b\nc: {{ »$nope }}", "invalid-input"),
        ('{{ »upper }} {{ "a" | »upper "b" }} {{ print »lower }} {{ "a" | upper }} {{ now.Year }}', "wrong-arguments"),
        ('{{ define "a" }}{{ if false }}{{ »eq }}{{ end }}{{ end }}{{ and 1 2 3 }}', "wrong-arguments"),
        ('{{ $ca := »genCA "a" 1 }}{{ »bcrypt "a" }}', "unsupported"),
    ],
)
def test_calls(template, rule):
    assert_finds(inline(template), rule)


@pytest.mark.parametrize(
    "template",
    [
        "{{ ».observed.composite.resource.spec.regoin }} {{ $spec.region }} {{ »$spec.region.name }}",
        "{{ $a := »$spec.nope }}{{ $a.b }}{{ with $a }}{{ .c }}{{ end }}",
        "{{ with $spec }}{{ ».prot }}{{ »$.observed.composite.resource.a }}{{ else }}{{ .context }}{{ end }}",
        "{{ range $spec.zones }}{{ .name }}{{ ».id }}{{ end }}{{ »$spec.zones.name }}",
        "{{ range $i, $zone := $spec.zones | default list }}{{ $zone.name }}{{ »$zone.id }}{{ end }}",
        '{{ »index $spec "zones" 0 "id" }}{{ index $spec .key }}{{ »dig "a" "b" 1 $spec }}{{ »get $spec "a" }}',
        "{{ $xr := getCompositeResource . }}{{ »$xr.status.di }}{{ $xr.metadata.labels.a }}",
        "{{ if true }}{{ $spec := .context }}{{ $spec.a }}{{ end }}{{ »$spec.a }}",
        "{{ $spec.extra.a.b }}{{ $spec.claimRef.name }}{{ .desired.composite.resource.status.a }}",
        "{{ range $spec.port }}{{ . }}{{ end }}{{ range $spec }}{{ .a }}{{ end }}{{ index $spec.region 0 }}",
        "{{ range until 2 }}{{ $spec.a }}{{ $spec = $.context }}{{ end }}",
        '{{ $_ := set $spec "a" 1 }}{{ $spec.a }}{{ »$spec.b }}',
        "{{ $_ := set $spec .key 1 }}{{ $spec.a }}",
        "{{ $_ := merge (default .context $spec) .context }}{{ $spec.a }}",
        "{{ $all := merge (dict) .context $spec }}{{ $all.a }}{{ »$spec.a }}",
        "{{ $a := dict }}{{ $a = $spec }}{{ $_ := mergeOverwrite $a .context }}{{ $spec.a }}",
        '{{ define "fill" }}{{ $_ := merge . (dict "a" 1) }}{{ end }}{{ template "fill" $spec }}{{ $spec.a }}',
        '{{ ($spec | default (dict "a" 1)).a }}',
    ],
)
def test_paths(template):
    assert_finds(inline(SPEC + template), "unknown-path")


@pytest.mark.parametrize(
    "template",
    [
        UNNAMED + "metadata:\n  name: {{ .a }}\ndata:\n  {{- toYaml .b | nindent 2 }}",
        UNNAMED + "data: {a: {{ .a }}}",
        f"{MAP}metadata:\n  annotations:\n    {NAME}\n---\n{UNNAMED}metadata:\n  annotations:\n    a: b",
        "{{ if .a }}\n---\n" + UNNAMED + "data: {}\n{{ else }}\n---\n" + UNNAMED + "data: {}\n{{ end }}",
        "{{ if .a }}\n---\n" + MAP + "data: {}\n{{ else }}\n---\n" + MAP + "{{ end }}\nmetadata: {{ .b }}",
        MAP + "metadata:\n  annotations:\n    gotemplating.fn.crossplane.io/composition-resource-name: a",
        MAP + "metadata:\n  annotations: {{ toJson .a }}",
        MAP + "metadata:\n  annotations:\n    {{ .key }}: a",
        MAP + "metadata:\n  name: a\n  {{- $.lines }}",
        MAP + '{{ template "metadata" . }}\ndata: {}',
        "apiVersion: example.org/v1\nkind: App\nstatus: {id: a}",
        "apiVersion: {{ .a }}\nkind: {{ .b }}\nstatus: {id: a}",
        "apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: Context\ndata: {}",
        '{{ define "part" }}\n' + MAP + "data: {}\n{{ end }}",
    ],
)
def test_resource_names(template):
    assert_finds(inline(template), "unnamed-resource")


@pytest.mark.parametrize(
    ("step_input", "rule"),
    [
        (GO + 'source: Inline\ninline:\n  templates:\n  - a\n  - "b\\n\\"c\\" {{ »upper }}"', "wrong-arguments"),
        (
            GO + "source: Inline\ndelims: {left: '[[', right: ']]'}\ninline: {template: '{{ a }} [[ »b ]]'}",
            "invalid-input",
        ),
        (GO + "»source: inline", "invalid-input"),
        (READY + "»ttl: 1d", "invalid-input"),
        (READY + "ttl: 1h", None),
        (READY + "»celHealthCheckCustomizationFrom: a", "unsupported"),
        (CONFIGS + "spec: {environmentConfigs: [{»type: Ref}]}", "latent-error"),
        (CONFIGS + "spec: {»environmentconfigs: []}", "invalid-input"),
        (
            CONFIGS + "spec:\n  environmentConfigs:\n  - type: Selector\n"
            "    selector: {matchLabels: [{key: a, »valueFromFieldPath: spec.a}]}",
            "unknown-path",
        ),
    ],
)
def test_inputs(step_input, rule):
    assert_finds(step_input, rule)


@pytest.mark.parametrize(
    ("step_input", "unread"),
    [(inline("a"), 0), (READY, 0), (CONFIGS, 0), (GO + "source: FileSystem", 1), ("apiVersion: a/v1\nkind: B", 1)],
)
def test_a_step_is_unread_only_if_its_text_is_out_of_reach(step_input, unread):
    counts = Counter()
    check_composition(Source("c.yaml", composition(step_input)).documents()[0], unread=counts)
    assert counts.total() == unread


def test_a_comment_in_a_template_silences_a_rule():
    text = composition(inline("{{- /* patchwork: ignore wrong-arguments */ -}}\n{{ upper }}\n{{ lower }}"))
    result = CliRunner().invoke(command, ["-", "--format", "json"], input=text, catch_exceptions=False)
    assert [each["message"] for each in json.loads(result.stdout)] == ["lower takes 1 argument, and is given 0."]


@pytest.mark.parametrize(
    "template", ["{{ " + "(" * 900 + "1" + ")" * 900 + " }}", "{{ if 1 }}" * 900 + "{{ end }}" * 900]
)
def test_a_deeply_nested_template_gives_no_traceback(template):
    result = CliRunner().invoke(command, ["-"], input=composition(inline(template)), catch_exceptions=False)
    assert "checked 1 Composition" in result.stderr


@pytest.mark.parametrize(
    "labels",
    ["»labels: {a: b, c: 1}", "»labels: {'a': true}", """labels: {a: "1", b: "x, c: 1, d", e: 1{{ "a" }} }"""],
)
def test_labels_in_braces(labels):
    assert_finds(inline(f"{MAP}metadata:\n  {labels}\n  annotations:\n    {NAME}"), "invalid-base")


def test_a_syntax_error_has_only_the_files_line():
    [finding] = check_composition(Source("c.yaml", composition(inline("a: b\nc: {{ end }}"))).documents()[0])
    assert finding.message == "this end has no if, with or range before it"
