"""From CEL's values to plain JSON."""

import base64
import math

from function.expressions.clock import duration_text, timestamp_text
from function.expressions.kinds import NONE, BoolKey, Opaque, kind, whole_map
from function.expressions.model import EvaluationError, PendingError
from function.expressions.waiting import ERROR_WORK
from function.values import Json
from function.values.document import ABSENT
from function.values.limits import check_string_size
from function.values.work import SHORT_TEXT, enter, spend, spend_on_text


def to_json(value: Json, depth: int = 1) -> Json:
    """A copy that shares no list or map with anything, or ABSENT for an empty optional."""
    sort = kind(value)
    if sort == "string":
        if len(value) > SHORT_TEXT:
            spend_on_text(len(value))
        return value
    if sort == "list":
        enter(depth, len(value) + 3)
        return [item for item in _items(value, depth + 1) if item is not ABSENT]
    if sort == "map":
        return _map(whole_map(value), depth)
    if sort == "optional":
        enter(depth, 0)
        return ABSENT if value is NONE else to_json(value.value, depth + 1)
    return _scalar(sort, value)


def _items(items: Json, depth: int) -> list[Json]:
    # Not `waiting.each`, whose two more frames a level would pass Python's limit before ours.
    results = []
    pending = None
    for item in items:
        try:
            results.append(to_json(item, depth))
        except PendingError as error:
            spend(ERROR_WORK)
            pending = pending or error
    if pending:
        raise pending
    return results


def _map(entries: dict[Json, Json], depth: int) -> dict[str, Json]:
    enter(depth, len(entries) + 5)
    for key, item in entries.items():
        if type(key) is not str or type(item) is not str or len(item) > SHORT_TEXT:
            break
    else:
        spend_on_text(sum(map(len, entries)))
        return dict(entries)
    keys = [key if type(key) is str else key_text(key) for key in entries]
    spend_on_text(sum(map(len, keys)))
    if len(set(keys)) < len(keys):
        raise EvaluationError("two keys of a map have the same text, as 1 and '1' do. Use strings for all of them.")
    items = _items(entries.values(), depth + 1)
    return {key: item for key, item in zip(keys, items, strict=True) if item is not ABSENT}


def key_text(key: Json) -> str:
    return key.name.lower() if type(key) is BoolKey else str(key)


def _scalar(sort: str, value: Json) -> Json:
    if sort == "double" and not math.isfinite(value):
        raise EvaluationError("JSON cannot hold NaN or infinity. Look for a division by 0.0.")
    if sort == "type":
        raise EvaluationError("JSON cannot hold a type. Compare it, as in type(x) == string.")
    if sort == "bytes":
        return encode_base64(value)
    if sort in ("timestamp", "duration"):
        return timestamp_text(value) if sort == "timestamp" else duration_text(value)
    if isinstance(value, Opaque):
        return value.text()
    return int(value) if sort == "uint" else value


def encode_base64(data: bytes) -> str:
    check_string_size((len(data) + 2) // 3 * 4)
    spend_on_text(len(data))
    return base64.b64encode(data).decode()
