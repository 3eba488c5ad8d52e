"""Expectations, snapshots and coverage with a resource that is kept."""

from pathlib import Path

BACKUP = (
    "observed: {backup: {apiVersion: example.org/v1, kind: Backup, spec: {hours: 6}, "
    "metadata: {annotations: {patchwork.fn.crossplane.io/protected: 'true'}}}}"
)


def test_it_can_be_expected_and_is_not_counted_as_rendered(run):
    asserts = ["kept == ['backup']", "deleted == []"]
    expect = f"expect: {{resources: {{backup: {{spec: {{hours: 6, locked: true}}}}}}, assert: {asserts}}}"
    result = run(f"{BACKUP}, {expect}", flags=["--coverage"])
    assert result.exit_code == 0, result.output
    assert 'resource "backup" is never rendered' in result.stdout
    assert "the mutation of spec.locked never writes" not in result.stdout


def test_a_snapshot_has_it(run):
    test = f"{BACKUP}, expect: {{snapshot: kept.yaml}}"
    assert run(test, flags=["--update"]).exit_code == 0
    assert ("hours: 6" in Path("kept.yaml").read_text(), run(test).exit_code) == (True, 0)


def test_its_template_may_be_gone(run):
    result = run(BACKUP.replace("backup", "old") + ", expect: {resources: {old: {spec: {hours: 6}}}}")
    assert result.exit_code == 0, result.output
