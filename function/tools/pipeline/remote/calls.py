"""Calls a function over plain gRPC. Only imported when a pipeline has one."""

import grpc
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.tools.pipeline.composition import Step
from function.tools.report.problems import FatalError, Problem
from function.values.hints import quote

# The two versions have the same messages, and old functions serve only the second.
_METHODS = [f"/apiextensions.fn.proto.{version}.FunctionRunnerService/RunFunction" for version in ("v1", "v1beta1")]
# A proxy in the environment could not reach this machine's loopback, and must not see a request's secrets.
_DIRECT = [("grpc.enable_http_proxy", 0)]
_EAGER = [(f"grpc.{each}_reconnect_backoff_ms", 100) for each in ("initial", "max")]


def is_serving(target: str, seconds: float) -> bool:
    """Waits for gRPC's handshake, since Docker accepts connections to a published port before the function listens."""
    with grpc.insecure_channel(target, _DIRECT + _EAGER) as channel:
        ask: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/grpc.health.v1.Health/Check")
        try:
            ask(b"", timeout=seconds, wait_for_ready=True)
        except grpc.RpcError as error:
            # Most functions have no such method, and saying so is an answer.
            return error.code() not in (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.UNAVAILABLE)
    return True


def call(
    step: Step, target: str, request: fnv1.RunFunctionRequest, timeout: float, *, is_container: bool
) -> fnv1.RunFunctionResponse:
    with grpc.insecure_channel(target, _DIRECT if is_container else None) as channel:
        for method in _METHODS:
            run: grpc.UnaryUnaryMultiCallable[fnv1.RunFunctionRequest, fnv1.RunFunctionResponse] = channel.unary_unary(
                method, fnv1.RunFunctionRequest.SerializeToString, fnv1.RunFunctionResponse.FromString
            )
            try:
                return run(request, timeout=timeout)
            except grpc.RpcError as error:
                code, details = error.code(), error.details()
            if code != grpc.StatusCode.UNIMPLEMENTED:
                break
    message = f"step {quote(step.name)}: calling {quote(step.function)} at {target} failed: {code.name}: {details}"
    if code == grpc.StatusCode.UNAVAILABLE and not is_container:
        message += f". Start the function with --insecure, or leave the step out with --skip-step {step.name}"
    raise FatalError(Problem(step.document.at("functionRef", "name").location, message))
