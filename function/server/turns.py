"""A queue in which inputs take turns."""

import zlib
from collections import Counter, OrderedDict
from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

from google.protobuf.message import DecodeError

from function.step.envelope import parse_request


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
    """Each input's calls leave in the order in which they came."""

    def __init__(self) -> None:
        self.by_input: OrderedDict[int, dict[T, None]] = OrderedDict()
        self._sizes: Counter[int] = Counter()
        self.count = self.size = 0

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
        call = next(iter(next(iter(self.by_input.values()))))
        self.discard(call)
        self.end_turn(call.key)
        return call

    def end_turn(self, key: int) -> None:
        if key in self.by_input:
            self.by_input.move_to_end(key)

    def newest(self) -> Iterator[tuple[int, T]]:
        """For each input, the size of all its calls, and the last of them."""
        return ((self._sizes[key], next(reversed(calls))) for key, calls in self.by_input.items())
