"""Edits whose effect does not show in what is rendered."""

import pytest

from tests.tools.diff.manifests import composition, live, template

IN_PRODUCTION = "environment.?production.orValue(false)"
ENVIRONMENT = '--context-values=apiextensions.crossplane.io/environment={"a": 1}'
KEY = template("key", "Key")
LIVE = [live("db", "shop"), live("key", "shop", "Key", status={"id": "i", "arn": "i"})]


def config_map(name, **labels):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "labels": labels}}


def environment_config(name):
    return config_map(name) | {"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig"}


def deletable(condition, **settings):
    return composition(template(condition=condition, allowDeletion=True), **settings)


def may_delete(result):
    assert result.exit_code == ("? db MAY BE DELETED" in result.stdout), result.output
    return bool(result.exit_code)


def test_renaming_what_the_environment_switches_on_may_delete_it(diff):
    old, new = (composition(template(name, condition=IN_PRODUCTION)) for name in ("db", "other"))
    result = diff(old, new, "--fail-on=delete")
    assert result.exit_code == 1
    assert "MAY BE DELETED" in result.stdout
    given = diff(old, new, "--fail-on=delete", ENVIRONMENT)
    assert given.exit_code == 0


def test_a_new_name_is_a_change_though_a_live_object_keeps_its_own(diff):
    old, new = template(), template()
    new["template"]["metadata"] = {"name": "two"}
    result = diff(composition(old), composition(new))
    assert result.exit_code == 1
    assert "another name" in result.stdout


@pytest.mark.parametrize(
    "read",
    ["environment.?on", "context[?'apiextensions.crossplane.io/environment'].on", "context.?on", "required.?flags.on"],
)
@pytest.mark.parametrize(
    ("flags", "files"),
    [
        ((), {}),
        ((), {"observed_resources": LIVE[:1]}),
        ((), {"required_resources": [config_map("other"), environment_config("other")]}),
        (("--context-values=other=1",), {}),
    ],
)
def test_unrelated_data_does_not_stand_for_what_a_condition_reads(diff, read, flags, files):
    required = [{"name": "flags", "apiVersion": "v1", "kind": "ConfigMap", "matchName": "flags"}]
    new = deletable(f"{read}.orValue(true)", required=required)
    assert may_delete(diff(composition(template()), new, "--fail-on=delete", *flags, **files))


def test_a_field_called_environment_is_not_the_environment(diff):
    new = deletable("xr.spec.?environment.orValue('') != 'environment'")
    assert diff(composition(template()), new).stdout.startswith("No difference")


def test_what_does_not_exist_cannot_be_deleted(diff):
    old, new = (composition(KEY, template(name, condition=IN_PRODUCTION)) for name in ("db", "other"))
    assert not may_delete(diff(old, new, "--fail-on=delete", observed_resources=LIVE[1:]))


def test_allowing_deletion_is_an_edit_to_the_condition(diff):
    condition = "environment.?on.orValue(true)"
    assert may_delete(diff(composition(template(condition=condition)), deletable(condition), "--fail-on=delete"))


def test_an_edited_selector_may_delete_what_a_loop_makes_of_it(diff):
    loop = template(forEach={"items": "variables.teams", "key": "item.metadata.name"}, allowDeletion=True)
    old, new = (
        composition(
            loop,
            variables=[{"name": "teams", "expression": "required.teams"}],
            required=[{"name": "teams", "apiVersion": "v1", "kind": "ConfigMap", "matchLabels": {label: "team"}}],
        )
        for label in ("role", "type")
    )
    assert may_delete(diff(old, new, "--fail-on=delete"))
    both = [config_map("a", role="team", type="team")]
    assert diff(old, new, required_resources=both).stdout.startswith("No difference")


@pytest.mark.parametrize(
    "source",
    [
        lambda name: {"environmentConfigs": [{"ref": {"name": name}}], "policy": {"resolution": "Optional"}},
        lambda name: {
            "environmentConfigs": [{"ref": {"name": "a"}}],
            "policy": {"resolution": "Optional"},
            "patches": [{"fromFieldPath": f"spec.{name}", "toFieldPath": "on"}],
        },
    ],
)
def test_an_edited_source_of_the_environment_may_delete_what_reads_it(diff, source):
    old, new = (deletable("environment.?on.orValue(true)", environment=source(name)) for name in "ab")
    assert may_delete(diff(old, new, "--fail-on=delete"))
    assert not may_delete(diff(old, new, "--fail-on=delete", required_resources=[*map(environment_config, "ab")]))


