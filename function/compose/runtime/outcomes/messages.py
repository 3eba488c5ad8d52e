"""Filling in a message that the Composition's author wrote."""

from function.compose.plan.expressions import Constant, Expression, Reads, Text
from function.compose.runtime.expressions.evaluate import evaluate
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.step.notices import Code, FatalError, placed
from function.step.secrets import HIDDEN
from function.values.document import ABSENT
from function.values.go.fmt import plain_text
from function.values.hints import quote

_LONGEST = 2000
_UNKNOWN = "(unknown)"


def message_of(run: Run, written: Constant | Text | None) -> str:
    """Empty if there is none, or if it waits. A mistake in it is a warning: it must not hide what it was to report."""
    if not isinstance(written, Text):
        return str(written.value)[:_LONGEST] if written else ""
    try:
        return "".join(part if isinstance(part, str) else _shown(run, part) for part in written.parts)[:_LONGEST]
    except PendingError:
        return ""


def _shown(run: Run, expression: Expression) -> str:
    try:
        value = evaluate(expression, run.scope)
    except FatalError as error:
        run.warn(Code.BAD_MESSAGE, error.place, str(error).removeprefix(placed(error.place, "")))
        return _UNKNOWN
    if value is ABSENT:
        return _UNKNOWN
    if expression.reads & Reads.SECRET:
        return HIDDEN
    return run.secrets().show(value, text=plain_text if isinstance(value, str | int | float) else quote)
