"""A queue in which inputs take turns."""

import zlib
from collections import Counter, OrderedDict
from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

from google.protobuf.message import DecodeError

from function.step.envelope import parse_request

TURN_SECONDS = 0.01


def keys_of(wire: bytes) -> tuple[int, int]:
    """Those of a request's input and of its XR. Two that happen to have one key only share their turns."""
    try:
        request = parse_request(wire)
    except DecodeError:
        return 0, 0
    return _key(request.input), _key(request.observed.composite.resource)


def _key(struct: bytes) -> int:
    """The length and the sum of its bytes, which do not depend on the order of its maps and need no parsing."""
    return len(struct) << 16 | zlib.adler32(struct) & 0xFFFF


class Queued(Protocol):
    key: int
    size: int


T = TypeVar("T", bound=Queued)


class Turns(Generic[T]):
    """Each input's calls leave in the order in which they came.

    A turn is a length of time. Were it one call, an input with cheap calls would be held to the pace of the dearest.
    """

    def __init__(self) -> None:
        self.by_input: OrderedDict[int, dict[T, None]] = OrderedDict()
        self._sizes: Counter[int] = Counter()
        self.count = self.size = 0
        self._last_key, self._seconds = 0, 0.0
        """The input that was charged last, and how much of its turn it has used."""

    def add(self, call: T) -> None:
        self.by_input.setdefault(call.key, {})[call] = None
        self._sizes[call.key] += call.size
        self.count += 1
        self.size += call.size

    def discard(self, call: T) -> None:
        calls = self.by_input.get(call.key, {})
        if call in calls:
            del calls[call]
            self._sizes[call.key] -= call.size
            self.count -= 1
            self.size -= call.size
            if not calls:
                del self.by_input[call.key], self._sizes[call.key]

    def take(self) -> T:
        # A turn ends only now, so that the inputs that came during it go before the next.
        if self._seconds >= TURN_SECONDS:
            self._seconds = 0.0
            if self._last_key in self.by_input:
                self.by_input.move_to_end(self._last_key)
        call = next(iter(next(iter(self.by_input.values()))))
        self.discard(call)
        return call

    def charge(self, call: T, seconds: float) -> None:
        """Count the time that a call took towards its input's turn."""
        self._seconds = seconds + (self._seconds if call.key == self._last_key else 0.0)
        self._last_key = call.key

    def newest(self) -> Iterator[tuple[int, T]]:
        """For each input, the size of all its calls, and the last of them."""
        return ((self._sizes[key], next(reversed(calls))) for key, calls in self.by_input.items())
