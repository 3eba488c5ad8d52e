"""Running the input's `validations`."""

from contextlib import suppress

from function.compose.plan.expressions import Reads
from function.compose.plan.outcomes import Validation
from function.compose.runtime.expressions.evaluate import is_true
from function.compose.runtime.outcomes.messages import message_of, to_send
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.kube.crossplane import COMPOSED_CONDITION
from function.step.notices import Code, FatalError
from function.values.hints import counted, printable
from function.values.work import spend

Waiting = list[tuple[Validation, PendingError]]


def refuse_invalid(run: Run) -> Waiting:
    """Call before anything is rendered, which may rely on them. Returns the Fail validations that wait."""
    failed, waiting = _check(run, fails=True)
    if failed:
        # Warn validations may read what only rendering gives. One result lists them too, if they can be told.
        with suppress(FatalError):
            failed += _check(run, fails=False)[0]
        summary = f"The XR fails {counted(len(failed), 'validation')}, so nothing is changed:"
        error = FatalError(failed[0].place, _listed(run, summary, failed), Code.VALIDATION)
        # Crossplane shows a fatal result on the XR alone, but passes conditions on to the claim.
        error.condition = COMPOSED_CONDITION, "Invalid"
        raise error
    return waiting


def warn_of_invalid(run: Run) -> None:
    if failed := _check(run, fails=False)[0]:
        summary = f"The XR fails {counted(len(failed), 'validation')}:"
        run.warn_owner(Code.VALIDATION, failed[0].place, _listed(run, summary, failed))


def hold_back_unvalidated(run: Run, waiting: Waiting) -> None:
    for validation, error in waiting:
        spend((len(run.composed) + len(run.response.desired.resources)) // 4)
        # An earlier step's resource may be what fills the environment.
        earlier = () if validation.expression.reads & Reads.ENVIRONMENT else run.response.desired.resources
        own = (name for name in run.composed if name not in run.response.desired.resources)
        for name in sorted(each for each in {*own, *earlier} if each not in run.live):
            run.wait(name, validation.place, error)
            run.withdraw(name)


def _check(run: Run, *, fails: bool) -> tuple[list[Validation], Waiting]:
    failed: list[Validation] = []
    waiting: Waiting = []
    for validation in (each for each in run.plan.validations if each.fails == fails):
        try:
            if not is_true(validation.expression, run.scope):
                failed.append(validation)
        except PendingError as error:
            run.wait("", validation.place, error)
            waiting.append((validation, error))
        except FatalError:
            # It may rely on one above it.
            if not (failed or waiting):
                raise
    return failed, waiting


def _listed(run: Run, summary: str, failed: list[Validation]) -> str:
    told = (message_of(run, each.message).strip() or f"{each.expression.program.source} is false" for each in failed)
    lines = [to_send(printable(" ".join(each.split()))) for each in told]
    return f"{summary} {lines[0]}" if len(lines) == 1 else "\n  ".join([summary, *lines])
