"""Evaluating an expression. A failure is fatal, and points at the expression."""

from collections.abc import Mapping

from function.compose.plan.expressions import Expression
from function.compose.runtime.trace import IN_SCOPE, Evaluation
from function.expressions.model import EvaluationError, PendingError, Program
from function.step.notices import FatalError
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.hints import describe_type, quote
from function.values.work import spend, spent

Scope = Mapping[str, Json]

REPEATED = "$repeated"
"""Among the variables: by source, the value and the work of each expression of the XR alone that has run twice."""


def evaluate(expression: Expression, scope: Scope, owner: str = "") -> Json:
    """Plain JSON, or ABSENT. PendingError if it waits; any other failure is fatal."""
    try:
        program = expression.program
        if not expression.only_of_xr:
            result = program.evaluate(scope)
        elif repeated := scope[REPEATED].get(program.source):
            result, work = repeated
            spend(work)
        else:
            result = _evaluate_and_note(program, scope)
    except PendingError as error:
        if IN_SCOPE in scope:
            scope[IN_SCOPE].evaluations.append(Evaluation(expression, owner, error))
        raise
    except (EvaluationError, LimitError) as error:
        raise failure(expression, owner, str(error)) from None
    if IN_SCOPE in scope:
        scope[IN_SCOPE].evaluations.append(Evaluation(expression, owner, result))
    return result


def _evaluate_and_note(program: Program, scope: Scope) -> Json:
    """Only the first evaluation pays for parsing the XR, so the second tells what each further one would cost."""
    repeated, before = scope[REPEATED], spent()
    result = program.evaluate(scope)
    repeated[program.source] = (result, spent() - before) if program.source in repeated else None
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
