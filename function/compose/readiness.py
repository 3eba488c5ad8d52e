"""Readiness checks: compiling them, and running them on a live resource."""

from collections.abc import Callable

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.compiler import Compiler
from function.compose.conditions import condition_status
from function.compose.errors import DeferredError, FatalError, Place, placed
from function.compose.formulas import Scope, as_boolean
from function.compose.live import compile_on_live, evaluate_on_live
from function.compose.nodes import Formula
from function.compose.plan import ReadinessCheck, Template
from function.compose.state import Run
from function.compose.trace import CheckRun
from function.input import observations as model
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import ShapeError
from function.values.fieldpath import FieldPath
from function.values.hints import describe_type, quote
from function.values.wire import WireDocument


def compile_check(compiler: Compiler, place: Place, spec: model.ReadinessCheck) -> ReadinessCheck:
    if spec.type not in model.READINESS_TYPES:
        return ReadinessCheck(
            place, None, compiler.unknown((*place, "type"), "check", spec.type, model.READINESS_TYPES)
        )
    if spec.type == "Expression":
        if spec.expression is None:
            return ReadinessCheck(place, None, compiler.missing((*place, "expression"), "by an Expression check"))
        return ReadinessCheck(place, None, compile_on_live(compiler, (*place, "expression"), spec.expression))
    if spec.expression is not None:
        compiler.invalid((*place, "expression"), 'is read only with "type: Expression". Write that, or remove it.')
    if spec.type == "None":
        return ReadinessCheck(place, None, lambda _: True)
    if spec.type == "MatchCondition":
        return ReadinessCheck(place, None, _condition_test(compiler, (*place, "matchCondition"), spec.match_condition))
    wanted = {"MatchString": spec.match_string, "MatchInteger": spec.match_integer}.get(
        spec.type, spec.type == "MatchTrue"
    )
    if wanted is None:
        compiler.missing((*place, spec.type.replace("Match", "match")), f"by a {spec.type} check")
    if spec.field_path is None:
        return ReadinessCheck(place, None, compiler.missing((*place, "fieldPath"), f"by a {spec.type} check"))
    path = compiler.path((*place, "fieldPath"), spec.field_path)
    if not isinstance(path, FieldPath):
        return ReadinessCheck(place, None, path)
    if spec.type == "NonEmpty":
        return ReadinessCheck(place, path, lambda resource: resource.exists(path))
    return ReadinessCheck(place, path, _equality_test(path, wanted))


def _condition_test(
    compiler: Compiler, place: Place, spec: model.MatchCondition | None
) -> Callable[[WireDocument], bool]:
    if spec is None:
        message = 'is required by a MatchCondition check. Add it, such as {type: Ready, status: "True"}.'
        compiler.defer(place, message)

        def fail(_: WireDocument) -> bool:
            raise FatalError(place, placed(place, message))

        return fail
    for name in ("type", "status"):
        if not getattr(spec, name):
            compiler.missing((*place, name))
    return lambda resource: condition_status(resource, spec.type) == spec.status


def _equality_test(path: FieldPath, wanted: Json) -> Callable[[WireDocument], bool]:
    wanted_type = describe_type(wanted)

    def equals(resource: WireDocument) -> bool:
        found = resource.get(path)
        if found is not ABSENT and describe_type(found) != wanted_type:
            raise ShapeError(str(path), describe_type(found), wanted_type)
        return bool(found == wanted)

    return equals


def readiness(run: Run, template: Template, name: str, scope: Scope) -> fnv1.Ready:
    """That of a resource that exists. A check that cannot be made is a warning."""
    observed = run.observed(name)
    assert observed is not None
    if not template.readiness_checks:
        return fnv1.READY_TRUE if condition_status(observed, "Ready") == "True" else fnv1.READY_UNSPECIFIED
    # `dependsOn` may have asked already, and a warning should come once.
    if (template.place, name) not in run.readiness:
        for check in template.readiness_checks:
            ready = _passes(run, check, name, observed, scope)
            if run.trace:
                run.trace.checks.append(CheckRun(check.place, name, ready))
            if not ready:
                break
        run.readiness[template.place, name] = fnv1.READY_TRUE if ready else fnv1.READY_UNSPECIFIED
    return run.readiness[template.place, name]


def _passes(run: Run, check: ReadinessCheck, name: str, observed: WireDocument, scope: Scope) -> bool:
    if isinstance(check.passes, Formula):
        result = evaluate_on_live(run, check.passes, name, scope)
        return result is not ABSENT and as_boolean(check.passes, result, name)
    try:
        return check.passes(observed)
    except (ShapeError, DeferredError) as error:
        run.warn(check.place, f"cannot tell whether resource {quote(name)} is ready: {error}")
        return False
