"""Accounts for a step's validations and status conditions."""

from collections.abc import Iterator

from function.compose.plan.expressions import Expression
from function.tools.provenance.model import Note, Origin, Reading
from function.tools.provenance.origins import Origins
from function.tools.provenance.readings import expressions_in, source_of


def failed_validations(origins: Origins) -> Iterator[Note]:
    """These only warn, or there would be no outcome to explain."""
    for each in origins.plan.validations:
        if origins.readings.result(each.expression, "") is False:
            readings = [*origins.readings.reads(each.expression, ""), _verdict(each.expression)]
            yield Note("invalid", "a validation is false, and warns", None, origins.locate(each.place), readings)


def condition_origins(origins: Origins) -> Iterator[tuple[tuple[str, str], Origin]]:
    """By the condition's type, and the key within it."""
    was_set = {each.type for each in origins.run.response.conditions}
    for condition in (each for each in origins.plan.status_conditions if each.type in was_set):
        parts = {"type": None, "status": condition.status, "reason": condition.reason, "message": condition.message}
        for key, node in parts.items():
            expressions = expressions_in(node) if node else ()
            readings = [reading for each in expressions for reading in origins.readings.of_expression(each, "")]
            location = origins.locate((*condition.place, key))
            yield (condition.type, key), Origin("status condition", origins.step.name, location, "", readings)


def _verdict(expression: Expression) -> Reading:
    return Reading("condition", source_of(expression), False)
