"""Each rule of an upgrade, on the smallest schemas that show it."""

import csv

import pytest

from function.schema.keywords import DefinitionError
from function.schema.upgrade.compare import compare
from function.schema.upgrade.rules import SUMMARIES
from function.tools.crd.check.compare import check_upgrade
from tests.paths import ROOT
from tests.schema.upgrades import INT, OPEN, TEXT, crd, listing, struct, version, with_spec, xrd

CASES = ROOT.parent / "shared/cases/crd/upgrades"
EITHER = {"x-kubernetes-int-or-string": True}
NUMBER = {"type": "number"}
ANY = {"x-kubernetes-preserve-unknown-fields": True}


def rules(old, new):
    return [change.rule for change in compare(old, new)]


def mapping(values):
    return {"type": "object", "additionalProperties": values}


def keyed(kind, *keys):
    return listing(struct(a=TEXT, b=TEXT)) | {"x-kubernetes-list-type": kind, "x-kubernetes-list-map-keys": list(keys)}


def ruled(schema, *texts, **more):
    return schema | {"x-kubernetes-validations": [{"rule": text, **more} for text in texts]}


A, AB = struct(a=INT), struct(a=INT, b=INT)
# Old, new, the rule; and the rule of the way back.
FIELDS = [
    (TEXT, TEXT | {"description": "x", "title": "y", "example": "z", "nullable": False}, None, None),
    (AB, A, "field-removed", None),
    (listing(AB), listing(A), "field-removed", None),
    (mapping(AB), mapping(A), "field-removed", None),
    (mapping(TEXT), struct(), "field-removed", None),
    (mapping(INT), mapping(TEXT), "type-changed", "type-changed"),
    (INT, NUMBER, "type-changed", "type-changed"),
    (EITHER, INT, "type-changed", "type-widened"),
    (ANY, TEXT, "type-changed", "type-widened"),
    (EITHER, EITHER | {"anyOf": [INT, TEXT]}, None, None),
    (A, A | {"required": ["a"]}, "required-added", None),
    (A, struct(a=INT, b=A | {"required": ["a"]}), None, "field-removed"),
    (A, struct(a=INT, b=INT | {"default": 1}) | {"required": ["b"]}, None, "field-removed"),
    (OPEN, OPEN | {"x-kubernetes-embedded-resource": True}, "required-added", None),
    (TEXT, TEXT | {"enum": ["a"]}, "enum-added", None),
    (TEXT | {"enum": ["a", "b"]}, TEXT | {"enum": ["a"]}, "enum-value-removed", None),
    (INT | {"enum": [1, 2]}, INT | {"enum": [2.0, 1.0]}, None, None),
    (ANY | {"enum": [1]}, ANY | {"enum": [True, 2]}, "enum-value-removed", "enum-value-removed"),
    (INT, INT | {"minimum": 0}, "bound-tightened", None),
    (INT | {"maximum": 5}, INT | {"maximum": 4}, "bound-tightened", None),
    (NUMBER | {"maximum": 5}, NUMBER | {"maximum": 5, "exclusiveMaximum": True}, "bound-tightened", None),
    (INT | {"minimum": 1}, INT | {"minimum": 0, "exclusiveMinimum": True}, None, None),
    (TEXT, TEXT | {"minLength": 0}, None, None),
    (listing(TEXT), listing(TEXT) | {"maxItems": 0}, "bound-tightened", None),
    (OPEN, OPEN | {"minProperties": 1}, "bound-tightened", None),
    (NUMBER | {"multipleOf": 0.1}, NUMBER | {"multipleOf": 0.3}, "bound-tightened", None),
    (TEXT, TEXT | {"pattern": "^a"}, "pattern-changed", None),
    (TEXT, TEXT | {"format": "date-time"}, "format-tightened", None),
    (TEXT, TEXT | {"format": "colour"}, "unclassified", None),
    (INT | {"format": "int64"}, INT | {"format": "int32"}, "format-tightened", None),
    (TEXT | {"nullable": True}, TEXT, "nullable-removed", None),
    (OPEN, struct(), "preserve-unknown-fields-removed", None),
    (OPEN, OPEN | struct(a=INT), "open-field-declared", "field-removed"),
    (INT, INT | {"default": 0}, "default-changed", "default-changed"),
    (keyed(None), keyed("atomic"), None, None),
    (keyed(None), keyed("set"), "list-type-tightened", "unclassified"),
    (keyed("map", "a", "b"), keyed("map", "a"), "list-type-tightened", "unclassified"),
    (A, A | {"x-kubernetes-map-type": "atomic"}, "unclassified", "unclassified"),
    (AB, AB | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, "alternatives-tightened", None),
    (A, A | {"not": {"required": ["a"]}}, "alternatives-tightened", None),
    (INT, ruled(INT, "self == oldSelf"), "validation-added", None),
    (ruled(A, "self.a > 1"), ruled(A, "self.a>1", message="too small"), None, None),
    (ruled(AB, "has(self.a)"), ruled(AB, "has(self.b) || has(self.a)"), None, "validation-added"),
    (A, ruled(AB, "self.a < self.b"), "validation-added", "field-removed"),
    (A, ruled(AB, "has(self.b)"), "validation-added", "field-removed"),
    (A, ruled(AB, "!has(self.b) || string(self.b) != 'self.a'"), None, "field-removed"),
    (A, ruled(AB, "has(self.b) == has(oldSelf.b)"), None, "field-removed"),
    (A, ruled(AB, "self.b > 1"), "validation-added", "field-removed"),
    (A, ruled(AB, "!(size(string(self.b)) == 1) && 1 < 2"), "validation-added", "field-removed"),
    (A, ruled(AB, "self.b > 1 || !has(self.b)"), None, "field-removed"),
    (A, ruled(AB, "has(self.b) ? self.b > 1 : true"), None, "field-removed"),
    (A, ruled(AB, "self.?b.orValue(2) > 1"), "unclassified", "field-removed"),
    (A, ruled(AB, "(has(self.b) ? self.b : 2) > 1"), "unclassified", "field-removed"),
]


