"""Evaluating an expression. A failure is fatal, and points at the expression."""

from collections.abc import Mapping

from function.compose.plan.expressions import Expression
from function.compose.runtime.trace import IN_SCOPE, Evaluation
from function.expressions.model import EvaluationError, PendingError
from function.step.notices import FatalError
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.hints import describe_type, quote

Scope = Mapping[str, Json]


def evaluate(expression: Expression, scope: Scope, owner: str = "") -> Json:
    """Plain JSON, or ABSENT. PendingError if it waits; any other failure is fatal."""
    try:
        result = expression.program.evaluate(scope)
    except PendingError as error:
        if IN_SCOPE in scope:
            scope[IN_SCOPE].evaluations.append(Evaluation(expression, owner, error))
        raise
    except (EvaluationError, LimitError) as error:
        raise failure(expression, owner, str(error)) from None
    if IN_SCOPE in scope:
        scope[IN_SCOPE].evaluations.append(Evaluation(expression, owner, result))
    return result


def is_true(expression: Expression, scope: Scope, owner: str = "") -> bool:
    return as_boolean(expression, evaluate(expression, scope, owner), owner)


def as_boolean(expression: Expression, value: Json, owner: str) -> bool:
    if type(value) is not bool:
        advice = " Add .orValue(false)." if value is ABSENT else ""
        raise failure(expression, owner, f"it must be true or false, and is {describe_result(value)}.{advice}")
    return value


def describe_result(value: Json) -> str:
    return "an empty optional" if value is ABSENT else describe_type(value)


def failure(expression: Expression, owner: str, message: str) -> FatalError:
    subject = f"resource {quote(owner)}, " if owner else ""
    return FatalError.at(expression.place, f"{subject}{quote(expression.program.source)}: {message}", owner)
