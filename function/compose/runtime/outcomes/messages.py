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
from function.values.work import spend

_LONGEST = 2000
_UNKNOWN = "(unknown)"


def message_of(run: Run, written: Constant | Text | None) -> str:
    """Empty if there is none, or if it waits. A mistake in it is a warning: it must not hide what it was to report."""
    if not written:
        return ""
    text = ""
    try:
        for part in written.parts if isinstance(written, Text) else [str(written.value)]:
            text += (part if isinstance(part, str) else _shown(run, part))[: _LONGEST - len(text)]
    except PendingError:
        return ""
    return to_send(text)


def to_send(text: str) -> str:
    """Counts a message, which may be stored wide and is copied several times on its way into the response."""
    spend(len(text) // 4)
    return text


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