@pytest.mark.parametrize(("old", "new", "forth", "back"), FIELDS)
@pytest.mark.parametrize("define", [crd, xrd])
def test_a_change_to_a_field(define, old, new, forth, back):
    old, new = (define(with_spec(field=each)) for each in (old, new))
    assert rules(old, new) == ([forth] if forth else [])
    assert rules(new, old) == ([back] if back else [])


def test_a_change_names_its_version_path_and_values():
    old, new = (crd(with_spec(ports=listing(struct(number=INT | {"maximum": most})))) for most in (9, 5))
    (change,) = compare(old, new)
    assert (change.severity, change.version, change.path) == ("breaking", "v1", "spec.ports[*].number")
    assert "maximum changes from 9 to 5" in change.message


def test_a_required_field_may_not_lose_its_default():
    old, new = (crd(with_spec(x=struct(a=each) | {"required": ["a"]})) for each in (INT | {"default": 1}, INT))
    assert rules(old, new) == ["required-added", "default-changed"]


@pytest.mark.parametrize(
    "parent",
    [{"maxProperties": 1}, {"oneOf": [{"required": ["a"]}]}, {"not": {"required": ["b"]}}, ruled({}, "self.a > 0")],
)
def test_a_new_default_may_break_a_check_of_its_parent(parent):
    old, new = (crd(with_spec(x=each | parent)) for each in (A, struct(a=INT, b=INT | {"default": 1})))
    assert [(each.rule, each.path) for each in compare(old, new)] == [("default-changed", "spec.x.b")]


def test_the_fields_of_every_resource_need_no_declaring():
    declared = version(schema=struct(apiVersion=TEXT, kind=TEXT, metadata=struct(), spec=OPEN))
    assert rules(crd(declared), crd(version(schema=struct(spec=OPEN)))) == []


def test_every_lost_stored_version_is_named():
    old = crd(version("v1", storage=False, served=False), version("v2", storage=False), version("v3"))
    old["status"] = {"storedVersions": ["v0", "v1", "v3"]}
    assert [(each.rule, each.version) for each in compare(old, crd(version("v3")))] == [
        ("stored-version-removed", "v0"),
        ("stored-version-removed", "v1"),
        ("served-version-removed", "v2"),
    ]


def test_retiring_a_version():
    served, unserved = (crd(version(), version("v0", storage=False, served=each)) for each in (True, False))
    assert rules(served, unserved) == ["version-unserved"]
    assert rules(unserved, crd(version())) == ["unserved-version-removed"]
    assert rules(crd(version()), served) == []


