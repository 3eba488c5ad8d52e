"""Compiling readiness checks."""

from collections.abc import Callable

from function.compose.compiler.context import Compiler
from function.compose.compiler.expressions import compile_on_observed
from function.compose.plan.resources import ReadinessCheck
from function.input import observations as model
from function.kube.conditions import condition_status
from function.step.notices import FatalError, Place
from function.values import Json
from function.values.document import ABSENT
from function.values.errors import ShapeError
from function.values.fieldpath import FieldPath
from function.values.hints import describe_type
from function.values.proto.wire import WireDocument

_ADVICE = {
    "a boolean": '. Write "type: MatchTrue" or "type: MatchFalse".',
    "a number": '. Write "type: MatchInteger".',
    "a string": '. Write "type: MatchString".',
}


def compile_check(compiler: Compiler, place: Place, spec: model.ReadinessCheck) -> ReadinessCheck:
    if spec.type not in model.READINESS_TYPES:
        return ReadinessCheck(
            place, None, compiler.unknown((*place, "type"), "check", spec.type, model.READINESS_TYPES)
        )
    if spec.type == "Expression":
        if spec.expression is None:
            return ReadinessCheck(place, None, compiler.missing((*place, "expression"), "by an Expression check"))
        return ReadinessCheck(place, None, compile_on_observed(compiler, (*place, "expression"), spec.expression))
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
            raise FatalError.at(place, message)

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
            raise ShapeError(str(path), describe_type(found), wanted_type + _ADVICE.get(describe_type(found), ""))
        return bool(found == wanted)

    return equals
