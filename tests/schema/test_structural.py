"""The normaliser, on the shapes of JSON Schema that an API server refuses or would prune."""

import pytest

from function.schema.keywords import OPEN
from function.schema.structural.normalise import SchemaError, normalise

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
ANY = {OPEN: True, "nullable": True}


def struct(**properties):
    return {"type": "object", "properties": properties}


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({}, ANY),
        ({"type": "object"}, {"type": "object", OPEN: True}),
        ({"type": "array"}, {"type": "array", "items": ANY}),
        ({"const": "a"}, TEXT | {"enum": ["a"]}),
        ({"enum": ["a", None]}, TEXT | {"allOf": [{"enum": ["a"]}], "nullable": True}),
        ({"type": ["integer", "string"]}, {"x-kubernetes-int-or-string": True}),
        (WHOLE | {"exclusiveMinimum": 0}, WHOLE | {"minimum": 0, "exclusiveMinimum": True}),
        (WHOLE | {"exclusiveMinimum": 0.5, "maximum": 2**63 - 1}, WHOLE | {"minimum": 1}),
        ({"allOf": [WHOLE | {"minimum": 2}, {"minimum": 1}]}, WHOLE | {"minimum": 2}),
        ({"allOf": [struct(a=TEXT), struct(b=TEXT)]}, struct(a=TEXT, b=TEXT)),
        ({"oneOf": [struct(a=TEXT | {"default": "x"}), struct(b=TEXT)]}, struct(a=TEXT, b=TEXT)),
        ({"anyOf": [struct(a=struct(b=TEXT)), {"type": "object"}]}, struct(a=ANY) | {OPEN: True}),
        (struct(default=TEXT, title=TEXT), struct(default=TEXT, title=TEXT)),
    ],
)
def test_a_schema_becomes_structural(schema, expected):
    result = normalise(schema)
    assert (result.schema, result.warnings) == (expected, [])


@pytest.mark.parametrize(
    ("schema", "expected", "warning"),
    [
        (TEXT | {"pattern": "(?!a)"}, TEXT, "Go cannot read"),
        (TEXT | {"default": 1}, TEXT, "default is left out"),
        (struct(a=TEXT) | {"default": {"b": 1}}, struct(a=TEXT), "default is left out"),
        (struct(a=TEXT) | {"additionalProperties": TEXT}, struct(a=TEXT) | {OPEN: True}, "keeps the others"),
        ({"anyOf": [TEXT, struct(a=TEXT)]}, ANY, "choice of types"),
    ],
)
def test_a_lost_check_is_a_warning(schema, expected, warning):
    result = normalise(schema)
    assert result.schema == expected
    assert [warning in each for each in result.warnings] == [True]


def test_a_reference_to_elsewhere_is_refused():
    with pytest.raises(SchemaError, match="a refers to #/absent"):
        normalise(struct(a={"$ref": "#/absent"}))
