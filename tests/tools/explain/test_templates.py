"""What `explain` hides of a Go template, and what it says that the template left out."""

import json

import pytest

from tests.tools.check.test_templates import composition, inline
from tests.tools.mixed import line_of, run

XR = "{apiVersion: example.org/v1, kind: App, metadata: {name: corner-shop}, spec: {pin: plum-otter, big: false}}"
WRITTEN = composition(
    inline("""\
{{- $xr := .observed.composite.resource }}
{{- $tags := dict }}{{ $_ := set $tags "owner" $xr.metadata.name }}
apiVersion: v1
kind: Secret
metadata: {annotations: { {{ setResourceNameAnnotation "login" }} }}
stringData: {user: {{ $xr.metadata.name }}, pin: {{ $xr.spec.pin }} }
---
apiVersion: example.org/v1
kind: Disk
metadata: {annotations: { {{ setResourceNameAnnotation "disk" }} }}
spec:
  owner: é-{{ $tags.owner }}
  {{- if $xr.spec.big }}
  size: 9
  {{- end }}
  {{- if eq $xr.spec.pin "" }}
  open: true
  {{- end }}
{{- if $xr.spec.cache }}
---
apiVersion: example.org/v1
kind: Cache
metadata: {annotations: { {{ setResourceNameAnnotation "cache" }} }}
{{- end }}
{{- range $xr.spec.users }}
---
apiVersion: example.org/v1
kind: User
metadata: {annotations: { {{ setResourceNameAnnotation . }} }}
{{- end }}""")
)


@pytest.fixture
def subjects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = run("explain x.yaml c.yaml --format json", x=XR, c=WRITTEN).stdout
    assert "plum-otter" not in output
    return {each["name"]: each for each in json.loads(output)}


def test_a_map_without_secrets_and_the_name_of_the_xr_are_shown(subjects):
    assert {each["path"]: each["value"] for each in subjects["disk"]["fields"]}["spec.owner"] == "é-corner-shop"
    assert {each["path"]: each["value"] for each in subjects["login"]["fields"]}["stringData.user"] == "(hidden)"


def test_what_a_false_if_left_out(subjects):
    note = subjects["disk"]["notes"][0]
    assert note["message"] == 'the lines from "size" on, since `if $xr.spec.big` is false'
    assert note["line"] == line_of(WRITTEN, "if $xr.spec.big")
    assert note["inputs"] == [{"role": "reads", "label": "xr.spec.big", "value": False}]


def test_whole_resources_that_were_left_out(subjects):
    assert subjects["cache"]["state"] == "switched off"
    assert [each["message"] for each in subjects["xr"]["notes"]] == [
        "a document of kind User, since `range $xr.spec.users` is empty"
    ]


@pytest.mark.parametrize(
    "body",
    [
        '{{ define "put" }}{{ $_ := set .d "p" .p }}{{ end }}{{ $d := dict }}'
        '{{ template "put" dict "d" $d "p" $xr.spec.pin }}\n'
        "loud: {{ upper $d.p }}\nstringData: {a: {{ $xr.spec.pin }} }",
        "stringData:\n  {{- if and $xr.spec.pin $xr.spec.big }}\n  a: plum-otter\n  {{- end }}\n  b: c",
    ],
    ids=["stored by a define", "left out of a Secret"],
)
def test_a_secret_stays_hidden(tmp_path, monkeypatch, body):
    monkeypatch.chdir(tmp_path)
    head = "{{ $xr := .observed.composite.resource }}\napiVersion: v1\nkind: Secret\n"
    head += 'metadata: {annotations: { {{ setResourceNameAnnotation "login" }} }}\n'
    result = run("explain x.yaml c.yaml --all", x=XR, c=composition(inline(head + body)))
    assert "xr.spec.pin" in result.stdout
    assert "plum-otter" not in result.output.lower()
