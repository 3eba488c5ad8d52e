"""What is kept is shown as kept, and a new external name counts as a loss."""

import pytest

from function.input.resources import HEADERS
from tests.tools.diff.manifests import composition, live, template, xr

VPC = template("vpc", "VPC")
PROTECTED = "patchwork.fn.crossplane.io/protected"
EXTERNAL_NAME = "crossplane.io/external-name"
FAIL = "--fail-on=delete"


def annotated(annotations, **fields):
    resource = live("db", "shop", **fields)
    resource["metadata"]["annotations"] |= annotations
    return resource


def named(external, *, wrapped=False, **metadata):
    annotations = {EXTERNAL_NAME: external} if external else {}
    body = {
        "apiVersion": "sql.example.org/v1",
        "kind": "Database",
        "metadata": {"annotations": annotations, **metadata},
    }
    if wrapped:
        body = {
            "apiVersion": "kubernetes.crossplane.io/v1",
            "kind": "Object",
            "spec": {"forProvider": {"manifest": body}},
        }
    return {"name": "db", "base": body}


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize("files", [{}, {"observed_resources": [annotated({PROTECTED: "true"}, spec={"late": 1})]}])
@pytest.mark.parametrize("spec", [{"size": 1}, {"vpc": "${resources.vpc.status.id}"}])
def test_a_protected_resource_that_is_removed_is_kept(diff, files, form, spec):
    result = diff(
        composition(VPC, template(protect=True, spec=spec)), composition(VPC), FAIL, f"--format={form}", **files
    )
    assert (result.exit_code, "it is protected" in result.stdout, "1 resource kept" in result.stdout) == (0, True, True)
    assert "spec." not in result.stdout


def test_a_released_resource_is_deleted(diff):
    released = xr() | {"metadata": {"name": "shop", "annotations": {"patchwork.fn.crossplane.io/allow-deletion": "d*"}}}
    result = diff(composition(VPC, template(protect=True)), composition(VPC), FAIL, xrs=[released])
    assert (result.exit_code, "- db (Database) DELETED" in result.stdout) == (1, True)


@pytest.mark.parametrize(("protect", "status"), [(True, 0), (False, 1)])
def test_protection_leaves_no_doubt_about_a_condition(diff, protect, status):
    new = template(protect=protect, condition="resources.vpc.status.big", allowDeletion=True)
    assert diff(composition(VPC, template(protect=True)), composition(VPC, new), FAIL).exit_code == status


@pytest.mark.parametrize(("allowed", "status"), [(False, 0), (True, 1)])
def test_a_loop_that_waits_keeps_its_resources(diff, allowed, status):
    new = template(forEach={"items": "resources.vpc.status.ids"}, allowDeletion=allowed)
    result = diff(composition(VPC, template(forEach={"items": ["a"]})), composition(VPC, new), FAIL)
    assert (result.exit_code, "= db-a (Database) kept\n      its forEach" in result.stdout) == (status, True)


def test_removing_protect_is_shown(diff):
    assert "it is no longer protected" in diff(composition(template(protect=True)), composition(template())).stdout


def test_a_successor_that_is_held_back_is_shown(diff):
    result = diff(
        composition(named("a") | {"protect": True}),
        composition(named("a") | {"name": "data"}),
        FAIL,
        observed_resources=[annotated({PROTECTED: "true", EXTERNAL_NAME: "a"})],
    )
    assert (result.exit_code, 'waits for the kept "db" to go' in result.stdout) == (0, True)


def test_a_kept_secret_is_not_shown_but_a_mutation_of_it_is(diff):
    secret = {
        "name": "s",
        "protect": True,
        "base": {"apiVersion": "v1", "kind": "Secret", "stringData": {"a": "hunter22"}},
    }
    new = composition(VPC, mutations=[{"match": {"kind": "Secret"}, "fieldPath": "metadata.labels.x", "value": "z"}])
    shown = diff(composition(VPC, secret), new).stdout
    assert (
        '= s (Secret) kept\n      it is protected, and nothing desires it\n      metadata.labels.x: + "z"\n\n' in shown
    )


def test_a_new_wait_of_an_observed_resource_is_shown(diff):
    old, new = (composition(template(spec={"id": each})) for each in ("a", "${xr.status.typo}"))
    assert "it waits for xr.status" in diff(old, new, observed_resources=[live("db", "shop", spec={"id": "a"})]).stdout


@pytest.mark.parametrize("header", sorted(HEADERS))
@pytest.mark.parametrize("level", ["Fail", "Warn", "Ignore"])
@pytest.mark.parametrize("files", [{}, {"observed_resources": [annotated({EXTERNAL_NAME: "a"})]}])
@pytest.mark.parametrize("names", [("a", "b"), ("a", None), (None, "b")])
def test_a_new_external_name_is_a_loss(diff, header, level, files, names):
    old, new = (composition(named(each), header=header, guards={"externalNameChange": level}) for each in names)
    result = diff(old, new, FAIL, **files)
    assert (result.exit_code, "! db (Database) EXTERNAL NAME CHANGES" in result.stdout) == (1, True)


@pytest.mark.parametrize("name", ["b", None])
def test_so_it_is_inside_a_wrapper(diff, name):
    result = diff(composition(named("a", wrapped=True)), composition(named(name, wrapped=True)), FAIL)
    assert (result.exit_code, "EXTERNAL NAME CHANGES" in result.stdout) == (1, True)


def test_an_external_name_from_data_that_is_not_given_may_change(diff):
    old, new = (
        composition(VPC, {"name": "db", "template": named(f"${{resources.vpc.status.{key}}}")["base"]}) for key in "ab"
    )
    result = diff(old, new, FAIL)
    assert (result.exit_code, "EXTERNAL NAME CHANGES" in result.stdout) == (1, True)


@pytest.mark.parametrize("name", [None, "chosen"])
def test_a_name_that_the_provider_chose_is_no_change(diff, name):
    old, new = composition(named(None)), composition(named(name, labels={"a": "b"}))
    assert diff(old, new, FAIL, observed_resources=[annotated({EXTERNAL_NAME: "chosen"})]).exit_code == 0
