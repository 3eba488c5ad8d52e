"""Taking RunFunction calls straight from gRPC's completion queue, on one thread.

grpcio's own dispatch hands each call between threads or tasks several times, which costs more than answering a small
request. This uses the layer beneath it, which is not public: the SDK pins grpcio's version, and tests/server covers
it. TLS, connections, health, reflection and shutdown all stay with the ordinary server.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

from function.server.metrics import Calls
from function.values.limits import MIB

# protobuf's C parser recurses once for each level of a request, and takes up to 65,535 before we can count them.
_STACK_BYTES = 64 * MIB
# gRPC hands a call over as soon as it arrives if one has been asked for. On stopping, it cancels the others.
_CALLS_ASKED_FOR = 1024
# A request that has not been read waits at its sender, where it costs us no memory.
_READS_AT_ONCE = 8
# After this long without news, the senders that are being read are taken for silent, and one more is read.
_PATIENCE_SECONDS = 0.05
_LULL_SECONDS, _MOST_LULL_CHECKS = 0.2, 15
_NO_FLAGS = 0


@dataclass(slots=True)
class _Call:
    core: Any
    counts: Calls
    arrived: float
    deadline: float


class CallLoop:
    """Answers unary methods, bytes to bytes. Build it before the server starts. `answer` must not raise."""

    def __init__(self, server: grpc.Server, methods: Mapping[str, Calls], answer: Callable[[bytes], bytes]) -> None:
        self._core: Any = server._state.server  # type: ignore[attr-defined]
        self._methods = methods
        self._answer = answer
        self._unread: deque[_Call] = deque()
        self._reading = 0
        self._holding = False
        self._queue = cygrpc.CompletionQueue()
        self._core.register_completion_queue(self._queue)
        for method in methods:
            self._core.register_method(method)

    def start(self, on_failure: Callable[[], object]) -> None:
        """Call once the server has started. The loop never ends, unless by a fault of its own."""

        def run() -> None:
            try:
                while True:
                    self._take_event()
            finally:
                on_failure()

        for method in list(self._methods) * _CALLS_ASKED_FOR:
            self._ask_for_call(method)
        usual_stack = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=run, name="calls", daemon=True).start()
        threading.stack_size(usual_stack)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Take calls in without answering them, from when none has arrived for a moment until the block ends."""
        self._holding = True
        for _ in range(_MOST_LULL_CHECKS):
            before = self._progress()
            time.sleep(_LULL_SECONDS)
            if self._progress() == before:
                break
        yield
        time.sleep(_LULL_SECONDS)
        self._holding = False

    def _progress(self) -> tuple[int, int]:
        return sum(counts.started for counts in self._methods.values()), self._reading

    def _take_event(self) -> None:
        # A function of its own, since a call that a name still refers to would keep the server from stopping.
        event = self._queue.poll(time.time() + _PATIENCE_SECONDS if self._unread else None)
        tag = event.tag
        if type(tag) is _Call:
            self._reading -= 1
            self._reply(tag, event.batch_operations[0].message() if event.success else None)
        elif tag and event.success:
            self._ask_for_call(tag)
            counts = self._methods[tag]
            counts.started += 1
            self._unread.append(_Call(event.call, counts, time.perf_counter(), event.call_details.deadline))
        if (
            self._unread
            and not self._holding
            and (self._reading < _READS_AT_ONCE or event.completion_type == cygrpc.CompletionType.queue_timeout)
        ):
            self._reading += 1
            call = self._unread.popleft()
            call.core.start_server_batch((cygrpc.ReceiveMessageOperation(_NO_FLAGS),), call)

    def _ask_for_call(self, method: str) -> None:
        with suppress(ValueError):  # The server is stopping.
            self._core.request_registered_call(self._queue, self._queue, method, method)

    def _reply(self, call: _Call, request: bytes | None) -> None:
        operations = [
            cygrpc.SendInitialMetadataOperation(None, _NO_FLAGS),
            cygrpc.ReceiveCloseOnServerOperation(_NO_FLAGS),
        ]
        # Answering a caller who has given up would only keep the others waiting.
        if time.time() > call.deadline:
            code, status = "DeadlineExceeded", cygrpc.StatusCode.deadline_exceeded
        elif request is None:
            code, status = "Canceled", cygrpc.StatusCode.cancelled
        else:
            code, status = "OK", cygrpc.StatusCode.ok
            operations.append(cygrpc.SendMessageOperation(self._answer(request), _NO_FLAGS))
        call.counts.finish(code, time.perf_counter() - call.arrived)
        operations.append(cygrpc.SendStatusFromServerOperation(None, status, b"", _NO_FLAGS))
        call.core.start_server_batch(operations, None)
