"""No deletion is missed, and nothing that cannot be compared is called safe."""

import pytest
from click.testing import CliRunner

from function.main import patchwork
from tests.tools.diff.manifests import composition, live, template, with_spec, xr

VPC = template("vpc", "VPC")
WAITS = {"vpc": "${resources.vpc.status.id}"}
LOSSES = {
    "renamed": (template(), template("data"), "- db (Database) DELETED"),
    "condition": (template(), template(condition="has(xr.spec.db)"), "- db (Database) DELETED"),
    "item": (
        template(forEach={"items": ["a", "b"]}),
        template(forEach={"items": ["a"]}),
        "- db-b (Database) DELETED",
    ),
    "kind": (template(), template(kind="Table"), "! db (Database → Table) KIND CHANGES"),
    "group": (template(), template(version="other.org/v1"), "sql.example.org/v1 → other.org/v1) GROUP CHANGES"),
    "held back": (template(spec=WAITS), template("data", spec=WAITS), "- db (Database) DELETED"),
    "held back kind": (template(spec=WAITS), template(kind="Table", spec=WAITS), "KIND CHANGES"),
    "held back group": (template(spec=WAITS), template(version="other.org/v1", spec=WAITS), "GROUP CHANGES"),
    "dependsOn": (template(dependsOn=["vpc"]), template("data"), "- db (Database) DELETED"),
    "loop that waits": (template(forEach={"items": "resources.vpc.status.ids"}), template("x"), "? db MAY BE DELETED"),
    "condition that waits": (
        template(),
        template(condition="resources.vpc.status.big", allowDeletion=True),
        "? db MAY BE DELETED",
    ),
    "off without a status": (template(condition="xr.?status.on.orValue(false)"), template("x"), "? db MAY BE DELETED"),
}


@pytest.mark.parametrize(("old", "new", "line"), LOSSES.values(), ids=LOSSES)
def test_a_loss_is_flagged(diff, old, new, line):
    result = diff(composition(VPC, old), composition(VPC, new), "--fail-on=delete")
    assert line in result.stdout
    assert result.exit_code == 1


@pytest.mark.parametrize("same", [each[0] for each in LOSSES.values()], ids=LOSSES)
def test_a_composition_does_not_differ_from_itself(diff, same):
    result = diff(composition(VPC, same), composition(VPC, same))
    assert result.stdout.startswith("No difference for 1 XR.")
    assert result.exit_code == 0


def test_a_new_version_is_only_a_change(diff):
    old, new = composition(template()), composition(template(version="sql.example.org/v2"))
    assert 'apiVersion: "sql.example.org/v1" → "sql.example.org/v2"' in diff(old, new).stdout
    assert (diff(old, new).exit_code, diff(old, new, "--fail-on=delete").exit_code) == (1, 0)


def test_a_resource_that_is_held_back_is_compared_field_by_field(diff):
    old, new = (composition(VPC, template(spec=WAITS | {"size": size})) for size in (1, 2))
    printed = diff(old, new).stdout
    assert "spec.size: 1 → 2" in printed
    assert "not fully compared" not in printed


def test_an_edit_to_what_waits_is_not_called_safe_until_the_status_is_given(diff):
    old, new = (
        composition(VPC, template(spec={"vpc": "${variables.id}"}), variables=[{"name": "id", "expression": path}])
        for path in ("resources.vpc.status.id", "resources.vpc.status.arn")
    )
    assert "? db not fully compared" in diff(old, new).stdout
    observed = [live("vpc", "shop", "VPC", status={"id": "i", "arn": "a"}), live("db", "shop")]
    printed = diff(old, new, observed_resources=observed).stdout
    assert 'spec.vpc: "i" → "a"' in printed
    assert "not fully compared" not in printed


def test_a_condition_that_may_not_delete_warns_instead(diff):
    result = diff(composition(template()), composition(template(condition="environment.?on.orValue(false)")))
    assert 'resource "db" is kept' in result.stdout
    assert "DELETED" not in result.stdout


