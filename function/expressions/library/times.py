"""The methods that read a part of a timestamp or a duration."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

from function.expressions.clock import to_datetime
from function.expressions.kinds import Duration, Timestamp
from function.expressions.library.operators import quotient
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values.go.duration import UNITS
from function.values.work import spend

_OFFSET = re.compile(r"([-+]?)([01]?[0-9]|2[0-3]):([0-5][0-9])")
_ZONE_NAME = re.compile(r"[A-Z][\w+-]{0,30}(?:/[A-Z][\w+-]{0,30}){0,2}", re.ASCII)
_ZONE_WORK = 200
_PARTS: dict[str, Callable[[datetime], int]] = {
    "getFullYear": lambda moment: moment.year,
    "getMonth": lambda moment: moment.month - 1,
    "getDate": lambda moment: moment.day,
    "getDayOfMonth": lambda moment: moment.day - 1,
    "getDayOfWeek": lambda moment: moment.isoweekday() % 7,
    "getDayOfYear": lambda moment: moment.timetuple().tm_yday - 1,
    "getHours": lambda moment: moment.hour,
    "getMinutes": lambda moment: moment.minute,
    "getSeconds": lambda moment: moment.second,
    "getMilliseconds": lambda moment: moment.microsecond // 1000,
}


def _zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(-shift if offset[1] == "-" else shift)
    spend(_ZONE_WORK)
    if _ZONE_NAME.fullmatch(name):
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError, ImportError):
            pass
    raise EvaluationError("the time zone is not known. Use a name such as Europe/Paris, or an offset such as +01:00.")


def _part(read: Callable[[datetime], int], timestamp: Timestamp, zone: str | None = None) -> int:
    spend(3)
    moment = to_datetime(timestamp)
    try:
        return read(moment if zone is None else moment.astimezone(_zone(zone)))
    except OverflowError:
        raise EvaluationError("the timestamp is out of range in that time zone") from None


def _total(unit: str, duration: Duration) -> int:
    return quotient(duration.nanoseconds, UNITS[unit])


for _name, _read in _PARTS.items():
    define(f"<timestamp>.{_name}() -> int", f"<timestamp>.{_name}(string) -> int")(partial(_part, _read))
for _name, _unit in (("getHours", "h"), ("getMinutes", "m"), ("getSeconds", "s"), ("getMilliseconds", "ms")):
    define(f"<duration>.{_name}() -> int")(partial(_total, _unit))