def test_moving_storage_names_what_the_new_version_would_prune():
    old = with_spec(a=INT, b=INT)
    (change,) = compare(crd(old), crd(old | {"storage": False}, with_spec(a=INT) | {"name": "v2"}))
    assert change.rule == "storage-version-moved"
    assert 'loses "spec.b"' in change.message


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [(OPEN, struct(), 'loses "spec.a.*"'), (A, TEXT, 'loses "spec.a"'), (INT, TEXT, 'Nothing converts "spec.a"')],
)
def test_moving_storage_names_what_is_closed_or_retyped(old, new, text):
    first, second = with_spec(a=old), with_spec(a=new) | {"name": "v2"}
    (change,) = compare(crd(first), crd(first | {"storage": False}, second))
    assert (change.rule, change.severity, text in change.message) == ("storage-version-moved", "warning", True)


@pytest.mark.parametrize(
    ("stored", "served", "texts"),
    [
        (AB, A, ['erases "spec.x.b"']),
        (listing(A), listing(AB), ['drops "spec.x[*].b"']),
        (mapping(AB), mapping(struct(a=INT, c=INT)), ['erases "spec.x[*].b"', 'drops "spec.x[*].c"']),
        (OPEN, OPEN | struct(a=A), ['erases "spec.x.a"']),
        (OPEN, OPEN | A, []),
    ],
)
def test_a_newly_served_version_names_what_a_write_loses(stored, served, texts):
    first, second = with_spec(x=stored), with_spec(x=served) | {"name": "v2", "storage": False}
    for old in (crd(first), crd(first, second | {"served": False})):
        changes = compare(old, crd(first, second))
        assert [each.rule for each in changes] == ["version-loses-fields"] * len(texts)
        assert all(text in each.message for text, each in zip(texts, changes, strict=True))
    webhook = {"conversion": {"strategy": "Webhook"}}
    assert rules(crd(first, **webhook), crd(first, second, **webhook)) == []


def test_v1beta1_has_one_version_and_keeps_unknown_fields():
    new = crd(with_spec(a=INT))
    old = crd(versions=None, version="v1", validation=new["spec"]["versions"][0]["schema"], scope=None)
    old["apiVersion"] += "beta1"
    assert rules(old, new) == ["preserve-unknown-fields-removed"]
    assert rules(old, crd(version("v2")))[0] == "stored-version-removed"


CLAIM = {"kind": "Claim", "plural": "claims"}


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (crd(), crd(scope="Cluster"), "scope-changed"),
        (crd(), crd(names={"kind": "Desk", "plural": "tables"}), "name-changed"),
        (xrd(header="v1"), xrd(), "scope-changed"),
        (xrd(), xrd(names={"kind": "Table", "plural": "tables", "shortNames": ["t"]}), "immutable-field-changed"),
        (xrd(header="v1", claimNames=CLAIM), xrd(header="v1"), "claim-names-removed"),
        (xrd(), xrd(version(), version("v2")), "referenceable-version"),
        (xrd(), xrd(version(storage=False)), "referenceable-version"),
        (xrd(), xrd(version("v2")), "stored-version-removed"),
    ],
)
def test_a_change_to_the_definition(old, new, rule):
    assert rules(old, new)[0] == rule


def test_a_legacy_xrd_may_offer_a_claim_and_be_written_as_v2():
    assert rules(xrd(header="v1"), xrd(header="v1", claimNames=CLAIM)) == []
    assert rules(xrd(header="v1"), xrd(scope="LegacyCluster")) == []


@pytest.mark.parametrize(
    "new", [{}, {"kind": "Pod"}, crd(versions=[]), crd(version(), version()), crd(with_spec(a={"maximum": "5"}))]
)
def test_what_is_no_definition_is_never_safe(new):
    with pytest.raises(DefinitionError):
        compare(crd(), new)


def test_every_rule_is_documented():
    page = (ROOT / "docs/reference/crd-check.md").read_text(encoding="utf-8")
    assert [rule for rule in SUMMARIES if f"`{rule}`" not in page] == []


if CASES.is_dir():
    VERDICTS = csv.DictReader((CASES / "verdicts.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t")

    @pytest.mark.parametrize("row", list(VERDICTS), ids=lambda row: row["case"])
    def test_a_public_case_gets_its_verdict(row):
        outcome = check_upgrade(*(str(CASES / row["case"] / name) for name in ("old.yaml", "new.yaml")))
        assert min((change.severity for change, _ in outcome.changes), default="safe") == row["verdict"]
