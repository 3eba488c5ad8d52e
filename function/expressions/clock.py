"""Timestamps and durations, to and from text."""

import re
from datetime import UTC, datetime, timedelta

from function.expressions.kinds import SECOND, Duration, Timestamp
from function.expressions.model import EvaluationError
from function.values.errors import BadValueError
from function.values.go.duration import parse_duration as parse_nanoseconds
from function.values.work import spend

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TIMESTAMP = re.compile(
    r"(\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.(\d++))?(Z|[-+]\d\d:[0-5]\d)",
    re.ASCII,
)
_WORK = 12


def parse_timestamp(text: str) -> Timestamp:
    spend(_WORK)
    match = _TIMESTAMP.fullmatch(text)
    try:
        moment = datetime.fromisoformat(match[1] + match[3]) if match else None
    except ValueError:
        moment = None
    if not match or not moment:
        raise EvaluationError("timestamp() needs a time in RFC 3339, such as 2024-01-31T12:00:00Z")
    fraction = int((match[2] or "")[:9].ljust(9, "0"))
    return Timestamp((moment - _EPOCH) // timedelta(seconds=1) * SECOND + fraction)


def parse_duration(text: str) -> Duration:
    spend(_WORK)
    try:
        return Duration(parse_nanoseconds(text))
    except BadValueError as error:
        raise EvaluationError(f"the text given to duration() {error.reason}") from None


def to_datetime(timestamp: Timestamp) -> datetime:
    """In UTC, and to the microsecond."""
    return _EPOCH + timedelta(microseconds=timestamp.nanoseconds // 1000)


def timestamp_text(timestamp: Timestamp) -> str:
    spend(_WORK)
    return f"{to_datetime(timestamp).isoformat()[:19]}{_fraction(timestamp.nanoseconds)}Z"


def duration_text(duration: Duration) -> str:
    spend(2)
    size = abs(duration.nanoseconds)
    return f"{'-' if duration.nanoseconds < 0 else ''}{size // SECOND}{_fraction(size)}s"


def _fraction(nanoseconds: int) -> str:
    return f".{nanoseconds % SECOND:09d}".rstrip("0").rstrip(".")
