"""Go's regular expressions, run by RE2 in linear time and bounded memory."""

from typing import Any

import re2

from function.values.errors import BadSyntaxError, LimitError
from function.values.go.regexp_syntax import translate
from function.values.go.strings import from_bytes, rejoined, to_bytes, valid_utf8
from function.values.limits import MIB
from function.values.work import retain, spend, spend_on_text

# Matching keeps every group's place for every way that the pattern might still match.
MAX_GROUPS = 255
# Nested groups each hold a copy of the same text.
MAX_CAPTURED_BYTES = 32 * MIB
# RE2 spends what its program leaves of the budget on caches, and a plan keeps its regexps for long: start small.
_MEMORY_BUDGETS = (MIB // 4, 8 * MIB)
_CALL_WORK, _COMPILING_WORK, _STEPS_PER_UNIT = 4, 100, 128
_BYTES_PER_INSTRUCTION = 16


class Regexp:
    """regexp.Compile. `groups` counts the capturing groups, leaving out the whole match."""

    __slots__ = ("_compiled", "_whole_match", "groups", "source")

    def __init__(self, pattern: str) -> None:
        self.source = pattern
        if valid_utf8(pattern) != rejoined(pattern):
            raise BadSyntaxError("the regexp does not parse: invalid UTF-8")
        translation = translate(rejoined(pattern))
        self._compiled = _compile(translation.pattern)
        self._whole_match = 0
        self.groups: int = self._compiled.groups
        if self.groups > MAX_GROUPS:
            raise BadSyntaxError(f"the regexp has too many groups: the limit is {MAX_GROUPS}, and (?:...) is free")
        if translation.can_match_inside_character:
            # Skipping whole characters ourselves, we never start inside one.
            self._compiled = _compile(rf"\A(?s:.*?)({translation.pattern})")
            self._whole_match = 1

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

    def _search(self, data: bytes) -> Any:
        # At worst, RE2 tries each instruction of its program at each byte, and copies the groups as it goes.
        spend(_CALL_WORK + len(data) * self._compiled.programsize * (1 + self.groups // 16) // _STEPS_PER_UNIT)
        return self._compiled.search(data)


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
            spend(budget // _BYTES_PER_INSTRUCTION)
        else:
            re2.purge()  # Or the library's own cache would keep it alive after its plan is dropped.
            spend(_COMPILING_WORK + compiled.programsize)
            retain(budget // 4)  # Its caches seldom fill.
            return compiled
    raise BadSyntaxError("the regexp is too large once compiled: the limit is 8 MiB, so use smaller repeat counts")
