"""Durations as Go writes them: `90s`, `1h30m`, `1.5s`."""

import re
from fractions import Fraction

from function.values.errors import BadValueError

SECOND = 10**9

_UNITS = {
    "ns": 1,
    "us": 10**3,
    "µs": 10**3,
    "μs": 10**3,
    "ms": 10**6,
    "s": SECOND,
    "m": 60 * SECOND,
    "h": 3600 * SECOND,
}
_TERM = re.compile(rf"([0-9]+\.?[0-9]*|\.[0-9]+)({'|'.join(_UNITS)})")
_DURATION = re.compile(rf"[-+]?(?:0|(?:{_TERM.pattern})+)")
_LONGEST = 100


def parse_duration(text: str) -> int:
    """In nanoseconds."""
    if len(text) > _LONGEST or not _DURATION.fullmatch(text):
        raise BadValueError(text, "is not a duration. Write a number and its unit, such as 90s, 5m or 1h30m")
    total = sum(int(Fraction(number) * _UNITS[unit]) for number, unit in _TERM.findall(text))
    if total >= 2**63:
        raise BadValueError(text, "is too long for a duration")
    return -total if text.startswith("-") else total
