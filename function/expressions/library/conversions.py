"""The functions that are named after a type, and `type` and `dyn`."""

import re

from function.expressions.clock import duration_text, parse_duration, parse_timestamp, timestamp_text
from function.expressions.kinds import SECOND, TYPE_OF_KIND, Timestamp, UInt, checked_int, checked_uint, kind
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values.go.strconv import format_general, parse_bool, parse_float, parse_int
from function.values.go.strings import byte_length, to_bytes
from function.values.limits import check_string_size
from function.values.work import spend_on_text

_DIGITS = re.compile("[0-9]++")

define("dyn(any) -> any", "bool(bool) -> bool", "bytes(bytes) -> bytes", "string(string) -> string", reads_text=False)(
    lambda value: value
)
define("timestamp(timestamp) -> timestamp", "duration(duration) -> duration")(lambda value: value)
define("type(any) -> type", reads_text=False)(lambda value: TYPE_OF_KIND[kind(value)])
define("bool(string) -> bool")(parse_bool)
define("int(int|uint) -> int")(lambda number: checked_int(int(number)))
define("int(string) -> int")(parse_int)
define("int(timestamp) -> int")(lambda timestamp: timestamp.nanoseconds // SECOND)
define("uint(int|uint) -> uint")(checked_uint)
define("double(int|uint|double) -> double")(float)
define("double(string) -> double")(parse_float)
define("string(int|uint|bool) -> string")(lambda value: str(value).lower())
define("string(double) -> string")(format_general)
define("string(timestamp) -> string")(timestamp_text)
define("string(duration) -> string")(duration_text)
define("timestamp(string) -> timestamp")(parse_timestamp)
define("timestamp(int) -> timestamp")(lambda seconds: Timestamp(seconds * SECOND))
define("duration(string) -> duration")(parse_duration)


@define("int(double) -> int")
def _double_to_int(number: float) -> int:
    if not -(2.0**63) < number < 2.0**63:
        raise EvaluationError("the argument of int() does not fit a 64-bit integer")
    return int(number)


@define("uint(double) -> uint")
def _double_to_uint(number: float) -> UInt:
    if not 0 <= number < 2.0**64:
        raise EvaluationError("the argument of uint() does not fit an unsigned 64-bit integer")
    return UInt(number)


@define("uint(string) -> uint")
def _string_to_uint(text: str) -> UInt:
    if not _DIGITS.fullmatch(text):
        raise EvaluationError("the argument of uint() is not an unsigned integer")
    # 21 digits are already out of range, and int() is quadratic.
    return checked_uint(int(text.lstrip("0")[:21] or "0"))


@define("bytes(string) -> bytes")
def _string_to_bytes(text: str) -> bytes:
    size = byte_length(text)
    check_string_size(size)
    spend_on_text(size - len(text))
    return to_bytes(text)


@define("string(bytes) -> string")
def decode_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise EvaluationError("the bytes are not valid UTF-8. Use base64.encode(x).") from None
