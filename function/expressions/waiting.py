"""Evaluates several things so that a mistake in one never hides behind a wait in another."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from function.expressions.kinds import Optional, a_kind
from function.expressions.model import EvaluationError, PendingError
from function.values import Json
from function.values.work import spend

T = TypeVar("T")

ERROR_WORK = 20
"""What an error costs when evaluation goes on after it."""


def each(apply: Callable[[T], Json], items: Iterable[T]) -> list[Json]:
    """Applies to every item. A wait is raised only after the rest has been tried."""
    results = []
    pending = None
    for item in items:
        try:
            results.append(apply(item))
        except PendingError as error:
            spend(ERROR_WORK)
            pending = pending or error
    if pending:
        raise pending
    return results


def decide(deciding: bool, apply: Callable[[T], Json], items: Iterable[T], complain: Callable[[Json], Json]) -> bool:
    """CEL's `||` (true is deciding) or `&&` over the items: a deciding result absorbs the errors of the others."""
    failure: EvaluationError | None = None
    for item in items:
        try:
            result = apply(item)
            if type(result) is not bool:
                raise complain(result)
            if result == deciding:
                return deciding
        except EvaluationError as error:
            spend(ERROR_WORK)
            if failure is None or (isinstance(failure, PendingError) and not isinstance(error, PendingError)):
                failure = error
    if failure:
        raise failure
    return not deciding


def not_bool(where: str, value: Json) -> EvaluationError:
    advice = "Use x.orValue(false) or x.hasValue()." if type(value) is Optional else "Compare it, as in x != ''."
    return EvaluationError(f"{where} needs a bool, not {a_kind(value)}. {advice}")


def truth(where: str, value: Json) -> bool:
    if type(value) is not bool:
        raise not_bool(where, value)
    return value
