"""Marks each desired resource as ready if it is healthy or has a true Ready condition, unless a step has decided."""

from dataclasses import dataclass

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.input.companions import AutoReadyInput
from function.input.parse import parse_as
from function.kube.conditions import condition_status
from function.kube.health import health
from function.step.answer import Answer
from function.step.envelope import Request, unchanged
from function.step.kept import correct_protected
from function.step.kind import Host, StepKind
from function.step.notices import Mistake
from function.values.errors import BadValueError
from function.values.go.duration import parse_duration
from function.values.hints import quote
from function.values.proto.structs import from_struct
from function.values.proto.wire import WireDocument
from function.values.work import spend

_RESOURCE_WORK = 10
_NO_CEL = "Patchwork ignores CEL health checks, which are an alpha feature of function-auto-ready."


@dataclass(frozen=True, slots=True)
class Plan:
    mistakes: tuple[Mistake, ...]
    ttl: int | None
    """In nanoseconds."""


def compile_input(struct: Struct) -> Plan:
    spec, field_errors = parse_as(AutoReadyInput, from_struct(struct))
    mistakes = [Mistake(error.place, error.message) for error in field_errors]
    # function-auto-ready ignores these too, unless it is started with a feature gate.
    if spec.cel_health_check_customization:
        mistakes.append(Mistake(("celHealthCheckCustomization",), _NO_CEL, deferred=True))
    if spec.cel_health_check_customization_from:
        mistakes.append(Mistake(("celHealthCheckCustomizationFrom",), _NO_CEL, deferred=True))
    ttl = None
    try:
        ttl = parse_duration(spec.ttl) if spec.ttl else None
    except BadValueError as error:
        mistakes.append(Mistake(("ttl",), f"{quote(spec.ttl)} {error.reason}."))
    if ttl and not -(2**63) <= ttl < 2**63:
        mistakes.append(Mistake(("ttl",), f"must be less than 292 years, not {quote(spec.ttl)}."))
    return Plan(tuple(mistakes), ttl)


def run_plan(plan: Plan, request: Request, host: Host) -> Answer:
    response, live = unchanged(request), request.observed.resources
    if (ttl := host.ttl if plan.ttl is None else plan.ttl) is not None:
        response.meta.ttl.FromNanoseconds(ttl)
    response.desired.SetInParent()
    for name, desired in response.desired.resources.items():
        spend(_RESOURCE_WORK)
        # As function-auto-ready does. Crossplane reads no connection details from a desired composed resource.
        desired.ClearField("connection_details")
        if desired.ready == fnv1.READY_UNSPECIFIED and name in live:
            observed = WireDocument(live[name].resource)
            if health(observed) or condition_status(observed, "Ready") == "True":
                desired.ready = fnv1.READY_TRUE
    correct_protected(response)
    if not all(desired.resource for desired in response.desired.resources.values()):
        # An empty object is written out, which a field of bytes cannot do.
        response = fnv1.RunFunctionResponse.FromString(response.SerializeToString())
        for desired in response.desired.resources.values():
            desired.resource.SetInParent()
    return Answer(response.SerializeToString(), [])


KIND = StepKind(compile_input, run_plan)
