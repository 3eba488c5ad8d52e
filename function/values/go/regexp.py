"""Go's regular expressions, run by RE2 in linear time and bounded memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import re2

from function.values.errors import BadSyntaxError, LimitError
from function.values.go.regexp_syntax import translate
from function.values.go.strings import Builder, from_bytes, rejoined, to_bytes, valid_utf8
from function.values.limits import MIB
from function.values.work import retain, spend, spend_on_text

# Matching keeps every group's place for every way that the pattern might still match.
MAX_GROUPS = 255
# Nested groups each hold a copy of the same text.
MAX_CAPTURED_BYTES = 32 * MIB
# RE2 spends what its program leaves of the budget on caches, and a plan keeps its regexps for long: start small.
_MEMORY_BUDGETS = (MIB // 16, MIB // 4, MIB, 8 * MIB)
_CALL_WORK, _COMPILING_WORK, _STEPS_PER_UNIT = 4, 100, 128
_COMPILED_BYTES_PER_UNIT = 64
_LITERAL = re.compile(r"(?:[-\w ,/:;=@]|\\[-$()*+./?\[\]^{|}]){1,16}", re.ASCII)


class Regexp:
    """regexp.Compile. `groups` counts the capturing groups, leaving out the whole match."""

    __slots__ = ("_compiled", "_literal", "_steps", "_whole_match", "groups", "source")

    def __init__(self, pattern: str) -> None:
        self.source = pattern
        if valid_utf8(pattern) != rejoined(pattern):
            raise BadSyntaxError("the regexp does not parse: invalid UTF-8")
        translation = translate(rejoined(pattern))
        self._compiled = _compile(translation.pattern)
        self._literal = pattern.replace("\\", "").encode() if _LITERAL.fullmatch(pattern) else b""
        self._whole_match = 0
        self.groups: int = self._compiled.groups
        if self.groups > MAX_GROUPS:
            raise BadSyntaxError(f"the regexp has too many groups: the limit is {MAX_GROUPS}, and (?:...) is free")
        if translation.can_match_inside_character:
            # Skipping whole characters ourselves, we never start inside one.
            self._compiled = _compile(rf"(?s:.*?)({translation.pattern})")
            self._whole_match = 1
        # At worst, RE2 tries each instruction of its program at each byte, and copies the groups as it goes.
        self._steps: int = self._compiled.programsize * (1 + self.groups // 16)

    def matches(self, text: str) -> bool:
        """MatchString."""
        return self._search(valid_utf8(text).encode()) is not None

    def find(self, text: str) -> list[str] | None:
        """FindStringSubmatch: the whole match and then each group, with "" for one that took no part."""
        # Go matches a byte that is not UTF-8 as U+FFFD, but returns the byte.
        readable = valid_utf8(text)
        data = readable.encode()
        match = self._search(data)
        if match is None:
            return None
        spend(self.groups)
        spans = [match.span(self._whole_match + group) for group in range(self.groups + 1)]
        if sum(end - start for start, end in spans) > MAX_CAPTURED_BYTES:
            raise LimitError("the regexp's groups capture too much: the limit is 32 MiB, and (?:...) captures nothing")
        if readable == text:
            return [data[start:end].decode() for start, end in spans]
        spend_on_text(len(data) * len(spans))
        original = rejoined(text)
        return [original[_characters(data, start) : _characters(data, end)] for start, end in spans]

    def find_all(self, data: bytes) -> Iterator[list[tuple[int, int]]]:
        """FindAllSubmatchIndex on valid UTF-8: the spans of each match and its groups, (-1, -1) for one unused."""
        if self._literal:
            position = 0
            # As when splitting at dots. A call of RE2 costs many times more than finding them.
            spend(_CALL_WORK + len(data) * self._steps // _STEPS_PER_UNIT)
            while (start := data.find(self._literal, position)) >= 0:
                spend(_CALL_WORK)
                position = start + len(self._literal)
                yield [(start, position)]
            return
        yield from self._each_match(data, self._search_with_groups)

    def _search_with_groups(self, data: bytes, position: int) -> Any:
        if match := self._search(data, position):
            spend(self.groups)
        return match

    def _each_match(self, data: bytes, search: Callable[[bytes, int], Any]) -> Iterator[list[tuple[int, int]]]:
        """`search` counts its own work. As in Go, an empty match just after another does not count."""
        position, last_end = 0, -1
        groups = range(self._whole_match, self._whole_match + self.groups + 1)
        while position <= len(data) and (match := search(data, position)):
            spans = list(map(match.span, groups))
            start, end = spans[0]
            if start < end or start != last_end:
                yield spans
            position = last_end = end
            if start == end:
                position += 1
                while position < len(data) and data[position] & 0xC0 == 0x80:
                    position += 1

    def group_named(self, name: str) -> int | None:
        number: int | None = self._compiled.groupindex.get(name.encode())
        return None if number is None else number - self._whole_match

    def _search(self, data: bytes, position: int = 0) -> Any:
        steps = self._steps
        if not position:
            spend(_CALL_WORK + len(data) * steps // _STEPS_PER_UNIT)
        else:
            # The first search paid for one pass. A later one may read to the end again, though at the speed of a DFA.
            spend(_CALL_WORK + (len(data) - position) // (2 * _STEPS_PER_UNIT) + steps // _STEPS_PER_UNIT)
        return (self._compiled.match if self._whole_match else self._compiled.search)(data, position)


def _characters(data: bytes, offset: int) -> int:
    return len(data[: max(offset, 0)].decode())


def _compile(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    for budget in _MEMORY_BUDGETS:
        options.max_mem = budget
        try:
            compiled = re2.compile(to_bytes(pattern), options)
        except re2.error as error:
            reason = valid_utf8(from_bytes(error.args[0]))
            if not reason.startswith("pattern too large"):
                raise BadSyntaxError(f"the regexp does not parse: {reason}") from None
            spend(budget // _COMPILED_BYTES_PER_UNIT)
        else:
            re2.purge()  # Or the library's own cache would keep it alive after its plan is dropped.
            spend(_COMPILING_WORK + compiled.programsize)
            retain(budget)
            return compiled
    raise BadSyntaxError("the regexp is too large once compiled: the limit is 8 MiB, so use smaller repeat counts")


def replace_matches(data: bytes, matches: Iterable[list[tuple[int, int]]], replacement: list[str | int]) -> str:
    """The text with each match replaced. A number in the replacement stands for that group."""
    position, out = 0, Builder()
    for spans in matches:
        spend(len(replacement))
        out.write(from_bytes(data[position : spans[0][0]]))
        for part in replacement:
            out.write(part if isinstance(part, str) else from_bytes(data[slice(*spans[part])]))
        position = spans[0][1]
    out.write(from_bytes(data[position:]))
    return out.text()
