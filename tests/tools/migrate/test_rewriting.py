"""The migrated text holds the converted value, and all else that its author wrote."""

import json
import re
import textwrap

import pytest
import yaml

from function.tools.files.documents import Source
from function.tools.legacy.convert import as_pipeline
from function.tools.migrate.editing import edit_to
from function.tools.migrate.rewrite import rewrite
from function.tools.report.problems import UnusableError
from tests.tools.migrate.legacy import HEAD, PLAIN, read

BEFORE = """\
# c1
apiVersion: "apiextensions.crossplane.io/v1beta1"  # c2
kind: Composition
metadata: {name: app}
spec:
  # c3
  patchSets:
    - name: tags
      patches:
        - fromFieldPath: spec.tags
          policy:
            mergeOptions:  # c4
              keepMapValues: true
  compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}

  resources:
    # c5
    - base:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: fixed
        data:
          script: |
            # not a comment

            done
    # c6
  # c7
  writeConnectionSecretsToNamespace:   'a'
---
kind:    Other  # c8
"""
AFTER = """\
# c1
apiVersion: "apiextensions.crossplane.io/v1"  # c2
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}
  mode: Pipeline
  pipeline:
    - step: patch-and-transform
      functionRef:
        name: function-patchwork
      input:
        apiVersion: patchwork.fn.crossplane.io/v1beta1
        kind: Resources
        # c3
        patchSets:
          - name: tags
            patches:
              - fromFieldPath: spec.tags
                policy:
                  # c4
                  toFieldPath: MergeObjects

        resources:
          # c5
          - name: resource-0
            base:
              apiVersion: v1
              kind: ConfigMap
              data:
                script: |
                  # not a comment

                  done
          # c6
  # c7
  writeConnectionSecretsToNamespace:   'a'
---
kind:    Other  # c8
"""

AWKWARD = {
    "anchors": f"""{HEAD}\
  resources:
  - &first
    base: &base
      kind: Bucket
      metadata: {{name: &name fixed, labels: {{a: b}}}}  # c1
      spec: {{region: *name}}
  - base: *base
  - <<: *first  # c2
  - *first
  - base:
      <<: *base
      kind: Other
""",
    "an anchor in an unknown field": f"""\
x-shared:  # c1
  patch: &patch {{fromFieldPath: spec.a, policy: {{mergeOptions: {{}}}}}}
  base: &base
    kind: Bucket  # c2
    metadata: {{name: fixed}}
{HEAD}\
  resources:
  - {{name: a, base: {{<<: *base}}, patches: [*patch, *patch]}}
""",
    "a name above a merge": f"{HEAD}  resources:\n  - &a {{name: a, base: {{kind: A}}}}\n  - name: b\n    <<: *a\n",
    "flow": """\
{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {
  patchSets: [],  # c1
  compositeTypeRef: {apiVersion: a/v1, kind: X},
  resources: [{base: {kind: A, metadata: {name: a,  # c2
    namespace: b}}, oops: [1,  # c3
    2]}], mode: Resources}}
""",
    "unknown fields after a dash": f"""{HEAD}\
  resources:
  - one: 1
    two: |  # c1
      text
    name: é😀
    base:
      kind: A
      metadata:  # c2
    patches:
    - fromFieldPath: a
      policy:
        oops: 1  # c3
""",
    "a format in a block": f"""{HEAD}\
  resources:
  - base: {{kind: A}}
    patches:
    - fromFieldPath: a
      transforms:
      - type: string
        string:
          fmt: |  # c1
            %s

              %s

  # c2
""",
    "kept blank lines": f"{HEAD}  resources:\n  - base:\n      kind: A\n      a: |+\n        b\n\n\n  patchSets:\n",
    "no last newline": f"{HEAD}  mode:\n  resources:\n  - base:\n      kind: A\n      a: |\n        b",
    "an idle pipeline": f"{PLAIN}  mode: Resources\n  pipeline:  # c1\n  - step: a",
    "the first v1alpha1": PLAIN.replace("io/v1", "io/v1alpha1")
    .replace("compositeTypeRef", "from")
    .replace("resources", "to"),
}


def migrated(text):
    return rewrite(Source("c.yaml", text)).text


def comments(text):
    return sorted(re.findall(r"# c\d", text))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_what_must_change_changes(newline):
    assert migrated(BEFORE.replace("\n", newline)) == AFTER.replace("\n", newline)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_yaml_keeps_its_meaning_and_comments(name, newline):
    before = AWKWARD[name].replace("\n", newline)
    after = migrated(before)
    assert read(after).value == as_pipeline(read(before))[0].value
    assert comments(after) == comments(before)
    assert migrated(after) == after


def test_an_alias_stays_while_it_means_the_same_as_its_anchor():
    assert "base: *base" in migrated(AWKWARD["anchors"])


def test_each_item_of_a_list_is_migrated():
    item = "- " + textwrap.indent(PLAIN, "  ").lstrip()
    after = migrated(f"apiVersion: v1\nkind: List\nitems:\n{item}- kind: Other\n{item}")
    expected = as_pipeline(read(PLAIN))[0].value
    assert read(after).value["items"] == [expected, {"kind": "Other"}, expected]


@pytest.mark.parametrize("layout", [{"indent": 4}, {"indent": "\t"}, {"separators": (",", ":")}])
def test_json_stays_json(layout):
    other = '\n{"kind":  "Other"}\n'
    after = migrated(json.dumps(yaml.safe_load(PLAIN), **layout) + other)
    assert after == json.dumps(as_pipeline(read(PLAIN))[0].value, **layout) + other


def test_a_step_of_the_go_function_gets_another_function_and_nothing_else():
    before = f"""{HEAD}\
  pipeline:
  - step: one
    functionRef: {{name: pt}}  # c1
    input: {{apiVersion: pt.fn.crossplane.io/v1beta1, kind: Resources, oops: 1}}
  - step: two
    functionRef: {{name: function-auto-ready}}
"""
    assert migrated(before) == before.replace("{name: pt}", "{name: function-patchwork}")


def test_text_that_cannot_be_rewritten_is_refused():
    before = f"{HEAD}  <<: {{resources: [{{name: a, base: {{kind: A}}}}]}}\n"
    with pytest.raises(UnusableError, match="cannot rewrite this file"):
        migrated(before)


@pytest.mark.parametrize("mode", ["[]", "{}", "false"])
def test_a_mode_that_is_no_string_is_refused(mode):
    with pytest.raises(UnusableError, match=r"spec\.mode must be a string"):
        rewrite(Source("c.yaml", f"{PLAIN}  mode: {mode}\n"))


@pytest.mark.parametrize("empty", ["[]", "{}"])
def test_a_list_or_map_can_be_edited_into_a_string(empty):
    assert edit_to(Source("c.yaml", f"name: {empty}  # c1\n"), [{"name": "a"}]) == "name: a  # c1\n"
