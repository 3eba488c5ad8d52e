"""Running readiness checks on a live resource."""

from collections.abc import Mapping

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.expressions import Expression
from function.compose.plan.patches import DeferredError
from function.compose.plan.resources import ReadinessCheck, Template
from function.compose.runtime.expressions.evaluate import Scope, as_boolean
from function.compose.runtime.expressions.live import evaluate_on_live
from function.compose.runtime.state import Run
from function.compose.runtime.trace import CheckRun
from function.kube.conditions import condition_status
from function.kube.health import health
from function.step.notices import Code
from function.values.document import ABSENT
from function.values.errors import ShapeError
from function.values.hints import quote
from function.values.proto.wire import WireDocument


def readiness(run: Run, template: Template, name: str, scope: Scope) -> fnv1.Ready:
    """That of a resource that exists. A check that cannot be made is a warning."""
    observed = run.observed(name)
    assert observed is not None
    if not template.readiness_checks:
        ready = health(observed) if run.plan.knows_built_in_kinds else None
        if ready is None:
            ready = condition_status(observed, "Ready") == "True"
        return fnv1.READY_TRUE if ready else fnv1.READY_UNSPECIFIED
    # `dependsOn` may have asked already, and a warning should come once.
    if (template.place, name) not in run.readiness:
        for check in template.readiness_checks:
            ready = passes(run, check, name, observed, run.live[name].connection_details, scope)
            if run.trace:
                run.trace.checks.append(CheckRun(check.place, name, ready))
            if not ready:
                break
        run.readiness[template.place, name] = fnv1.READY_TRUE if ready else fnv1.READY_UNSPECIFIED
    return run.readiness[template.place, name]


def passes(
    run: Run, check: ReadinessCheck, name: str, observed: WireDocument, details: Mapping[str, bytes], scope: Scope
) -> bool:
    if isinstance(check.passes, Expression):
        result = evaluate_on_live(check.passes, name, observed.wire, details, scope)
        return result is not ABSENT and as_boolean(check.passes, result, name)
    try:
        return check.passes(observed)
    except (ShapeError, DeferredError) as error:
        run.warn(
            Code.READINESS_UNKNOWN, check.place, f"cannot tell whether resource {quote(name)} is ready: {error}", name
        )
        return False
