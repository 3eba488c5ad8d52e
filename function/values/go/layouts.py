"""Times to and from text by Go's layouts, such as "2006-01-02". Any year works, as in Go."""

import re
from datetime import date
from typing import NamedTuple

from function.values.errors import BadValueError
from function.values.go.duration import SECOND
from function.values.work import spend

RFC_3339 = "2006-01-02T15:04:05.999999999Z07:00"
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
DAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")

_ELEMENT = re.compile(
    r"(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|002|0[1-6]|15|2006|__2|_2(?!006)|[1-5]|PM|pm"
    r"|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0++|9++)(?![0-9]))"
)
_DAY = 86400
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146097
_EPOCH = date(1970, 1, 1).toordinal()
_ELEMENT_WORK = 4
# Each number: the part that it is, how it is printed, and how it is read.
_NUMBERS = {
    "2006": ("year", "04", "[0-9]{4}"),
    "06": ("short_year", "02", "[-+0-9][0-9]"),
    "002": ("year_day", "03", "[0-9]{3}"),
    "__2": ("year_day", "3", " {0,2}[0-9]{1,3}"),
    "_2": ("day", "2", " ?[0-9]{1,2}"),
    "15": ("hour", "02", "[0-9]{1,2}"),
}
for _digit, _name in enumerate(("month", "day", "clock_hour", "minute", "second"), 1):
    _NUMBERS |= {f"{_digit}": (_name, "", "[0-9]{1,2}"), f"0{_digit}": (_name, "02", "[0-9]{2}")}
_NAMES = {
    "January": ("month", MONTHS),
    "Jan": ("month", tuple(name[:3] for name in MONTHS)),
    "Monday": ("weekday", DAYS),
    "Mon": ("weekday", tuple(name[:3] for name in DAYS)),
}
_HIGHEST = {"month": 12, "hour": 23, "clock_hour": 12, "minute": 59, "second": 59}
_HOURS = "[-+]0*(?:2[0-3]|1?[0-9])(?![0-9])"
_ZONE_NAME = f"ChST|MeST|GMT(?:{_HOURS})?|{_HOURS}|UTC|(?:WITA|[A-Z]{{3,4}}T|[A-Z]{{3}})(?![A-Z])"


class Moment(NamedTuple):
    """What a calendar and a clock show in some zone."""

    year: int
    month: int
    day: int
    hour: int
    minute: int
    second: int
    nanosecond: int
    weekday: int
    year_day: int
    offset: int
    zone: str

    @property
    def short_year(self) -> int:
        return max(self.year, 0) % 100

    @property
    def clock_hour(self) -> int:
        return self.hour % 12 or 12


def seconds_of(year: int, month: int, day: int) -> int:
    """From 1970 to that day's start. The day may run past its month."""
    cycles, rest = divmod(year - 1, _CYCLE_YEARS)
    return (date(rest + 1, month, 1).toordinal() + cycles * _CYCLE_DAYS + day - 1 - _EPOCH) * _DAY


def moment_at(nanoseconds: int, offset: int, zone: str) -> Moment:
    spend(_ELEMENT_WORK)
    seconds, nanosecond = divmod(nanoseconds, SECOND)
    days, clock = divmod(seconds + offset, _DAY)
    cycles, rest = divmod(days + _EPOCH - 1, _CYCLE_DAYS)
    day = date.fromordinal(rest + 1)
    calendar = day.year + cycles * _CYCLE_YEARS, day.month, day.day
    time = clock // 3600, clock // 60 % 60, clock % 60, nanosecond
    return Moment(*calendar, *time, day.isoweekday() % 7, day.timetuple().tm_yday, offset, zone)


