"""A secret is not printed, and neither is what was made of it."""

import base64

import pytest

from function.tools.pipeline.runner import Outcome
from function.tools.provenance.redaction import HIDDEN, Redactor
from tests.tools.manifests import live, secret

PASSWORD = "hunter2-x9"
ENCODED = base64.b64encode(PASSWORD.encode()).decode()
THING = "apiVersion: example.org/v1, kind: Thing"
SECRET = "apiVersion: v1, kind: Secret"
UPPER = "transforms: [{type: string, string: {type: Convert, convert: ToUpper}}]"
REQUIRED = f"required: [{{name: s, {SECRET}, matchName: s}}]\n"
WAYS = {
    "to a Secret": f"""
resources:
- {{name: a, base: {{{SECRET}}}, patches: [{{fromFieldPath: spec.password, toFieldPath: stringData.p, {UPPER}}}]}}
- {{name: b, base: {{{THING}}}, patches: [{{fromFieldPath: spec.password}}]}}""",
    "to a wrapped Secret": f"""
resources:
- name: a
  template: {{{THING},
    spec: {{forProvider: {{manifest: {{{SECRET}, data: {{p: "${{xr.spec.password.upperAscii()}}"}}}}}}}}}}""",
    "through a variable": f"""{REQUIRED}
variables: [{{name: v, expression: required.s.data.p.upperAscii()}}]
resources: [{{name: a, template: {{{THING}, spec: {{p: "${{variables.v}}"}}}}}}]""",
    "through a loop": f"""{REQUIRED}
resources:
- name: a
  forEach: {{items: "[required.s.data.p.upperAscii()]", key: index}}
  template: {{{THING}, spec: {{p: "${{item}}"}}}}""",
    "through the environment": f"""
resources:
- name: live
  base: {{{SECRET}}}
  patches: [{{type: ToEnvironmentFieldPath, fromFieldPath: data.p, toFieldPath: p, {UPPER}}}]
- name: a
  base: {{{THING}}}
  patches:
  - type: FromEnvironmentFieldPath
    fromFieldPath: p
    transforms: [{{type: string, string: {{type: Convert, convert: ToLower}}}}]""",
    "overwritten": f"""{REQUIRED}
resources:
- name: a
  template: {{{THING}, spec: {{p: "${{required.s.data.p.upperAscii()}}"}}}}
  patches: [{{fromFieldPath: metadata.name, toFieldPath: spec.p}}]""",
}


def leaks(text):
    return PASSWORD in text.lower() or ENCODED.lower() in text.lower()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("flags", [["--all"], ["--format", "json"]])
def test_a_secret_stays_hidden_unless_asked_for(explain, way, flags):
    given = {"spec": {"password": PASSWORD}}
    if "to a" not in way:
        observed = live("live") | {"apiVersion": "v1", "kind": "Secret", "data": {"p": ENCODED}}
        given = {"required": [secret("s", "", data={"p": ENCODED})], "observed": [observed] * ("environment" in way)}
    hidden = explain(WAYS[way], *flags, **given)
    assert (hidden.exit_code, HIDDEN in hidden.stdout, leaks(hidden.output)) == (0, True, False)
    assert leaks(explain(WAYS[way], *flags, "--show-secrets", **given).stdout)


def test_a_fatal_result_hides_secrets_too(explain):
    written = f"""{REQUIRED}
resources: [{{name: a, template: {{{THING}, metadata: {{name: "_${{required.s.data.p}}"}}}}}}]"""
    given = {"required": [secret("s", "", data={"p": ENCODED})]}
    hidden = explain(written, **given)
    assert (hidden.exit_code, f'invalid name "_{HIDDEN}"' in hidden.stderr, leaks(hidden.output)) == (1, True, False)
    assert leaks(explain(written, "--show-secrets", **given).stderr)


def test_the_redactor_needs_no_trace():
    rendered = secret("s", "n", stringData={"p": PASSWORD, "port": 5432})
    redactor = Redactor([Outcome({}, resources={"s": rendered})], given=[secret("t", "n", stringData={"p": "abc"})])
    assert redactor.resource(rendered)["stringData"] == {"p": HIDDEN, "port": HIDDEN}
    assert redactor.value([f"db://{PASSWORD}@h", ENCODED, "abc", "abcd", 1]) == [HIDDEN, HIDDEN, HIDDEN, "abcd", 1]
    assert redactor.value({f"key-{PASSWORD}": 1}) == {f"key-{HIDDEN}": 1}
