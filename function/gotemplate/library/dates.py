"""Sprig's dates. The local zone is always UTC."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from function.gotemplate.functions import define
from function.gotemplate.kinds import Int, Value
from function.gotemplate.library.numbers import clamped_int
from function.gotemplate.run import Run
from function.gotemplate.times import Duration, Time, toward_zero
from function.values.errors import BadValueError
from function.values.go.duration import SECOND, UNITS, format_duration, parse_duration
from function.values.go.layouts import parse_time, seconds_of
from function.values.go.strconv import INT64_MAX, INT64_MIN, wrap_int64
from function.values.work import spend

_DAY = 24 * UNITS["h"]
_ROUND_UNITS = {"y": 365 * _DAY, "mo": 30 * _DAY, "d": _DAY, "h": UNITS["h"], "m": UNITS["m"], "s": SECOND}
_PYTHONS_SECONDS = seconds_of(2, 1, 1), seconds_of(9998, 1, 1)
_ZONE_WORK, _LONGEST_ZONE = 100, 64


@define("now", "run")
def _now(run: Run) -> Time:
    return Time(run.world.now())


def _time_of(run: Run, value: Value) -> Time:
    """Sprig takes anything but a time or a whole number for the present."""
    if type(value) is Time:
        return value
    return Time(value * SECOND) if type(value) in (int, Int) else _now(run)


@define("dateInZone date_in_zone", "run string any string")
def _date_in_zone(run: Run, layout: str, value: Value, zone: str = "UTC") -> str:
    time = Time(_time_of(run, value).nanoseconds)
    if zone not in ("UTC", "Local", "") and len(zone) <= _LONGEST_ZONE:
        spend(_ZONE_WORK)
        with suppress(ZoneInfoNotFoundError, ValueError, OSError, TypeError):
            seconds = min(max(time.nanoseconds // SECOND, _PYTHONS_SECONDS[0]), _PYTHONS_SECONDS[1])
            local = datetime.fromtimestamp(seconds, ZoneInfo(zone))
            offset = local.utcoffset()
            time = Time(time.nanoseconds, int(offset.total_seconds()) if offset else 0, local.tzname() or "")
    return time.format(layout)


define("date", "run string any")(_date_in_zone)
define("htmlDate", "run any")(lambda run, value: _date_in_zone(run, "2006-01-02", value))
define("htmlDateInZone", "run any string")(lambda run, value, zone: _date_in_zone(run, "2006-01-02", value, zone))
define("unixEpoch", "time.Time")(lambda time: str(time.nanoseconds // SECOND))
define("ago", "run any")(
    lambda run, value: format_duration(toward_zero(_now(run).since(_time_of(run, value)), SECOND, up_from_half=True))
)


@define("mustToDate", "string string")
def _parsed(layout: str, text: str) -> Time:
    return Time(*parse_time(layout, text))


@define("toDate", "string string")
def _parsed_or_zero(layout: str, text: str) -> Time:
    with suppress(BadValueError):
        return _parsed(layout, text)
    return Time()


def _duration(text: str) -> Duration:
    spend(4)
    nanoseconds = parse_duration(text)
    if not INT64_MIN <= nanoseconds <= INT64_MAX:
        raise BadValueError(text, "is too long a duration")
    return Duration(nanoseconds)


def _duration_or_zero(text: str) -> int:
    with suppress(BadValueError):
        return _duration(text)
    return 0


define("mustDateModify must_date_modify", "string time.Time")(lambda change, time: time.plus(_duration(change)))
define("dateModify date_modify", "string time.Time")(lambda change, time: time.plus(_duration_or_zero(change)))


@define("duration", "any")
def _seconds_as_duration(value: Value) -> str:
    seconds = clamped_int(value) if type(value) is str else value if type(value) is int else 0
    return format_duration(wrap_int64(seconds * SECOND))


@define("durationRound", "run any")
def _largest_unit(run: Run, value: Value) -> str:
    if type(value) is Time:
        value = int(_now(run).since(value))
    size = abs(_duration_or_zero(value) if type(value) is str else value if type(value) is int else 0)
    return next((f"{size // unit}{name}" for name, unit in _ROUND_UNITS.items() if size > unit), "0s")
