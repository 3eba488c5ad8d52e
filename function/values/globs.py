"""Globs: `*` is any text, `?` any character, and `[a-z]` or `[!a-z]` one of a set."""

import fnmatch
import re
from collections.abc import Callable

from function.values.errors import BadSyntaxError
from function.values.hints import quote

_SET = re.compile(r"\[!?+([^\[\]]+)\]")
_LONGEST = 256


def compile_glob(glob: str) -> Callable[[str], object]:
    """A test of a whole string. What `fnmatch` would take literally, and so match nothing with, is refused."""
    if problem := _problem(glob):
        raise BadSyntaxError(f"the glob {quote(glob)} {problem}.")
    return re.compile(fnmatch.translate(glob)).match


def _problem(glob: str) -> str:
    if not glob:
        return "is empty. To match everything, leave the field out"
    if len(glob) > _LONGEST:
        return f"is too long: the limit is {_LONGEST} characters"
    for members in _SET.findall(glob):
        if members.startswith("^"):
            return 'has "[^". A set is negated with "[!"'
        if any(low > high for low, high in re.findall(r"(.)-(.)", members)):
            return "has a range that runs backwards"
    rest = _SET.sub("", glob)
    if "[" in rest or "]" in rest:
        return "has a bracket that is empty or has no partner. A set is written [a-z]"
    if stray := re.search(r"[{}|\\^$]", rest):
        return f"has {quote(stray[0])}, and only *, ? and [a-z] are special. Write a mutation for each alternative"
    return ""
