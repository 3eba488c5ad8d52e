"""Pruning, defaulting and validating. tests/real/test_validation.py sends the same table to an API server."""

from copy import deepcopy

import pytest

from function.schema.keywords import RULES
from function.schema.validation.admit import admit
from function.schema.validation.model import PRUNED, UNCHECKED, UNKNOWN, UNKNOWN_KEY
from tests.schema.admissions import CASES, INT, PAIR, REFUSED, TEXT, A, B, listing, ruled, struct


def found(value, schema, **options):
    return [(each.kind, each.path) for each in admit(value, schema, **options)[1]]


@pytest.mark.parametrize(("schema", "value", "expected"), CASES)
def test_it_does_what_the_api_server_does(schema, value, expected):
    given = deepcopy(value)
    stored, findings = admit(given, schema)
    kinds = {each.kind for each in findings} - {PRUNED}
    assert UNCHECKED not in kinds
    assert (REFUSED if kinds else stored) == expected
    assert given == value


def test_each_finding_has_its_path_and_hides_the_value():
    value, schema = {"pairs": [{"a": 1}, {"b": "secret", "c": "secret"}]}, struct(pairs=listing(PAIR | A))
    assert found(value, schema) == [
        (PRUNED, ("pairs", 1, "c")),
        ("required", ("pairs", 1, "a")),
        ("type", ("pairs", 1, "b")),
    ]
    assert "secret" not in repr(admit(value, schema)[1])


def test_a_rule_reads_the_old_value():
    schema = struct(a=ruled(INT, "self >= oldSelf"))
    assert found({"a": 2}, schema, old={"a": 1}) == []
    assert found({"a": 0}, schema, old={"a": 1}) == [(RULES, ("a",))]


def test_a_rule_that_cannot_run_is_not_taken_as_met():
    assert found("a", ruled(TEXT, "madeUp(self)")) == [(UNCHECKED, ())]


def test_only_what_is_known_is_reported():
    schema = ruled(PAIR | A | {"oneOf": [A, B]}, "self.a > 0")
    assert found({"a": UNKNOWN, "b": 1}, schema) == []
    assert found({UNKNOWN_KEY: UNKNOWN}, schema) == []
    assert found({"a": UNKNOWN, "b": "x"}, schema) == [("type", ("b",))]


def test_int32_is_a_range_as_on_newer_api_servers():
    assert found(2**31, INT | {"format": "int32"}) == [("format", ())]
