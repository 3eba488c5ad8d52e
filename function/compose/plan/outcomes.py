"""Compiled validations and status conditions."""

from dataclasses import dataclass

from function.compose.plan.expressions import Constant, Expression, Text
from function.step.notices import Place


@dataclass(frozen=True, slots=True)
class Validation:
    place: Place
    expression: Expression
    message: Constant | Text | None
    fails: bool
    """False if it only warns."""


@dataclass(frozen=True, slots=True)
class StatusCondition:
    place: Place
    type: str
    status: Expression
    reason: Constant | Text | None
    message: Constant | Text | None
    for_claim: bool
