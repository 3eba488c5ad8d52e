"""Changes to oneOf, anyOf, allOf and not: those that refuse a valid value, and those that only look as if they do."""

import itertools
import random

import pytest

from function.schema.upgrade.compare import compare
from function.schema.validation.validate import validate
from tests.schema.upgrades import INT, OPEN, TEXT, crd, listing, struct, with_spec, xrd


def needs(*names):
    return [{"required": list(name)} for name in names]


def changes(old, new, define=crd):
    return compare(*(define(with_spec(field=each)) for each in (old, new)))


def where(**fields):
    return {"properties": fields}


A, AB, ABC = (struct(**dict.fromkeys(names, TEXT)) for names in ("a", "ab", "abc"))
ONE, SOME = {"oneOf": needs("a", "b")}, {"anyOf": needs("a", "b")}
MODE = struct(a=TEXT | {"enum": ["x", "y"]}) | {"required": ["a"]}
X, Y = ({"enum": [each]} for each in "xy")
MANY = [f"f{number}" for number in range(12)]

TIGHTER = [
    (AB, AB | ONE),
    (AB, AB | SOME),
    (AB | SOME, AB | ONE),
    (A, AB | ONE),
    (ABC | ONE, ABC | {"oneOf": needs("a", "b", "c")}),
    (ABC | {"oneOf": needs("a", "b", "c")}, ABC | ONE),
    (AB | ONE, AB | {"oneOf": needs("a", "b", "b")}),
    (AB | SOME, AB | {"anyOf": needs("a")}),
    (AB, AB | {"not": needs("ab")[0]}),
    (AB | {"not": needs("ab")[0]}, AB | {"not": needs("a")[0]}),
    (AB, AB | {"allOf": [ONE]}),
    (AB | {"allOf": needs("a")}, AB | {"allOf": needs("a", "b")}),
    (A, A | {"allOf": [where(a={"maxLength": 3})]}),
    (A, struct(a=TEXT, b=TEXT | {"default": "x"}) | {"not": needs("ab")[0]}),
    (OPEN, OPEN | {"not": needs("a")[0]}),
    (MODE, MODE | {"anyOf": [where(a=X)]}),
    (TEXT, TEXT | {"not": X}),
    (TEXT, TEXT | {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}),
    (TEXT | {"anyOf": [{"pattern": "a"}, {"pattern": "b"}]}, TEXT | {"anyOf": [{"pattern": "a"}]}),
    (INT, INT | {"anyOf": [{"maximum": 4}, {"minimum": 6}]}),
    ({"type": "number"}, {"type": "number", "anyOf": [{"maximum": 4}, {"minimum": 5}]}),
    (listing(MODE), listing(MODE) | {"anyOf": [{"items": where(a=X)}, {"items": where(a=Y)}]}),
    (AB, AB | {"anyOf": [{"maxProperties": 1}]}),
]
SAFE = [
    (AB | ONE, AB),
    (AB | ONE, AB | SOME),
    (AB | ONE, AB | {"oneOf": needs("b", "a")}),
    (AB | ONE, ABC | {"oneOf": needs("a", "b", "c")}),
    (AB | ONE, AB | {"allOf": [ONE]}),
    (ABC | SOME, ABC | {"anyOf": needs("a", "b", "c")}),
    (A | {"required": ["a"]}, AB | ONE),
    (AB | {"required": ["a"]}, AB | SOME),
    (AB | {"minProperties": 1}, AB | SOME),
    (AB | {"x-kubernetes-validations": [{"rule": "has(self.a) != has(self.b)"}]}, AB | ONE),
    (A, AB | {"not": needs("ab")[0]}),
    (A, AB | {"allOf": [where(b={"pattern": "^x"})]}),
    (A, struct(a=TEXT, b=TEXT | {"default": "x"}) | SOME),
    (AB | {"not": needs("a")[0]}, AB | {"not": needs("ab")[0]}),
    (AB, AB | {"oneOf": [*needs("a"), {"not": needs("a")[0]}]}),
    (MODE, MODE | {"oneOf": [where(a=X), where(a=Y)]}),
    (INT, INT | {"oneOf": [{"maximum": 4}, {"minimum": 5}]}),
    (INT | {"minimum": 1}, INT | {"not": {"enum": [0]}}),
    (TEXT | {"allOf": [{"maxLength": 3, "pattern": "a"}]}, TEXT | {"allOf": [{"maxLength": 9, "pattern": "a"}]}),
    (TEXT | {"format": "ipv4"}, TEXT | {"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}),
    tuple(struct(**dict.fromkeys(x, TEXT)) | {"oneOf": needs(*zip(x))} for x in (MANY, [*MANY, "new"])),
]


@pytest.mark.parametrize("define", [crd, xrd])
@pytest.mark.parametrize(("old", "new"), TIGHTER)
def test_it_refuses_a_value_that_was_valid(old, new, define):
    assert [each.rule for each in changes(old, new, define) if each.severity == "breaking"] == [
        "alternatives-tightened"
    ]


@pytest.mark.parametrize(("old", "new"), SAFE)
def test_it_only_looks_tighter(old, new):
    assert [each.rule for each in changes(old, new) if each.rule != "default-changed"] == []


def test_the_message_describes_a_refused_value():
    (change,) = changes(AB | SOME, AB | ONE)
    assert "It refuses a value where a is set and b is set." in change.message


def test_what_all_branches_demand_has_its_usual_rule():
    assert [each.rule for each in changes(A, A | {"allOf": needs("a")})] == ["required-added"]


def test_too_many_cases_are_a_warning():
    wide = struct(**{f"f{number}": TEXT for number in range(40)})
    assert [each.rule for each in changes(wide, wide | {"anyOf": [{"maxProperties": 39}]})] == ["unclassified"]


def test_it_agrees_with_trying_every_value():
    rng = random.Random(1)
    base = struct(a=INT, b={"type": "boolean"}, c=TEXT)
    options = {"a": [None, *range(-1, 5)], "b": [None, True, False], "c": [None, "", "x", "y", "z", "zz", "zzz"]}
    values = [
        {name: each for name, each in zip(options, row, strict=True) if each is not None}
        for row in itertools.product(*options.values())
    ]
    leaves = [*needs("a", "b", "c", "ab"), where(a={"minimum": 2}), where(a={"enum": [1]}), where(b={"enum": [True]})]
    leaves += [where(c=X), where(c={"maxLength": 1}), {"maxProperties": 1}]

    def check(depth):
        keyword = rng.choice(["allOf", "anyOf", "oneOf", "not"])
        branches = [check(depth - 1) if depth and rng.random() < 0.3 else rng.choice(leaves) for _ in range(2)]
        return {keyword: branches[0] if keyword == "not" else branches}

    for _ in range(300):
        old, new = base | check(1), base | check(1)
        refuses = any(any(validate(each, new)) for each in values if not any(validate(each, old)))
        assert {each.severity for each in changes(old, new)} == ({"breaking"} if refuses else set()), (old, new)
