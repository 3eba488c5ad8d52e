"""Taking RunFunction calls straight from gRPC's completion queue, on one thread.

grpcio's own dispatch hands each call between threads or tasks several times, which costs more than answering a small
request. This uses the layer beneath it, which is not public: the SDK pins grpcio's version, and tests/server covers
it. TLS, connections, health, reflection and shutdown all stay with the ordinary server.

Calls that are there together are taken in together, and their replies are sent together. Going back and forth between
gRPC and the engine for each wakes more threads, and empties the processor's caches. No reply waits for a call to come.
"""

import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

from function.server.metrics import Calls

MOST_UNREAD = 4096

# gRPC hands a call over as soon as it arrives if one has been asked for. On stopping, it cancels the others.
_CALLS_ASKED_FOR = 1024
# A request that has not been read waits at its sender, where it costs us no memory.
_READS_AT_ONCE = 8
# After this long without news, the senders that are being read are taken for silent, and one more is read.
_PATIENCE_SECONDS = 0.05
_IDLE_SECONDS = 0.2
_EVENTS_AT_ONCE = 64
_LULL_SECONDS, _MOST_LULL_CHECKS = 0.2, 15
_NO_FLAGS = 0


@dataclass(slots=True, eq=False)
class Call:
    core: Any
    counts: Calls
    arrived: float
    deadline: float
    wire: bytes = b""
    is_watched: bool = False
    ended: bool = False
    key: int = 0
    xr_key: int = 0
    size: int = 0
    """With the keys, for taking turns. Set once it is watched."""


class CallQueue:
    """The calls to unary methods, bytes to bytes. Build it before the server starts."""

    def __init__(self, server: grpc.Server, methods: Mapping[str, Calls]) -> None:
        self._core: Any = server._state.server  # type: ignore[attr-defined]
        self._methods = methods
        self.unread: deque[Call] = deque()
        self.unread_seconds = 0.0
        """How long a call is left unread, while there are others to run."""
        self.is_holding = False
        self._events: deque[Any] = deque()
        """Those about calls that are being read or watched."""
        self._replies: list[tuple[Any, list[Any]]] = []
        self._reading = 0
        self._last_read = 0.0
        self._queue = cygrpc.CompletionQueue()
        self._core.register_completion_queue(self._queue)
        for method in methods:
            self._core.register_method(method)

    def start(self) -> None:
        """Call once the server has started."""
        for method in list(self._methods) * _CALLS_ASKED_FOR:
            self._ask_for_call(method)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Take calls in without answering them, from when none has arrived for a moment until the block ends."""
        self.is_holding = True
        for _ in range(_MOST_LULL_CHECKS):
            before = self._progress()
            time.sleep(_LULL_SECONDS)
            if self._progress() == before:
                break
        yield
        time.sleep(_LULL_SECONDS)
        self.is_holding = False

    def _progress(self) -> tuple[int, int]:
        return sum(counts.started for counts in self._methods.values()), self._reading

    def next_change(self, *, wait: bool) -> Call | None:
        """A call that has just been read, or a watched one that its caller has given up. None after a while without."""
        while True:
            while self._events:
                event = self._events.popleft()
                call: Call = event.tag
                if self._take(call, event):
                    return call
            self.send_replies()
            if self._poll(wait=wait) and not self._events:
                return None

    def _poll(self, *, wait: bool) -> bool:
        """Take in what gRPC has. Whether that was all."""
        for _ in range(_EVENTS_AT_ONCE):
            if self.unread:
                self._read(0.0 if wait else self.unread_seconds)
            patience = _PATIENCE_SECONDS if self.unread else _IDLE_SECONDS
            event = self._queue.poll(time.time() + patience if wait and not self._events else 0)
            tag = event.tag
            if type(tag) is Call:
                self._events.append(event)
            elif tag and event.success:
                self._ask_for_call(tag)
                counts = self._methods[tag]
                counts.started += 1
                call = Call(event.call, counts, time.perf_counter(), event.call_details.deadline)
                if len(self.unread) < MOST_UNREAD:
                    self.unread.append(call)
                else:
                    self.refuse(call, "too many calls are waiting. Add replicas.")
            elif event.completion_type != cygrpc.CompletionType.operation_complete:
                return True
        return False

    def _take(self, call: Call, event: Any) -> bool:
        """Whether the event is news. One for a watched call comes when it is over, for whatever reason."""
        if call.is_watched:
            was_open = not call.ended
            self.abandon(call)
            return was_open
        self._reading -= 1
        wire = event.batch_operations[0].message() if event.success else None
        if wire is None:
            self.abandon(call)
            return False
        call.wire = wire
        return True

    def _read(self, older_than: float) -> None:
        now = time.perf_counter()
        while self.unread and not self.is_holding and now - self.unread[0].arrived >= older_than:
            if self._reading >= _READS_AT_ONCE and now - self._last_read < _PATIENCE_SECONDS:
                return
            self._reading += 1
            self._last_read = now
            call = self.unread.popleft()
            call.core.start_server_batch((cygrpc.ReceiveMessageOperation(_NO_FLAGS),), call)

    def _ask_for_call(self, method: str) -> None:
        try:
            self._core.request_registered_call(self._queue, self._queue, method, method)
        except ValueError:
            return  # The server is stopping.

    def watch(self, call: Call) -> None:
        """Ask to hear if its caller gives up. That costs an event, which a call that is answered at once is spared."""
        call.is_watched = True
        call.core.start_server_batch((cygrpc.ReceiveCloseOnServerOperation(_NO_FLAGS),), call)

    def reply(self, call: Call, response: bytes) -> None:
        self._end(call, "OK", cygrpc.StatusCode.ok, response=response)

    def refuse(self, call: Call, why: str) -> None:
        """With an error and not a result, which Crossplane might cache."""
        self._end(call, "ResourceExhausted", cygrpc.StatusCode.resource_exhausted, why)

    def abandon(self, call: Call) -> None:
        if time.time() > call.deadline:
            self._end(call, "DeadlineExceeded", cygrpc.StatusCode.deadline_exceeded)
        else:
            self._end(call, "Canceled", cygrpc.StatusCode.cancelled)

    def _end(self, call: Call, code: str, status: Any, why: str = "", response: bytes | None = None) -> None:
        if call.ended:
            return
        operations = [cygrpc.SendInitialMetadataOperation(None, _NO_FLAGS)]
        if not call.is_watched:
            operations.append(cygrpc.ReceiveCloseOnServerOperation(_NO_FLAGS))
        if response is not None:
            operations.append(cygrpc.SendMessageOperation(response, _NO_FLAGS))
        operations.append(cygrpc.SendStatusFromServerOperation(None, status, why.encode(), _NO_FLAGS))
        call.counts.finish(code, time.perf_counter() - call.arrived)
        self._replies.append((call.core, operations))
        # A call that a name still refers to would keep the server from stopping.
        call.core, call.wire, call.ended = None, b"", True
        if response is None:
            self.send_replies()

    def send_replies(self) -> None:
        """`next_change` does, once it has no more calls at hand. Call it during a long run, too."""
        for core, operations in self._replies:
            core.start_server_batch(operations, None)
        self._replies.clear()
