"""Expressions in readiness checks and connection details, which read a live resource as `self` and `connection`."""

from collections.abc import Mapping

from function.compose.plan.expressions import Expression
from function.compose.runtime.expressions.evaluate import Scope, failure
from function.compose.runtime.expressions.tracked import track
from function.expressions.model import EvaluationError, MissingError
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.go.strings import from_bytes
from function.values.proto.wire import WireMap


def evaluate_on_live(
    expression: Expression, name: str, wire: bytes, details: Mapping[str, bytes], scope: Scope
) -> Json:
    """ABSENT while a field that it reads is."""
    own = {"self": track(WireMap(wire), ("self",)), "connection": track(as_texts(details), ("connection",))}
    try:
        return expression.program.evaluate({**scope, **own})
    except MissingError:
        return ABSENT
    except (EvaluationError, LimitError) as error:
        raise failure(expression, name, str(error)) from None


def as_texts(details: Mapping[str, bytes]) -> dict[str, str]:
    return {key: from_bytes(value) for key, value in details.items()}
