"""Plain values to the bytes of a protobuf Struct.

Building a Struct costs several calls into C for each field. Writing its bytes lets a resource reuse those of every
part of its base that no patch changed.
"""

import math
import struct
from typing import TypeAlias

from function.values import Json
from function.values.errors import TooLargeError
from function.values.limits import NESTING
from function.values.work import SHORT_TEXT, enter, spend

Entries: TypeAlias = dict[tuple[str, int], bytes]
"""Encoded map entries, by their key and the identity of their value. A string costs less to encode than to look up."""

# Tags, from struct.proto: Struct.fields, ListValue.values and an entry's key; an entry's value; the kinds of a Value.
_FIRST, _SECOND = 0x0A, 0x12
_NULL, _NUMBER, _BOOLEAN, _STRING, _STRUCT, _LIST = 0x08, 0x11, 0x20, 0x1A, 0x2A, 0x32
# Only small entries are remembered: a large one would be held once for each level around it.
_SMALL = 4096
# A map this short is paid for by the write that made it.
_FEW = 16
_BYTES_PER_UNIT = 256
_MOST_LEADS = 8192

_double = struct.Struct("<d").pack


def _header(tag: int, size: int) -> bytes:
    """What goes before `size` bytes of content."""
    header = bytearray((tag,))
    if tag not in (_NULL, _NUMBER, _BOOLEAN):
        while size > 0x7F:
            header.append(size & 0x7F | 0x80)
            size >>= 7
        header.append(size)
    return bytes(header)


def _lead(key: str | None, kind: int, size: int) -> bytes:
    """All of a map entry, or with no key of a list item, up to its value's content."""
    lead = _header(kind, size)
    if key is not None:
        name = key.encode()
        lead = _header(_FIRST, len(name)) + name + _header(_SECOND, len(lead) + size) + lead
    return _header(_FIRST, len(lead) + size) + lead


def _is_small(key: str, content: bytes) -> bool:
    return len(content) < _SMALL and len(key) <= SHORT_TEXT


class _Leads:
    """`_lead` for small values under short keys, remembered by kind, key and size.

    Plain dicts, since indexing those costs a third of what a cached function or a key of three parts does.
    """

    def __init__(self) -> None:
        kinds = (_NULL, _NUMBER, _BOOLEAN, _STRING, _STRUCT, _LIST)
        self.by_kind: dict[int, dict[str | None, dict[int, bytes]]] = {kind: {} for kind in kinds}
        self._count = 0

    def learn(self, key: str | None, kind: int, size: int) -> bytes:
        self._count += 1
        if self._count > _MOST_LEADS:
            self._count = 0
            for by_key in self.by_kind.values():
                by_key.clear()
        lead = self.by_kind[kind].setdefault(key, {})[size] = _lead(key, kind, size)
        return lead


_LEADS = _Leads()
_BY_KIND, _STRING_LEADS = _LEADS.by_kind, _LEADS.by_kind[_STRING]


class Encoder:
    """Encodes values that no longer change. It knows a value by its identity, so every value must outlive it."""

    __slots__ = ("_limit", "entries")

    def __init__(self, known: Entries | None = None, limit: float = math.inf) -> None:
        self.entries: Entries = known.copy() if known else {}
        """What it has encoded, to be another Encoder's `known`."""
        self._limit = limit

    def struct(self, mapping: dict[str, Json], depth: int = 1) -> bytes:
        """TooLargeError if it would pass the limit."""
        entries, parts = self.entries, []
        for key, value in mapping.items():
            if type(value) is str:
                content = value.encode()
                try:
                    parts.append(_STRING_LEADS[key][len(content)] + content)
                except KeyError:
                    parts.append(self._unusual_entry(key, _STRING, content))
                continue
            identity = key, id(value)
            if entry := entries.get(identity):
                parts.append(entry)
                continue
            if type(value) is dict and depth < NESTING:
                kind, content = _STRUCT, self.struct(value, depth + 1)
            else:
                kind, content = self._content(value, depth)
            try:
                entry = entries[identity] = _BY_KIND[kind][key][len(content)] + content
            except KeyError:
                entry = self._unusual_entry(key, kind, content)
                if _is_small(key, content):
                    entries[identity] = entry
            parts.append(entry)
        if len(parts) > _FEW:
            spend(2 * len(parts))
            self._count(sum(map(len, parts)))
        return b"".join(parts)

    def _unusual_entry(self, key: str, kind: int, content: bytes) -> bytes:
        if _is_small(key, content):
            return _LEADS.learn(key, kind, len(content)) + content
        entry = _lead(key, kind, len(content)) + content
        self._count(len(entry))
        return entry

    def _content(self, value: Json, depth: int) -> tuple[int, bytes]:
        if type(value) is float or type(value) is int:
            return _NUMBER, _double(value + 0.0)  # Adding zero turns -0 into 0, as JSON does.
        if type(value) is str:
            return _STRING, value.encode()
        if type(value) is bool:
            return _BOOLEAN, b"\x01" if value else b"\x00"
        if value is None:
            return _NULL, b"\x00"
        enter(depth + 1, len(value))
        if type(value) is dict:
            return _STRUCT, self.struct(value, depth + 1)
        parts: list[bytes] = []
        size = 0
        for item in value:
            kind, content = self._content(item, depth + 1)
            try:
                parts += _BY_KIND[kind][None][len(content)], content
            except KeyError:
                parts += _LEADS.learn(None, kind, len(content)), content
            size += len(content)
            if size > self._limit:
                break
        if size >= _SMALL:
            self._count(size)
        return _LIST, b"".join(parts)

    def _count(self, size: int) -> None:
        if size > self._limit:
            raise TooLargeError(size)
        spend(size // _BYTES_PER_UNIT)
