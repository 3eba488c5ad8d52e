"""`patchwork crd check` on files and git revisions, and what it finds in a live object."""

import json
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.cli.crd.check import command
from function.tools.cluster.objects import PRUNED, REFUSED, UNKNOWN, find_faults
from function.tools.files.writer import to_yaml
from tests.schema.upgrades import INT, OPEN, TEXT, crd, listing, struct, with_spec, xrd

WIDE, NARROW = crd(with_spec(a=INT, b=INT)), crd(with_spec(a=INT))
DESKS = crd(names={"kind": "Desk", "plural": "desks"})


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, *documents):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(to_yaml(documents), encoding="utf-8")
    return name


def check(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def rules(*arguments):
    return [each["rule"] for each in json.loads(check(*arguments, "--format", "json").stdout)]


def commit():
    for arguments in ("init -q", "add .", "-c user.name=t -c user.email=t@example.org commit -qm one"):
        subprocess.run(["git", *arguments.split()], check=True)


def test_each_format_reports_a_breaking_change():
    sides = save("old.yaml", WIDE), save("new.yaml", NARROW)
    text, rows, sarif, github = (check(*sides, "--format", form) for form in ("text", "json", "sarif", "github"))
    assert {each.exit_code for each in (text, rows, sarif, github)} == {1}
    assert text.stdout.startswith("new.yaml:")
    assert "breaking: tables.example.org v1 spec.b: " in text.stdout
    assert list(json.loads(rows.stdout)[0]) == ["rule", "severity", "definition", "version", "path", "message"]
    assert json.loads(sarif.stdout)["runs"][0]["results"][0]["ruleId"] == "field-removed"
    assert github.stdout.startswith("::error file=new.yaml,line=")


def test_strict_fails_a_warning_that_is_not_ignored():
    sides = save("old.yaml", NARROW), save("new.yaml", crd(with_spec(a=INT | {"default": 1})))
    flags = [(), ("--strict",), ("--strict", "--ignore", "default-changed"), ("--ignore", "default-change")]
    assert [check(*sides, *each).exit_code for each in flags] == [0, 1, 0, 2]


def test_folders_are_paired_by_name():
    save("old/all.yaml", WIDE, DESKS, {"apiVersion": "v1", "kind": "Namespace"})
    save("new/deep/tables.yaml", WIDE, crd(names={"kind": "Chair", "plural": "chairs"}))
    assert rules("old", "new") == ["definition-removed"]


def test_a_new_plural_is_a_change_of_name():
    new = crd(names={"kind": "Table", "plural": "tablez"})
    assert rules(save("old.yaml", crd()), save("new.yaml", new)) == ["definition-removed", "name-changed"]


def test_an_xrd_and_its_crd_are_each_compared_with_their_like():
    assert rules(save("old.yaml", xrd(), WIDE), save("new.yaml", NARROW, xrd())) == ["field-removed"]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([], "there is no CRD or XRD here"),
        ([{"apiVersion": "v1", "kind": "Pod"}], 'only "Pod"'),
        ([crd(versions=[])], "needs at least one version"),
        ([WIDE, NARROW], "is defined differently at bad.yaml:"),
    ],
)
def test_bad_input_is_never_safe(documents, message):
    sides = save("good.yaml", WIDE), save("bad.yaml", *documents)
    for result in (check(*sides), check(*reversed(sides), "--format", "json")):
        assert (result.exit_code, result.stdout) == (2, "")
        assert message in result.stderr


def test_a_revision_is_read_from_the_working_folder(monkeypatch):
    save("apis/deep/a b.yaml", WIDE)
    save("apis/.hidden.yaml", DESKS)
    Path("link.yaml").symlink_to("apis/deep/a b.yaml")
    commit()
    save("apis/deep/a b.yaml", NARROW)
    assert rules("git:HEAD:apis", "apis") == rules("git:HEAD:link.yaml", "apis") == ["field-removed"]
    assert rules("git:HEAD:.", "apis") == ["field-removed"]
    monkeypatch.chdir("apis")
    assert rules("git:HEAD:deep/a b.yaml", ".") == ["field-removed"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("git:HEAD", "write git:REV:PATH"),
        ("git:--help:a.yaml", "write git:REV:PATH"),
        ("git:nowhere:a.yaml", "git knows no revision nowhere"),
        ("git:HEAD:gone/b.yaml", "has no such file"),
    ],
)
def test_a_wrong_revision_is_explained(spec, message):
    save("a.yaml", WIDE)
    commit()
    result = check(spec, "a.yaml")
    assert result.exit_code == 2
    assert message in result.stderr


def ruled(text):
    return struct(a=INT) | {"x-kubernetes-validations": [{"rule": text}]}


@pytest.mark.parametrize(
    ("schema", "good", "bad", "rule", "path"),
    [
        (listing(struct(a=INT)), [{"a": 1}], [{}, {"b": 1}], PRUNED, "spec[1].b"),
        (OPEN | struct(a=struct()), {"b": {"c": 1}}, {"a": {"c": 1}}, PRUNED, "spec.a.c"),
        ({"type": "object", "additionalProperties": INT}, {"a": 1}, {"a": "1"}, REFUSED, "spec.a"),
        (struct(a=INT, b=INT | {"default": 1}) | {"required": ["a", "b"]}, {"a": 1}, {}, REFUSED, "spec.a"),
        ({"x-kubernetes-int-or-string": True}, "1", True, REFUSED, "spec"),
        (INT | {"maximum": 5, "exclusiveMaximum": True}, 4, 5, REFUSED, "spec"),
        (TEXT | {"enum": ["a"]}, "a", "b", REFUSED, "spec"),
        (TEXT | {"pattern": "^a"}, "ab", "ba", REFUSED, "spec"),
        (TEXT | {"format": "date"}, "2024-01-01", "today", REFUSED, "spec"),
        (listing(INT) | {"x-kubernetes-list-type": "set"}, [1, 2], [1, 1], REFUSED, "spec"),
        (OPEN | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, {"a": 1}, {"a": 1, "b": 1}, REFUSED, "spec"),
        (ruled("self.a > 1"), {"a": 2}, {"a": 1}, REFUSED, "spec"),
        (ruled("self.a > 1"), {"a": 2}, {}, REFUSED, "spec"),
        (struct(x=ruled("unheardOf(self)")), {}, {"x": {}}, UNKNOWN, "spec.x"),
    ],
)
def test_a_live_object_is_pruned_defaulted_and_validated(schema, good, bad, rule, path):
    good, bad = (find_faults({"metadata": {"name": "x"}, "spec": each}, struct(spec=schema)) for each in (good, bad))
    assert good == []
    assert [(fault.rule, fault.path) for fault in bad] == [(rule, path)]
