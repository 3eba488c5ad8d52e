"""The RunFunction service: bytes in, bytes out, and a fatal result for whatever goes wrong between."""

import traceback

import grpc
from crossplane.function import logging
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.message import DecodeError

from function.compose.objects import KIND, NAME
from function.fn import Answer, FunctionRunner, refused
from function.values.document import Document
from function.values.limits import MIB

# The two versions are the same on the wire, so one handler serves both.
SERVICES = tuple(f"apiextensions.fn.proto.{version}.FunctionRunnerService" for version in ("v1", "v1beta1"))
METHOD = "RunFunction"


class Service:
    def __init__(self, *, request_megabytes: int, debug: bool) -> None:
        self.runner = FunctionRunner()
        self._request_megabytes = request_megabytes
        self._debug = debug
        self._log = logging.get_logger()

    def handlers(self) -> list[grpc.GenericRpcHandler]:
        method: grpc.RpcMethodHandler[bytes, bytes] = grpc.unary_unary_rpc_method_handler(self._call)
        return [grpc.method_handlers_generic_handler(service, {METHOD: method}) for service in SERVICES]

    def _call(self, wire: bytes, _: grpc.ServicerContext) -> bytes:
        return self._answer(wire).response.SerializeToString()

    def _answer(self, wire: bytes) -> Answer:
        request = fnv1.RunFunctionRequest()
        if len(wire) > self._request_megabytes * MIB:
            return refused(
                request,
                f"the request takes {len(wire):,} bytes, and the limit is {self._request_megabytes} MB. "
                "Raise it with --max-recv-message-size, or MAX_RECV_MESSAGE_SIZE.",
            )
        try:
            request.ParseFromString(wire)
        except DecodeError:
            return refused(
                fnv1.RunFunctionRequest(), "the request cannot be read: it is damaged, or nested too deeply."
            )
        answer = self.runner.answer(request)
        if answer.crash or self._debug:
            self._log_call(request, answer)
        return answer

    def _log_call(self, request: fnv1.RunFunctionRequest, answer: Answer) -> None:
        xr = Document(request.observed.composite.resource)
        log = self._log.bind(tag=request.meta.tag, xr_kind=xr.text(KIND), xr_name=xr.text(NAME))
        if answer.crash:
            # The frames alone: the exception's text and the frames' variables may hold secrets.
            frames = "".join(traceback.format_tb(answer.crash.__traceback__))
            log.error("Internal error", error=type(answer.crash).__name__, traceback=frames)
        log.debug(
            "Ran function",
            resources=len(answer.response.desired.resources),
            results=[notice.message for notice in answer.notices],
        )
