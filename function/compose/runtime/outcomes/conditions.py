"""Setting the input's `statusConditions`."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.outcomes import StatusCondition
from function.compose.runtime.expressions.evaluate import as_boolean, evaluate
from function.compose.runtime.outcomes.messages import message_of
from function.compose.runtime.resources.instances import ConditionResult
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.values.document import ABSENT

_TRUE = fnv1.STATUS_CONDITION_TRUE, "Satisfied"
_FALSE = fnv1.STATUS_CONDITION_FALSE, "Unsatisfied"
_UNKNOWN = fnv1.STATUS_CONDITION_UNKNOWN, "Waiting"
_BY_NAME = {"True": _TRUE, "False": _FALSE, "Unknown": _UNKNOWN}


def set_conditions(run: Run, step: ConditionResult) -> None:
    """`step` is what the input's own condition says. While that is false, they stay as they are observed."""
    for condition in () if step.false else run.plan.status_conditions:
        reason = message = ""
        try:
            if step.pending:
                raise step.pending
            status, default_reason = _status(run, condition)
        except PendingError as error:
            run.wait("", condition.place, error)
            (status, default_reason), message = _UNKNOWN, f"Waiting for {error}"
        if not step.pending:
            reason, message = message_of(run, condition.reason), message_of(run, condition.message) or message
        target = fnv1.TARGET_COMPOSITE_AND_CLAIM if condition.for_claim else fnv1.TARGET_COMPOSITE
        run.response.conditions.add(
            type=condition.type, status=status, reason=reason or default_reason, message=message or None, target=target
        )


def _status(run: Run, condition: StatusCondition) -> tuple[fnv1.Status, str]:
    """Another condition's status can be passed on as it is."""
    value = evaluate(condition.status, run.scope)
    if value is ABSENT:
        return _UNKNOWN
    if type(value) is str and value in _BY_NAME:
        return _BY_NAME[value]
    return _TRUE if as_boolean(condition.status, value, "") else _FALSE
