"""A cache that is bounded by the memory that it holds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from function.values.sizes import held_bytes
from function.values.work import uninterrupted

T = TypeVar("T")

_MOST_TURNED_AWAY = 16_384
_ENTRY_BYTES = 256


@dataclass(slots=True)
class _Entry(Generic[T]):
    value: T
    size: int
    last_used: int
    """As a count of look-ups."""


class Cache(Generic[T]):
    """Crossplane goes round its Compositions in turn. If they do not all fit, dropping the oldest would drop each just
    before its next use. So a value displaces only those that went unused between two look-ups of it.
    """

    dropped_bytes: ClassVar[int] = 0
    """The size of all that any cache has dropped, which only a full garbage collection is sure to free."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: OrderedDict[Hashable, _Entry[T]] = OrderedDict()
        self._turned_away: OrderedDict[int, int] = OrderedDict()
        """When each key that found no room last came, by its hash."""
        self.size = self.hits = self.misses = 0
        self.on_miss: Callable[[Any], None] | None = None
        """Gets the key before the miss is counted. It may raise, to put off the work that would follow."""

    @uninterrupted
    def get(self, key: Hashable) -> T | None:
        if entry := self._entries.get(key):
            self.hits += 1
            entry.last_used = self.hits + self.misses
            self._entries.move_to_end(key)
            return entry.value
        if self.on_miss:
            self.on_miss(key)
        self.misses += 1
        return None

    def offer(self, key: Hashable, value: T, retained_bytes: int) -> None:
        """`retained_bytes` is what the value holds outside Python."""
        self._keep(key, value, held_bytes((key, value)) + retained_bytes + _ENTRY_BYTES)

    @uninterrupted
    def _keep(self, key: Hashable, value: T, size: int) -> None:
        if key in self._entries:
            return  # Another run got there while this one was paused.
        if self._make_room(size, idle_since=self._turned_away.pop(hash(key), 0)):
            self._entries[key] = _Entry(value, size, self.hits + self.misses)
            self.size += size
        else:
            self._turned_away[hash(key)] = self.hits + self.misses
            if len(self._turned_away) > _MOST_TURNED_AWAY:
                self._turned_away.popitem(last=False)

    def _make_room(self, size: int, idle_since: int) -> bool:
        while self._entries and self.size + size > self._capacity >= size:
            if next(iter(self._entries.values())).last_used > idle_since:
                break
            dropped = self._entries.popitem(last=False)[1].size
            self.size -= dropped
            Cache.dropped_bytes += dropped
        return self.size + size <= self._capacity
