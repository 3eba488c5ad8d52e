"""Globs: `*` is any text, `?` any character, and `[a-z]` or `[!a-z]` one of a set."""

import fnmatch
import re
from collections.abc import Callable

from function.values.errors import BadSyntaxError
from function.values.hints import quote
from function.values.work import spend

_SET = re.compile(r"\[!?+([^\[\]]+)\]")
_RANGE = re.compile(r"(.)-(.)")
_LONGEST = 256
_CHARACTER_WORK, _WIDE_SET_WORK, _MEMBERS_PER_UNIT, _STEPS_PER_UNIT = 8, 150, 8, 256


def compile_glob(glob: str) -> Callable[[str], object]:
    """A test of a whole string. What `fnmatch` would take literally, and so match nothing with, is refused."""
    spend(_CHARACTER_WORK * min(len(glob), _LONGEST))
    if problem := _problem(glob):
        raise BadSyntaxError(f"the glob {quote(glob)} {problem}.")
    for members in _SET.findall(glob):
        if not members.isascii():
            # Python lists every member of a range.
            width = sum(min(ord(high) - ord(low), 0xFFFF) for low, high in _RANGE.findall(members))
            spend(_WIDE_SET_WORK + width // _MEMBERS_PER_UNIT)
    match, steps = re.compile(fnmatch.translate(glob)).match, len(glob)

    def matches(text: str) -> object:
        # What follows a star may be tried at every character.
        spend(len(text) * steps // _STEPS_PER_UNIT)
        return match(text)

    return matches


def _problem(glob: str) -> str:
    if not glob:
        return "is empty. To match everything, leave the field out"
    if len(glob) > _LONGEST:
        return f"is too long: the limit is {_LONGEST} characters"
    for members in _SET.findall(glob):
        if members.startswith("^"):
            return 'has "[^". A set is negated with "[!"'
        if any(low > high for low, high in _RANGE.findall(members)):
            return "has a range that runs backwards"
    rest = _SET.sub("", glob)
    if "[" in rest or "]" in rest:
        return "has a bracket that is empty or has no partner. A set is written [a-z]"
    if stray := re.search(r"[{}|\\^$]", rest):
        return f"has {quote(stray[0])}, and only *, ? and [a-z] are special. Write a mutation for each alternative"
    return ""