def test_what_a_required_patch_holds_back_under_the_go_header_can_be_deleted(diff):
    patch = {"fromFieldPath": "status.id", "toFieldPath": "spec.id", "policy": {"fromFieldPath": "Required"}}
    db = {"name": "db", "base": template()["template"], "patches": [patch]}
    old, new = (composition(each, header="pt.fn.crossplane.io/v1beta1") for each in (db, db | {"name": "data"}))
    assert "- db (Database) DELETED" in diff(old, new).stdout


def test_a_legacy_composition_does_not_differ_from_its_migration(diff, tmp_path):
    patches = [
        {"type": "PatchSet", "patchSetName": "all"},
        {"fromFieldPath": "status.id", "toFieldPath": "spec.id", "policy": {"fromFieldPath": "Required"}},
        {"type": "ToCompositeFieldPath", "fromFieldPath": "status.id"},
    ]
    legacy = with_spec(
        patchSets=[{"name": "all", "patches": [{"fromFieldPath": "metadata.name", "toFieldPath": "spec.owner"}]}],
        resources=[{"base": VPC["template"]}, {"name": "db", "base": template()["template"], "patches": patches}],
    )
    diff(legacy, legacy)
    CliRunner().invoke(patchwork, ["migrate", "--in-place", "new"])
    assert "mode: Pipeline" in (tmp_path / "new").read_text()
    result = CliRunner().invoke(patchwork, ["diff", "old", "new", "xrs"])
    assert result.stdout.startswith("No difference for 1 XR.")
    assert result.exit_code == 0


def reporting(field, condition="has(xr.status.vpcId)", **settings):
    """The XR's status has the VPC's id, and the database depends on that."""
    patch = {"type": "ToCompositeFieldPath", "fromFieldPath": "status.id", "toFieldPath": f"status.{field}"}
    return composition(VPC | {"patches": [patch]}, template(condition=condition, allowDeletion=True), **settings)


RUNNING = {
    "xrs": [xr() | {"status": {"vpcId": "a", "echo": True, "theirs": 1}}],
    "observed_resources": [live("vpc", "shop", "VPC", spec={"big": True}, status={"id": "a"}), live("db", "shop")],
}
IF_BIG = template(condition="has(resources.vpc.spec.big)", allowDeletion=True)
LATER = {
    "status": (reporting("vpcId"), reporting("id")),
    "two reconciles later": tuple(
        reporting(field, "xr.status.echo", status={"echo": "${has(xr.status.vpcId)}"}) for field in ("vpcId", "id")
    ),
    "spec": tuple(composition(template("vpc", "VPC", spec={key: True}), IF_BIG) for key in ("big", "large")),
}


@pytest.mark.parametrize(("old", "new"), LATER.values(), ids=LATER)
def test_a_deletion_in_a_later_reconcile_is_flagged(diff, old, new):
    result = diff(old, new, "--fail-on=delete", **RUNNING)
    assert "- db (Database) DELETED\n      in a later reconcile" in result.stdout
    assert result.exit_code == 1


def test_a_wait_that_starts_in_a_later_reconcile_is_flagged(diff):
    old, new = (reporting(field, "xr.status.vpcId != ''") for field in ("vpcId", "id"))
    result = diff(old, new, "--fail-on=delete", **RUNNING)
    assert (result.exit_code, "! db (Database) MAY WAIT FOR EVER" in result.stdout) == (1, True)
    assert "in a later reconcile, once NEW reads what it wrote, it waits for xr.status.vpcId" in result.stdout


def test_a_failure_in_a_later_reconcile_is_flagged(diff):
    old, new = (reporting(field, "has(xr.status.vpcId) || xr.spec.typo") for field in ("vpcId", "id"))
    result = diff(old, new, "--fail-on=delete", **RUNNING)
    assert (result.exit_code, "NEW fails" in result.stdout, "in a later reconcile" in result.stdout) == (1, True, True)


@pytest.mark.parametrize("files", [RUNNING, {"xrs": RUNNING["xrs"]}])
def test_a_status_field_that_neither_writes_stays(diff, files):
    old, new = (reporting(field, "has(xr.status.theirs)") for field in ("vpcId", "id"))
    assert diff(old, new, "--fail-on=delete", **files).exit_code == 0


def test_without_live_resources_an_edit_to_the_status_may_delete_what_reads_it(diff):
    assert "? db MAY BE DELETED" in diff(*LATER["status"], xrs=RUNNING["xrs"]).stdout
