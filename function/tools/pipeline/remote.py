"""Calls a function that the user runs at a Development address. Only imported when a pipeline has one."""

import grpc
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.tools.pipeline.composition import Step
from function.tools.report.problems import FatalError, Problem
from function.values.hints import quote

# The two versions have the same messages, and old functions serve only the second.
_METHODS = [f"/apiextensions.fn.proto.{version}.FunctionRunnerService/RunFunction" for version in ("v1", "v1beta1")]


def call(step: Step, target: str, request: fnv1.RunFunctionRequest, timeout: float) -> fnv1.RunFunctionResponse:
    with grpc.insecure_channel(target) as channel:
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
    if code == grpc.StatusCode.UNAVAILABLE:
        message += f". Start the function with --insecure, or leave the step out with --skip-step {step.name}"
    raise FatalError(Problem(step.document.at("functionRef", "name").location, message))
