"""Go's time.Time and time.Duration, with the methods that templates call."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

from function.gotemplate.kinds import Byte, Bytes, Int, Object, Value
from function.values.go.duration import SECOND, format_duration
from function.values.go.layouts import DAYS, MONTHS, RFC_3339, Moment, format_time, moment_at, seconds_of
from function.values.go.strconv import INT64_MAX, INT64_MIN, wrap_int64

_Members = dict[str, tuple[str, Callable[..., Value]]]
_YEAR_ONE = seconds_of(1, 1, 1) * SECOND


def marshalled(quote: str) -> tuple[str, Callable[..., Value]]:
    """The method MarshalText or, with a quotation mark, MarshalJSON."""
    return "", lambda self: Bytes(map(Byte, f"{quote}{self.as_json()}{quote}".encode()))


def _rounded(value: int, unit: int, *, up_from_half: bool) -> int:
    return value if unit <= 0 else (value + (unit // 2 if up_from_half else 0)) // unit * unit


def toward_zero(value: int, unit: int, *, up_from_half: bool = False) -> int:
    size = _rounded(abs(value), unit, up_from_half=up_from_half)
    return -size if value < 0 else size


class Duration(Object, int):
    go_type, go_kind = "time.Duration", "int64"
    members: ClassVar[_Members] = {
        "String": ("", format_duration),
        "Hours": ("", lambda self: self / (3600 * SECOND)),
        "Minutes": ("", lambda self: self / (60 * SECOND)),
        "Seconds": ("", lambda self: self / SECOND),
        "Milliseconds": ("", lambda self: toward_zero(self, 10**6) // 10**6),
        "Microseconds": ("", lambda self: toward_zero(self, 1000) // 1000),
        "Nanoseconds": ("", int),
        "Abs": ("", lambda self: Duration(min(abs(self), INT64_MAX))),
        "Round": ("time.Duration", lambda self, unit: Duration(toward_zero(self, unit, up_from_half=True))),
        "Truncate": ("time.Duration", lambda self, unit: Duration(toward_zero(self, unit))),
    }

    def text(self) -> str:
        return format_duration(self)

    def as_json(self) -> Value:
        return int(self)


class CalendarNumber(Object, int):
    go_kind = "int"
    names: ClassVar[dict[int, str]]
    members: ClassVar[_Members] = {"String": ("", lambda self: self.text())}

    def text(self) -> str:
        return self.names.get(self) or f"%!{self.go_type.removeprefix('time.')}({int(self)})"

    def as_json(self) -> Value:
        return int(self)

    as_yaml = as_json


class Month(CalendarNumber):
    go_type, names = "time.Month", dict(enumerate(MONTHS, 1))


class Weekday(CalendarNumber):
    go_type, names = "time.Weekday", dict(enumerate(DAYS))


@dataclass(frozen=True, slots=True)
class Time(Object):
    nanoseconds: int = _YEAR_ONE
    """Since 1970."""
    offset: int = 0
    """Seconds east of UTC."""
    zone: str = "UTC"

    go_type: ClassVar[str] = "time.Time"

    @property
    def moment(self) -> Moment:
        return moment_at(self.nanoseconds, self.offset, self.zone)

    def format(self, layout: str) -> str:
        return format_time(layout, self.moment)

    def text(self) -> str:
        return self.format("2006-01-02 15:04:05.999999999 -0700 MST")

    def as_json(self) -> Value:
        return self.format(RFC_3339)

    def as_yaml(self) -> Value:
        return self

    def plus(self, nanoseconds: int) -> "Time":
        return replace(self, nanoseconds=self.nanoseconds + nanoseconds)

    def since(self, other: "Time") -> Duration:
        return Duration(max(INT64_MIN, min(INT64_MAX, self.nanoseconds - other.nanoseconds)))

    def add_date(self, years: int, months: int, days: int) -> "Time":
        at = self.moment
        year, month = divmod((at.year + years) * 12 + at.month - 1 + months, 12)
        seconds = seconds_of(year, month + 1, at.day + days) - seconds_of(at.year, at.month, at.day)
        return self.plus(wrap_int64(seconds) * SECOND)

    def rounded(self, unit: int, *, up_from_half: bool = False) -> "Time":
        since_year_one = _rounded(self.nanoseconds - _YEAR_ONE, unit, up_from_half=up_from_half)
        return replace(self, nanoseconds=_YEAR_ONE + since_year_one)


def _part(name: str, kind: Callable[[int], Value] = Int) -> tuple[str, Callable[..., Value]]:
    return "", lambda self: kind(getattr(self.moment, name))


Time.members = {
    **{name.title(): _part(name) for name in ("year", "day", "hour", "minute", "second", "nanosecond")},
    "Month": _part("month", Month),
    "Weekday": _part("weekday", Weekday),
    "YearDay": _part("year_day"),
    "Unix": ("", lambda self: wrap_int64(self.nanoseconds // SECOND)),
    "UnixMilli": ("", lambda self: wrap_int64(self.nanoseconds // 10**6)),
    "UnixMicro": ("", lambda self: wrap_int64(self.nanoseconds // 1000)),
    "UnixNano": ("", lambda self: wrap_int64(self.nanoseconds)),
    "UTC": ("", lambda self: Time(self.nanoseconds)),
    "Local": ("", lambda self: Time(self.nanoseconds)),
    "IsZero": ("", lambda self: self.nanoseconds == _YEAR_ONE),
    "String": ("", Time.text),
    "MarshalText": marshalled(""),
    "MarshalJSON": marshalled('"'),
    # A template can make a time only in UTC or at a fixed offset.
    "IsDST": ("", lambda self: False),
    "Format": ("string", Time.format),
    "Add": ("time.Duration", Time.plus),
    "AddDate": ("int int int", Time.add_date),
    "Sub": ("time.Time", Time.since),
    "After": ("time.Time", lambda self, other: self.since(other) > 0),
    "Before": ("time.Time", lambda self, other: self.since(other) < 0),
    "Equal": ("time.Time", lambda self, other: self.since(other) == 0),
    "Compare": ("time.Time", lambda self, other: Int(max(-1, min(1, self.since(other))))),
    "Truncate": ("time.Duration", Time.rounded),
    "Round": ("time.Duration", lambda self, unit: self.rounded(unit, up_from_half=True)),
}