def _split(layout: str) -> list[str]:
    """Text and elements in turn."""
    spend(_ELEMENT_WORK * len(layout) // 2)
    return _ELEMENT.split(layout)


def format_time(layout: str, at: Moment) -> str:
    return "".join(_formatted(part, at) if index % 2 else part for index, part in enumerate(_split(layout)))


def _formatted(element: str, at: Moment) -> str:
    if element in _NUMBERS:
        name, style, _ = _NUMBERS[element]
        number: int = getattr(at, name)
        return "-" * (number < 0) + format(abs(number), style)
    if element in _NAMES:
        name, words = _NAMES[element]
        return words[at.month - 1 if name == "month" else at.weekday]
    if element in ("PM", "pm"):
        return element if at.hour >= 12 else {"PM": "AM", "pm": "am"}[element]
    if element == "MST":
        return at.zone or _formatted("-0700", at)
    if element[0] in ".,":
        fraction = element[0] + f"{at.nanosecond:09}"[: len(element) - 1]
        return fraction if element[1] == "0" else fraction.rstrip("0").rstrip(".,")
    if element[0] == "Z" and not at.offset:
        return "Z"
    size = abs(at.offset)
    parts = [f"{part:02}" for part in (size // 3600, size // 60 % 60, size % 60)][: len(element.replace(":", "")) // 2]
    return ("-" if at.offset < 0 else "+") + (":" if ":" in element else "").join(parts)


def parse_time(layout: str, text: str) -> tuple[int, int, str]:
    """Nanoseconds since 1970, the offset, and the zone's name. With no zone in the text, it is UTC."""
    try:
        return _Reader(text).read(_split(layout))
    except ValueError:
        raise BadValueError(text, "is not a time in that layout") from None


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0
        self._parts: dict[str, int] = {}
        self._zone = ""

    def read(self, parts: list[str]) -> tuple[int, int, str]:
        for index, part in enumerate(parts):
            if index % 2 == 0:
                self._literal(part)
                continue
            self._element(part)
            # A fraction may follow the seconds even where the layout has none.
            if part in ("5", "05") and not "".join(parts[index + 2 : index + 3]).startswith((".", ",")):
                self._element(".9")
        if self._position < len(self._text):
            raise ValueError
        return self._time()

    def _take(self, pattern: str) -> str:
        match = re.compile(pattern).match(self._text, self._position)
        if not match:
            raise ValueError
        self._position = match.end()
        return match[0]

    def _literal(self, text: str) -> None:
        for part in re.findall(" +|[^ ]+", text):
            if part[0] == " ":
                self._take(r" +|\Z")
            elif self._text.startswith(part, self._position):
                self._position += len(part)
            else:
                raise ValueError

    def _element(self, element: str) -> None:
        parts = self._parts
        if element in _NUMBERS:
            name, _, pattern = _NUMBERS[element]
            number = int(self._take(pattern))
            if number > _HIGHEST.get(name, number) or (name == "month" and not number):
                raise ValueError
            if name == "short_year":
                name, number = "year", number + (1900 if number >= 69 else 2000)
            parts[name.removeprefix("clock_")] = number
        elif element in _NAMES:
            name, words = _NAMES[element]
            parts[name] = words.index(self._take("(?ia)" + "|".join(words)).title()) + 1
        elif element in ("PM", "pm"):
            parts["afternoon"] = self._take("[AP]M" if element == "PM" else "[ap]m") == element
        elif element == "MST":
            self._zone = self._take(_ZONE_NAME)
        elif element[0] in ".,":
            digits = self._take("(?:[.,][0-9]+)?" if element[1] == "9" else f"[.,][0-9]{{{len(element) - 1}}}")
            parts["nanosecond"] = int(digits[1:10].ljust(9, "0"))
        else:
            self._offset(element)

    def _offset(self, element: str) -> None:
        written = self._take("Z|" * (element[0] == "Z") + "[-+]" + re.sub("[07]", "[0-9]", element[1:]))
        hours, minutes, seconds = [*map(int, re.findall("[0-9]{2}", written)), 0, 0, 0][:3]
        if hours > 24 or minutes > 60 or seconds > 60:
            raise ValueError
        self._parts["offset"] = (hours * 3600 + minutes * 60 + seconds) * (-1 if written[0] == "-" else 1)

    def _time(self) -> tuple[int, int, str]:
        parts = self._parts
        year, hour, offset = parts.get("year", 0), parts.get("hour", 0), parts.get("offset", 0)
        if "afternoon" in parts:
            hour = (
                hour + 12 if parts["afternoon"] and hour < 12 else 0 if hour == 12 and not parts["afternoon"] else hour
            )
        month, day = (1, parts["year_day"]) if "year_day" in parts else (parts.get("month", 1), parts.get("day", 1))
        seconds = seconds_of(year, month, day)
        at = moment_at(seconds * SECOND, 0, "")
        if (at.year, at.month, at.day) != (year, parts.get("month", at.month), parts.get("day", at.day)):
            raise ValueError
        seconds += hour * 3600 + parts.get("minute", 0) * 60 + parts.get("second", 0)
        if self._zone == "UTC":
            offset = 0
        nanoseconds = (seconds - offset) * SECOND + parts.get("nanosecond", 0)
        if "offset" not in parts and self._zone.startswith("GMT"):
            offset = int(self._zone[3:] or "0") * 3600
        return nanoseconds, offset, self._zone or ("" if offset else "UTC")
