"""How diff names and counts resources."""

import pytest

from tests.tools.diff.manifests import composition, template

PASSWORD = "hunter2-x9"
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"p": PASSWORD}}
REQUIRED = [{"name": "s", "apiVersion": "v1", "kind": "Secret", "matchName": "s"}]


@pytest.mark.parametrize("flags", [[], ["--format", "markdown"]])
def test_a_secret_in_a_loops_key_is_hidden(diff, flags):
    loop = template("user", forEach={"items": "[string(base64.decode(required.s.data.p))]", "key": "item"})
    sides = composition(template()), composition(template(), loop, required=REQUIRED)
    hidden = diff(*sides, *flags, required_resources=[SECRET]).output
    assert ("user-(hidden)" in hidden, PASSWORD in hidden) == (True, False)
    assert f"user-{PASSWORD}" in diff(*sides, *flags, "--show-secrets", required_resources=[SECRET]).output


def test_a_deleted_template_is_named_though_a_secret_has_its_name(diff):
    given = [SECRET | {"stringData": {"username": "postgres"}}]
    result = diff(composition(template(), template("postgres")), composition(template()), required_resources=given)
    assert "postgres (Database) DELETED" in result.stdout


def test_a_resource_with_a_new_name_and_a_new_field_counts_once(diff):
    new = template(spec={"size": 1})
    new["template"]["metadata"] = {"name": "other"}
    result = diff(composition(template()), composition(new)).stdout
    assert ("another name" in result, "spec.size" in result, "1 resource changed" in result) == (True, True, True)
