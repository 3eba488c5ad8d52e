"""Sprig's regexps."""

import re
from collections.abc import Iterator
from itertools import islice

from function.gotemplate.errors import CallError
from function.gotemplate.functions import define
from function.gotemplate.kinds import NilStrings, Strings
from function.gotemplate.run import Run
from function.values.cache import Cache
from function.values.errors import BadSyntaxError
from function.values.go.regexp import Regexp, replace_matches
from function.values.go.strings import from_bytes, valid_utf8
from function.values.limits import MIB
from function.values.work import Budget, spend

_REFERENCE = re.compile(r"\$(\$|\w+|\{\w+\})")
_GROUP_NUMBER = re.compile("0|[1-9][0-9]{0,7}")
_SPECIAL = str.maketrans({character: "\\" + character for character in "\\.+*?()|[]{}^$"})
# By one run. Each has memory in RE2, which grows as it matches.
_MOST_HELD = 256
# The largest regexp counts as 8 MiB, and is the slowest to compile again.
_remembered: Cache[tuple[Regexp | None, int]] = Cache(16 * MIB)


def _compile(pattern: str) -> tuple[Regexp | None, int]:
    """None if it does not parse; and the work that compiling took."""
    compiled = _remembered.get(pattern)
    if compiled is None:
        with Budget() as budget:
            try:
                compiled = Regexp(pattern), budget.spent
            except BadSyntaxError:
                compiled = None, budget.spent + len(pattern)
        _remembered.offer(pattern, compiled, budget.retained_bytes)
    return compiled


def _regexp_or_none(run: Run, pattern: str) -> Regexp | None:
    if pattern not in run.regexps:
        if len(run.regexps) >= _MOST_HELD:
            run.regexps.clear()
        run.regexps[pattern], work = _compile(pattern)
        # Also when it was remembered, so that a request's work does not depend on earlier ones.
        spend(work)
    regexp: Regexp | None = run.regexps[pattern]
    return regexp


def _regexp(run: Run, pattern: str) -> Regexp:
    if regexp := _regexp_or_none(run, pattern):
        return regexp
    raise CallError("is given a regexp that does not parse: ", pattern)


def _found(run: Run, pattern: str, subject: str) -> Iterator[str]:
    data = valid_utf8(subject).encode()
    return (from_bytes(data[slice(*spans[0])]) for spans in _regexp(run, pattern).find_all(data))


@define("regexMatch", "run string string")
def _matches(run: Run, pattern: str, subject: str) -> bool:
    regexp = _regexp_or_none(run, pattern)
    return regexp is not None and regexp.matches(subject)


@define("regexFindAll mustRegexFindAll", "run string string int")
def _find_all(run: Run, pattern: str, subject: str, most: int) -> Strings:
    return Strings(islice(_found(run, pattern, subject), most if most >= 0 else None)) or NilStrings()


define("mustRegexMatch", "run string string")(lambda run, pattern, subject: _regexp(run, pattern).matches(subject))
define("regexFind mustRegexFind", "run string string")(lambda *arguments: next(_found(*arguments), ""))
define("regexQuoteMeta", "string")(lambda value: value.translate(_SPECIAL))


def _replaced(regexp: Regexp, subject: str, replacement: list[str | int]) -> str:
    data = valid_utf8(subject).encode()
    return replace_matches(data, regexp.find_all(data), replacement)


def _referred(regexp: Regexp, name: str) -> str | int:
    if name == "$":
        return name
    number = int(name) if _GROUP_NUMBER.fullmatch(name) else regexp.group_named(name)
    return "" if number is None or number > regexp.groups else number


@define("regexReplaceAll mustRegexReplaceAll", "run string string string")
def _replace(run: Run, pattern: str, subject: str, replacement: str) -> str:
    regexp = _regexp(run, pattern)
    spend(2 * replacement.count("$"))
    parts = _REFERENCE.split(replacement)
    return _replaced(regexp, subject, [_referred(regexp, p.strip("{}")) if at % 2 else p for at, p in enumerate(parts)])


@define("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "run string string string")
def _replace_literally(run: Run, pattern: str, subject: str, replacement: str) -> str:
    return _replaced(_regexp(run, pattern), subject, [replacement])


@define("regexSplit mustRegexSplit", "run string string int")
def _split(run: Run, pattern: str, subject: str, most: int) -> Strings:
    regexp, data = _regexp(run, pattern), valid_utf8(subject).encode()
    if not most:
        return NilStrings()
    if pattern and not subject:
        return Strings([""])
    parts, position, last_start = Strings(), 0, 0
    for (start, end), *_ in islice(regexp.find_all(data), most if most > 0 else None):
        if len(parts) == most - 1:
            break
        if end:
            parts.append(from_bytes(data[position:start]))
        last_start, position = start, end
    if last_start != len(data):
        parts.append(from_bytes(data[position:]))
    return parts
