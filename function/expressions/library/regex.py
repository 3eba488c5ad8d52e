"""`matches`, the regex extension, and Kubernetes' `find` and `findAll`."""

import re
from collections.abc import Iterator
from itertools import islice

import re2

from function.expressions.kinds import NONE, Optional
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values.errors import BadSyntaxError
from function.values.go.regexp import Regexp, replace_matches
from function.values.go.strings import from_bytes, valid_utf8
from function.values.work import built, spend

PATTERN_TAKERS = frozenset(("matches", "find", "findAll", "regex.extract", "regex.extractAll", "regex.replace"))
"""The functions whose second argument, counting a receiver, is a pattern."""

_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)
_MATCH_WORK, _STEPS_PER_UNIT = 14, 256


class _Scanner(Regexp):
    """A regexp that also finds successive matches."""

    __slots__ = ()

    def scan(self, data: bytes) -> Iterator[list[tuple[int, int]]]:
        """For each match in UTF-8 text, the span of the whole and then of each group."""
        search = self._compiled.search
        if self._whole_match:
            # The pattern skips whole characters from \A, and must do so from where the last match ended.
            spend(100 + self._compiled.programsize)
            search = re2.compile(self._compiled.pattern.removeprefix(rb"\A"), self._compiled.options).match
            re2.purge()
        steps = self._compiled.programsize * (1 + self.groups // 16)

        def counted_search(data: bytes, position: int) -> object:
            # Any search may read to the end of the text before it settles on a short match.
            spend(_MATCH_WORK + self.groups + (len(data) - position) * steps // _STEPS_PER_UNIT)
            return search(data, position)

        yield from self._each_match(data, counted_search)


class LiteralPattern(str):
    """A pattern that is written in the expression, and so is compiled with it."""

    def __init__(self, pattern: str) -> None:
        self.compiled = _Scanner(pattern)


def _compiled(pattern: str) -> _Scanner:
    if isinstance(pattern, LiteralPattern):
        return pattern.compiled
    spend(100 + 2 * len(pattern))  # A pattern that is refused takes time too.
    try:
        return _Scanner(pattern)
    except BadSyntaxError:
        # The reason would quote the pattern, which is a value.
        raise EvaluationError("a computed regexp does not parse as RE2, or is too large") from None


def _with_one_group(name: str, pattern: str) -> _Scanner:
    regexp = _compiled(pattern)
    if regexp.groups > 1:
        raise EvaluationError(f"{name}() takes a regexp with at most one group. Write the others as (?:...).")
    return regexp


@define("<string>.matches(string) -> bool", "matches(string, string) -> bool")
def _matches(text: str, pattern: str) -> bool:
    spend(_MATCH_WORK // 2)
    return _compiled(pattern).matches(text)


@define("<string>.find(string) -> string")
def _find(text: str, pattern: str) -> str:
    return "".join(_find_all(text, pattern, 1))


@define("<string>.findAll(string) -> list<string>", "<string>.findAll(string, int) -> list<string>")
def _find_all(text: str, pattern: str, limit: int = -1) -> list[str]:
    data = valid_utf8(text).encode()
    matches = islice(_compiled(pattern).scan(data), None if limit < 0 else limit)
    return [built(from_bytes(data[slice(*spans[0])])) for spans in matches]


@define("regex.extract(string, string) -> optional<string>")
def _extract(text: str, pattern: str) -> Optional:
    regexp = _with_one_group("regex.extract", pattern)
    spend(_MATCH_WORK)
    found = regexp.find(text)
    return Optional(found[-1]) if found and (found[-1] or not regexp.groups) else NONE


@define("regex.extractAll(string, string) -> list<string>")
def _extract_all(text: str, pattern: str) -> list[str]:
    regexp, data = _with_one_group("regex.extractAll", pattern), valid_utf8(text).encode()
    found = (built(from_bytes(data[slice(*spans[-1])])) for spans in regexp.scan(data))
    return [each for each in found if each or not regexp.groups]


@define("regex.replace(string, string, string) -> string", "regex.replace(string, string, string, int) -> string")
def _replace(text: str, pattern: str, replacement: str, limit: int = -1) -> str:
    regexp, data = _compiled(pattern), valid_utf8(text).encode()
    pieces = _parse_replacement(replacement, regexp.groups)
    return replace_matches(data, islice(regexp.scan(data), None if limit < 0 else limit), pieces)


def _parse_replacement(replacement: str, groups: int) -> list[str | int]:
    """Text, and the numbers of groups."""
    spend(replacement.count("\\"))
    pieces: list[str | int] = []
    for index, piece in enumerate(_ESCAPE.split(replacement)):
        if index % 2 == 0 or piece == "\\":
            pieces.append(piece)
        elif "0" <= piece <= "9" and int(piece) <= groups:
            pieces.append(int(piece))
        else:
            raise EvaluationError(
                "in a replacement, \\ must come before another \\ or one of the regexp's group numbers"
            )
    return pieces
