"""The RunFunction service: bytes in, bytes out, counted and logged."""

import traceback
from contextlib import suppress
from typing import Any

from crossplane.function import logging
from google.protobuf.message import DecodeError

from function.fn import SYSTEM, FunctionRunner
from function.kube.objects import KIND, NAME
from function.server.metrics import METHOD, SERVICES, Calls, Metrics
from function.step.answer import Answer, refused
from function.step.envelope import parse_request
from function.step.kind import Host
from function.step.notices import FatalError
from function.values.errors import LimitError
from function.values.fieldpath import format_path
from function.values.limits import MIB
from function.values.proto.wire import WireDocument


class Service:
    def __init__(self, *, request_megabytes: int, debug: bool, host: Host = SYSTEM) -> None:
        self._runner = FunctionRunner(host)
        self.plans = self._runner.cache
        self.metrics = Metrics(self.plans)
        self._request_megabytes = request_megabytes
        self._debug = debug
        self._log = logging.get_logger()

    def methods(self) -> dict[str, Calls]:
        """The two versions of the protocol are the same on the wire, and differ only in how they are counted."""
        return {f"/{service}/{METHOD}": self.metrics.calls[service] for service in SERVICES}

    def report(self, wire: bytes, answer: Answer) -> None:
        if answer.notices:
            self.metrics.results.update(answer.severities())
        if answer.crash or self._debug:
            # A log that cannot be written must not cost the answer.
            with suppress(OSError):
                self._log_call(wire, answer)

    def report_stopped(self, wire: bytes, why: str) -> None:
        with suppress(OSError):
            self._log_for(wire).error("Stopped a run", reason=why)

    def answer(self, wire: bytes) -> Answer:
        """It neither logs nor counts results, since it may be interrupted and called again."""
        if len(wire) <= self._request_megabytes * MIB:
            return self._runner.answer_wire(wire)
        message = (
            f"the request takes {len(wire):,} bytes, and the limit is {self._request_megabytes} MB. "
            "Raise it with --max-recv-message-size, or MAX_RECV_MESSAGE_SIZE."
        )
        return refused(None, FatalError((), message))

    def _log_for(self, wire: bytes) -> Any:
        log = self._log
        with suppress(DecodeError, LimitError):
            request = parse_request(wire)
            xr = WireDocument(request.observed.composite.resource)
            log = log.bind(tag=request.meta.tag, xr_kind=xr.text(KIND), xr_name=xr.text(NAME))
        return log

    def _log_call(self, wire: bytes, answer: Answer) -> None:
        log = self._log_for(wire)
        if answer.crash:
            # The frames alone: the exception's text and the frames' variables may hold secrets.
            frames = "".join(traceback.format_tb(answer.crash.__traceback__))
            log.error("Internal error", error=type(answer.crash).__name__, traceback=frames)
        for each in answer.mutated:
            log.debug("Mutated", resource=each.resource, path=each.path, value=each.value, reason=each.reason)
        # Results quote the values of XRs, so the log has only their places.
        log.debug(
            "Ran function", response_bytes=len(answer.wire), results=[format_path(n.place) for n in answer.notices]
        )
