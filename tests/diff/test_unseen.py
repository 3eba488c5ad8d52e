"""Edits whose effect does not show in what is rendered."""

from tests.diff.manifests import composition, template

IN_PRODUCTION = "environment.?production.orValue(false)"


def test_renaming_what_the_environment_switches_on_may_delete_it(diff):
    old, new = (composition(template(name, condition=IN_PRODUCTION)) for name in ("db", "other"))
    result = diff(old, new, "--fail-on=delete")
    assert result.exit_code == 1
    assert "MAY BE DELETED" in result.stdout
    given = diff(old, new, "--fail-on=delete", '--context-values=apiextensions.crossplane.io/environment={"a": 1}')
    assert given.exit_code == 0


def test_a_new_name_is_a_change_though_a_live_object_keeps_its_own(diff):
    old, new = template(), template()
    new["template"]["metadata"] = {"name": "two"}
    result = diff(composition(old), composition(new))
    assert result.exit_code == 1
    assert "another name" in result.stdout
