"""Filling in a message that the Composition's author wrote."""

from function.compose.plan.expressions import Constant, Expression, Reads, Text
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.step.secrets import HIDDEN

_LONGEST = 2000


def message_of(run: Run, written: Constant | Text | None) -> str:
    """Empty if there is none, or if it waits."""
    if not isinstance(written, Text):
        return str(written.value)[:_LONGEST] if written else ""
    try:
        return "".join(part if isinstance(part, str) else _shown(run, part) for part in written.parts)[:_LONGEST]
    except PendingError:
        return ""


def _shown(run: Run, expression: Expression) -> str:
    text = Filler(run.scope).fill(Text((expression,)))
    return HIDDEN if expression.reads & Reads.SECRET else run.secrets().show(text, text=str)
