"""Go's regular expressions, run by RE2 in linear time and bounded memory."""

from typing import Any

import re2

from function.values.errors import BadSyntaxError
from function.values.gostrings import from_bytes, to_bytes, valid_utf8


class Regexp:
    """regexp.Compile. `groups` counts the capturing groups."""

    def __init__(self, pattern: str) -> None:
        self.source = pattern
        options = re2.Options()
        options.log_errors = False
        try:
            self._compiled: Any = re2.compile(to_bytes(pattern), options)
        except re2.error as error:
            raise BadSyntaxError(f"the regexp does not parse: {valid_utf8(from_bytes(error.args[0]))}") from None
        self.groups: int = self._compiled.groups

    def matches(self, text: str) -> bool:
        return self._compiled.search(to_bytes(text)) is not None

    def find(self, text: str) -> list[str] | None:
        match = self._compiled.search(to_bytes(text))
        return None if match is None else [from_bytes(match[group] or b"") for group in range(self.groups + 1)]