@pytest.mark.parametrize("path", ["metadata.name", "metadata[namespace]", "metadata.generateName"])
@pytest.mark.parametrize(
    "naming",
    [
        lambda path, name: composition(
            template(patches=[{"type": "FromExpression", "expression": f"'{name}'", "toFieldPath": path}])
        ),
        lambda path, name: composition(
            template(patches=[{"type": "FromEnvironmentFieldPath", "fromFieldPath": "name", "toFieldPath": path}]),
            environment={"defaultData": {"name": name}},
        ),
    ],
)
def test_a_patch_can_give_a_new_name(diff, path, naming):
    assert "another name" in diff(naming(path, "one"), naming(path, "two")).stdout


def mutating(field):
    mutation = {"match": {"kind": "Data*"}, "fieldPath": "spec.key", "value": f"${{resources.key.status.{field}}}"}
    return composition(KEY, template(), mutations=[mutation])


def from_environment(field):
    return composition(KEY, template(patches=[{"type": "FromEnvironmentFieldPath", "fromFieldPath": field}]))


def checking(field):
    return composition(KEY, template(readinessChecks=[{"type": "NonEmpty", "fieldPath": f"status.{field}"}]))


def under_if(field):
    return composition(KEY, template(spec={"$if": IN_PRODUCTION, field: 1}))


def switched_off(field):
    return composition(KEY, template(condition=IN_PRODUCTION, spec={field: 1}))


@pytest.mark.parametrize("written", [mutating, from_environment, checking, under_if, switched_off])
def test_an_edit_that_reads_what_is_not_given_is_not_fully_compared(diff, written):
    old, new = written("id"), written("arn")
    result = diff(old, new, "--fail-on=delete")
    assert (result.exit_code, result.stdout.count("  ? ")) == (0, 1)
    assert "? db not fully compared" in result.stdout
    assert "not fully compared" not in diff(old, new, ENVIRONMENT, observed_resources=LIVE).stdout
    assert diff(old, old).stdout.startswith("No difference")


def test_live_resources_do_not_stand_for_the_environment(diff):
    result = diff(from_environment("id"), from_environment("arn"), observed_resources=LIVE)
    assert "? db not fully compared" in result.stdout


def test_a_new_order_is_not_fully_compared(diff):
    result = diff(composition(KEY, template()), composition(KEY, template(dependsOn=["key"])), observed_resources=LIVE)
    assert "? db not fully compared" in result.stdout


@pytest.mark.parametrize(("edited", "at_risk"), [("on", True), ("size", False)])
def test_a_default_concerns_only_what_reads_its_key(diff, edited, at_risk):
    defaults = {"on": 1, "size": 1}
    old, new = (deletable("environment.on > 0", environment={"defaultData": defaults | {edited: n}}) for n in (1, 2))
    assert may_delete(diff(old, new, "--fail-on=delete")) is at_risk


def test_a_new_item_is_no_missing_live_data(diff):
    old, new = (
        composition(KEY, template(forEach={"items": items}))
        for items in ("[resources.key.status.id]", "[resources.key.status.id, 'j']")
    )
    result = diff(old, new, "--fail-on=delete", observed_resources=[live("db-i", "shop"), LIVE[1]])
    assert not may_delete(result) and "+ db-j" in result.stdout


def test_the_status_is_compared_once_what_it_reads_is_given(diff):
    old, new = (composition(KEY, template(), status={"id": f"${{resources.key.status.id}}{end}"}) for end in "ab")
    assert "not fully compared" not in diff(old, new, observed_resources=LIVE[1:]).stdout
    assert "not fully compared" in diff(old, new, observed_resources=LIVE[:1]).stdout


@pytest.mark.parametrize("read", ["resources.key.status.id", "variables.id", "environment.?id.orValue('')"])
def test_the_condition_of_a_patch_set_patch_is_not_fully_compared(diff, read):
    old, new = (
        composition(
            KEY,
            template(patches=[{"type": "PatchSet", "patchSetName": "set", "condition": f"{read} == '{wanted}'"}]),
            patchSets=[{"name": "set", "patches": [{"fromFieldPath": "metadata.name", "toFieldPath": "spec.of"}]}],
            variables=[{"name": "id", "expression": "resources.key.status.id"}],
        )
        for wanted in "ab"
    )
    result = diff(old, new)
    assert result.exit_code == 1
    assert "? db not fully compared" in result.stdout
    assert diff(old, new, ENVIRONMENT, observed_resources=LIVE).stdout.startswith("No difference")
    assert diff(old, old).stdout.startswith("No difference")


def test_text_that_looks_like_a_read_is_not_one(diff):
    new = deletable("xr.spec.?status.orValue('') != 'see resources.key'")
    assert diff(composition(template()), new).stdout.startswith("No difference")
