"""The RunFunction messages with every Struct left as bytes, so that what is only passed on is never parsed."""

from typing import Any, TypeAlias

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.values.proto.wire import with_bytes_for

# Made at run time, so they have no stubs. Their fields are those of fnv1's messages.
Request: TypeAlias = Any
Response: TypeAlias = Any

_MESSAGES = with_bytes_for(fnv1.DESCRIPTOR, ".google.protobuf.Struct")
_TTL_SECONDS = 60

parse_request = _MESSAGES["RunFunctionRequest"].FromString


def unchanged(request: Request) -> Response:
    """The response that passes on what earlier steps desired."""
    response = _MESSAGES["RunFunctionResponse"]()
    meta = response.meta
    meta.tag = request.meta.tag
    meta.ttl.seconds = _TTL_SECONDS
    if request.HasField("desired"):
        response.desired.CopyFrom(request.desired)
    if request.HasField("context"):
        response.context = request.context
    return response


def add_result(response: Response, severity: fnv1.Severity, message: str, *, for_claim: bool = False) -> None:
    target = fnv1.TARGET_COMPOSITE_AND_CLAIM if for_claim else fnv1.TARGET_COMPOSITE
    response.results.add(severity=severity, message=message, target=target)
