"""Durations as Go writes them: `90s`, `1h30m`, `1.5s`."""

import re
from fractions import Fraction

from function.values.errors import BadValueError

SECOND = 10**9

UNITS = {"h": 3600 * SECOND, "ms": 10**6, "m": 60 * SECOND, "s": SECOND, "ns": 1}
UNITS |= dict.fromkeys(("us", "\u00b5s", "\u03bcs"), 1000)
_TERM = re.compile(rf"([0-9]++\.?[0-9]*+|\.[0-9]++)({'|'.join(UNITS)})")
_DURATION = re.compile(rf"[-+]?(?:0|(?:{_TERM.pattern})+)")
_LONGEST = 100


def parse_duration(text: str) -> int:
    """In nanoseconds."""
    if len(text) > _LONGEST or not _DURATION.fullmatch(text):
        raise BadValueError(text, "is not a duration. Write a number and its unit, such as 90s, 5m or 1h30m")
    total = sum(int(Fraction(number) * UNITS[unit]) for number, unit in _TERM.findall(text))
    return -total if text.startswith("-") else total


def format_duration(nanoseconds: int) -> str:
    sign, size = "-" * (nanoseconds < 0), abs(nanoseconds)
    if size < SECOND:
        unit = "s" if not size else "ns" if size < 1000 else "\u00b5s" if size < 10**6 else "ms"
        return f"{sign}{_decimal(size, UNITS[unit])}{unit}"
    minutes, rest = divmod(size, UNITS["m"])
    larger = f"{minutes // 60}h{minutes % 60}m" if minutes >= 60 else f"{minutes}m" if minutes else ""
    return f"{sign}{larger}{_decimal(rest, SECOND)}s"


def _decimal(size: int, unit: int) -> str:
    return f"{size // unit}.{size % unit * (SECOND // unit):09}".rstrip("0").rstrip(".")
