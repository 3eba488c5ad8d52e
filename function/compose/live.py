"""Expressions in readiness checks and connection details, which read a live resource as `self` and `connection`."""

from function.compose.compiler import Compiler
from function.compose.errors import Place
from function.compose.formulas import Scope, compile_formula, failure
from function.compose.nodes import Formula
from function.compose.state import Run
from function.compose.tracked import track
from function.expressions.model import EvaluationError, MissingError
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import LimitError
from function.values.gostrings import from_bytes
from function.values.wire import WireMap


def compile_on_live(compiler: Compiler, place: Place, source: str) -> Formula:
    return compile_formula(compiler, place, source, "self", "connection")


def evaluate_on_live(run: Run, formula: Formula, name: str, scope: Scope) -> Json:
    """ABSENT while a field that it reads is."""
    live = run.live[name]
    details = {key: from_bytes(value) for key, value in live.connection_details.items()}
    own = {"self": track(WireMap(live.resource), ("self",)), "connection": track(details, ("connection",))}
    try:
        return formula.expression.evaluate({**scope, **own})
    except MissingError:
        return ABSENT
    except (EvaluationError, LimitError) as error:
        raise failure(formula, name, str(error)) from None
