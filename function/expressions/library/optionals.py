"""The optional extension's functions. Its syntax is in `access`, and `or` and `orValue` are in `macros`."""

from function.expressions.kinds import NONE, Optional, a_kind, kind, ordered_keys
from function.expressions.model import EvaluationError, MissingError
from function.expressions.overloads import define
from function.values import Json
from function.values.work import spend

define("optional.of(any) -> optional<same>", reads_text=False)(Optional)
define("optional.none() -> optional")(lambda: NONE)
define("<optional>.hasValue() -> bool")(lambda optional: optional is not NONE)
define("<list>.first() -> optional<item>")(lambda items: Optional(items[0]) if items else NONE)
define("<list>.last() -> optional<item>")(lambda items: Optional(items[-1]) if items else NONE)


@define("optional.ofNonZeroValue(any) -> optional<same>", reads_text=False)
def _of_non_zero(value: Json) -> Optional:
    sort = kind(value)
    if sort in ("duration", "timestamp"):
        return Optional(value) if value.nanoseconds else NONE
    filled = ordered_keys(value) if sort == "map" else value
    return Optional(value) if filled else NONE


@define("<optional>.value() -> item")
def _value(optional: Optional) -> Json:
    if optional is NONE:
        raise MissingError("value() was called on an empty optional. Use orValue(default).")
    return optional.value


@define("optional.unwrap(list) -> list", "<list>.unwrapOpt() -> list")
def _unwrap(items: list[Json]) -> list[Json]:
    spend(len(items) // 4)
    for item in items:
        if type(item) is not Optional:
            raise EvaluationError(f"only a list of optionals can be unwrapped, and this one holds {a_kind(item)}")
    return [item.value for item in items if item is not NONE]
