"""Taking RunFunction calls straight from gRPC's completion queue, on one thread.

grpcio's own dispatch hands each call between threads or tasks several times, which costs more than answering a small
request. This uses the layer beneath it, which is not public: the SDK pins grpcio's version, and tests/server covers
it. TLS, connections, health, reflection and shutdown all stay with the ordinary server.
"""

import threading
from collections.abc import Callable, Mapping
from typing import Any

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

from function.values.limits import MIB

# protobuf's C parser recurses once for each level of a request, and takes up to 65,535 before we can count them.
_STACK_BYTES = 64 * MIB
# gRPC hands a call over as soon as it arrives if one has been asked for. On stopping, it cancels the others.
_CALLS_ASKED_FOR = 512
_NO_FLAGS = 0


class CallLoop:
    """Answers unary methods, bytes to bytes. Build it before the server starts. A handler must not raise."""

    def __init__(self, server: grpc.Server, handlers: Mapping[str, Callable[[bytes], bytes]]) -> None:
        self._core: Any = server._state.server  # type: ignore[attr-defined]
        self._handlers = handlers
        self._queue = cygrpc.CompletionQueue()
        self._core.register_completion_queue(self._queue)
        for method in handlers:
            self._core.register_method(method)

    def start(self) -> None:
        """Call once the server has started."""
        for method in list(self._handlers) * _CALLS_ASKED_FOR:
            self._ask_for_call(method)
        usual_stack = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=self._run, name="calls", daemon=True).start()
        threading.stack_size(usual_stack)

    def _run(self) -> None:
        while True:
            # No name holds the event: a call that is still referred to would keep the server from stopping.
            self._follow_up(self._queue.poll())

    @staticmethod
    def _follow_up(event: Any) -> None:
        if event.success and event.tag:
            proceed, method, call = event.tag
            proceed(event, method, call)

    def _ask_for_call(self, method: str) -> None:
        try:
            self._core.request_registered_call(self._queue, self._queue, method, (self._arrived, method, None))
        except ValueError:
            return  # The server is stopping.

    def _arrived(self, event: Any, method: str, _: None) -> None:
        self._ask_for_call(method)
        event.call.start_server_batch((cygrpc.ReceiveMessageOperation(_NO_FLAGS),), (self._read, method, event.call))

    def _read(self, event: Any, method: str, call: Any) -> None:
        request = event.batch_operations[0].message()
        operations = [
            cygrpc.SendInitialMetadataOperation(None, _NO_FLAGS),
            cygrpc.ReceiveCloseOnServerOperation(_NO_FLAGS),
        ]
        if request is None:
            status, detail = cygrpc.StatusCode.unimplemented, b"the call has no request"
        else:
            status, detail = cygrpc.StatusCode.ok, b""
            operations.append(cygrpc.SendMessageOperation(self._handlers[method](request), _NO_FLAGS))
        operations.append(cygrpc.SendStatusFromServerOperation(None, status, detail, _NO_FLAGS))
        call.start_server_batch(operations, None)
