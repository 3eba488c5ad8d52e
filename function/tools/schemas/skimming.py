"""Finds a CRD in a large file, or among many files, by searching their text and parsing only what may contain it.

A search may say "perhaps" wrongly, which costs a parse. What a document defines is decided once it is parsed.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from function.schema.xrd import CRD_KIND
from function.tools.files.documents import STDIN, Document, Reader, Source, unlisted
from function.tools.report.problems import UnusableError
from function.tools.schemas.openapi import TYPES

# An anchor, alias, tag, comment or block scalar hides the value from a search.
_HIDDEN = frozenset("&*!#|>")
_KIND = re.compile(r"""kind["']? *:\s*["']?([\w-]+|[&*!#|>])""")
_GROUP = re.compile(r"""group["']? *:\s*["']?([\w.-]+|[&*!#|>])""")
_TYPES = re.compile(TYPES)
_DOCUMENT_START = re.compile(r"\n---(?=\s)")
_ITEMS = re.compile(r"\nitems: *\r?(?=\n( *)- )")
_TOP_LEVEL_KEY = re.compile(r"\n\w")


class Skimmed:
    """A file. If it has CRDs, only its kinds are remembered: decoding and keeping a thousand would take too long."""

    def __init__(self, reader: Reader, file: str) -> None:
        """Raises UnusableError, as `whole` may."""
        self._reader, self._path = reader, None if file == STDIN else Path(file)
        self.name = file
        self.kinds = self._search(_KIND)
        if CRD_KIND not in self.kinds:
            self.name, self.kinds = self.whole.source.name, self.whole.kinds

    def may_contain(self, kind: str, group: str | None = None) -> bool:
        return _may_be(kind, self.kinds) and (group is None or _may_be(group, self._groups))

    @cached_property
    def may_be_openapi(self) -> bool:
        return bool(self._search(_TYPES)) if CRD_KIND in self.kinds else TYPES in self.whole.source.text

    @cached_property
    def whole(self) -> "Piece":
        return Piece(self._reader.source(self.name))

    @cached_property
    def _groups(self) -> frozenset[str]:
        return self._search(_GROUP)

    def _search(self, pattern: re.Pattern[str]) -> frozenset[str]:
        """What cannot be searched here, such as a pipe, which can be read only once, may contain anything."""
        with suppress(OSError):
            if self._path and self._path.is_file():
                return frozenset(map(bytes.decode, re.findall(pattern.pattern.encode(), self._path.read_bytes())))
        return _HIDDEN


class Piece:
    """A stretch of a file: all of it, one document, or one item of a List."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self.source = source
        self._start = start
        self._end = len(source.text) if end is None else end

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The value of every key called `kind`, at any depth."""
        return frozenset(_KIND.findall(self.source.text, self._start, self._end))

    def may_contain(self, kind: str, group: str | None = None) -> bool:
        return _may_be(kind, self.kinds) and (group is None or _may_be(group, self.groups))

    def documents(self, wanted: Callable[["Piece"], bool]) -> list[Document]:
        """At least the documents of the wanted pieces. Raises UnusableError."""
        if CRD_KIND not in self.kinds:
            return self._documents
        try:
            return [document for piece in self._pieces if wanted(piece) for document in piece._documents]
        except UnusableError:
            # A piece can depend on the rest, through a directive or an anchor.
            return self._documents

    @cached_property
    def groups(self) -> frozenset[str]:
        return frozenset(_GROUP.findall(self.source.text, self._start, self._end))

    @cached_property
    def _pieces(self) -> list["Piece"]:
        text = self.source.text
        spans = [item for span in _split(_DOCUMENT_START, text, 0, len(text)) for item in _items(text, *span)]
        return [self] if spans == [(0, len(text))] else [Piece(self.source, *span) for span in spans]

    @cached_property
    def _documents(self) -> list[Document]:
        text = self.source.text
        # Blank lines stand in for what comes before, so that line numbers stay right.
        source = Source(self.source.name, "\n" * text.count("\n", 0, self._start) + text[self._start : self._end])
        documents = read_quickly(source) if CRD_KIND in self.kinds else source.documents()
        return [item for document in documents for item in unlisted(document)]


def _may_be(wanted: str, found: frozenset[str]) -> bool:
    return wanted in found or not _HIDDEN.isdisjoint(found)


def read_quickly(source: Source) -> list[Document]:
    # A cluster's CRDs as one JSON List cannot be split by lines, and `json` is far faster than our reader.
    try:
        # `int` refuses NaN and Infinity, which are not JSON.
        return [Document(json.loads(source.text, parse_constant=int), source, (0,))]
    except (ValueError, RecursionError):
        return source.documents()


def _split(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[tuple[int, int]]:
    cuts = [match.start() + 1 for match in pattern.finditer(text, start, end)]
    return list(zip([start, *cuts], [*cuts, end], strict=True))


def _items(text: str, start: int, end: int) -> list[tuple[int, int]]:
    if not (items := _ITEMS.search(text, start, end)):
        return [(start, end)]
    after = _TOP_LEVEL_KEY.search(text, items.end(), end)
    last = after.start() + 1 if after else end
    if not any(kind.endswith("List") for kind in _KIND.findall(text[start : items.start()] + "\n" + text[last:end])):
        return [(start, end)]
    return _split(re.compile(f"\n{items[1]}- "), text, items.end(), last)[1:]
