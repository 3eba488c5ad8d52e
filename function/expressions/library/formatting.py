"""The strings extension's `format`."""

import math
import re

from function.expressions.clock import duration_text, timestamp_text
from function.expressions.kinds import NUMBERS, Opaque, a_kind, kind, whole_map
from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.expressions.result import key_text
from function.values import Json
from function.values.go.strconv import format_float
from function.values.go.strings import Builder, from_bytes, to_bytes, valid_utf8
from function.values.limits import check_string_size
from function.values.work import enter, spend, spend_on_text

MAX_PRECISION = 100

_CLAUSE = re.compile(r"%(?:\.([0-9]{1,9}))?(.?)", re.DOTALL)
_TAKES = {
    "d": NUMBERS,
    "f": NUMBERS,
    "e": NUMBERS,
    "b": {"int", "uint", "bool"},
    "o": {"int", "uint"},
    "x": {"int", "uint", "string", "bytes"},
    "X": {"int", "uint", "string", "bytes"},
}


@define("<string>.format(list) -> string")
def _format(template: str, values: list[Json]) -> str:
    out = Builder()
    position = used = 0
    for clause in _CLAUSE.finditer(template):
        spend(4)
        out.write(template[position : clause.start()])
        position = clause.end()
        if clause[0] == "%%":
            out.write("%")
            continue
        if clause[2] != "s" and clause[2] not in _TAKES:
            raise EvaluationError(f"clause {used + 1} of the format is not one of %s %d %f %e %b %o %x %X %%")
        if used == len(values):
            raise EvaluationError("the format has more clauses than the list has values")
        if clause[2] == "s":
            _write(out, values[used], 1)
        else:
            out.write(_clause(clause[2], int(clause[1] or 6), values[used]))
        used += 1
    out.write(template[position:])
    return out.text()


def _clause(verb: str, precision: int, value: Json) -> str:
    sort = kind(value)
    if sort not in _TAKES[verb]:
        raise EvaluationError(f"%{verb} cannot format {a_kind(value)}. Use %s, or convert with int(x) or double(x).")
    if sort in ("string", "bytes"):
        data: bytes = to_bytes(value) if sort == "string" else value
        check_string_size(2 * len(data))
        return data.hex() if verb == "x" else data.hex().upper()
    if sort == "double" and (verb == "d" or not math.isfinite(value)):
        return _double(value)
    if verb not in "fe":
        return format(int(value), verb)
    if precision > MAX_PRECISION:
        raise EvaluationError(f"a precision in the format is too large: the limit is {MAX_PRECISION}")
    spend(2 + precision // 4)
    return format(float(value), f".{precision}{verb}")


def _double(number: float) -> str:
    return format_float(number).replace("Inf", "Infinity").removeprefix("+")


def _write(out: Builder, value: Json, depth: int) -> None:
    sort = kind(value)
    if sort == "list":
        enter(depth, 2 * len(value) + 2)
        out.write("[")
        for position, item in enumerate(value):
            out.write(", " if position else "")
            _write(out, item, depth + 1)
        out.write("]")
    elif sort == "map":
        entries = whole_map(value)
        enter(depth, 3 * len(entries) + 2)
        spend_on_text(sum(len(key_text(key)) for key in entries))
        out.write("{")
        for position, key in enumerate(sorted(entries, key=key_text)):
            out.write(f"{', ' if position else ''}{key_text(key)}: ")
            _write(out, entries[key], depth + 1)
        out.write("}")
    else:
        out.write(_scalar(sort, value))


def _scalar(sort: str, value: Json) -> str:
    match sort:
        case "optional":
            raise EvaluationError("%s cannot format an optional. Give it a default, as in x.orValue('').")
        case "string":
            return str(value)
        case "bytes":
            return valid_utf8(from_bytes(value))
        case "double":
            return _double(value)
        case "timestamp":
            return timestamp_text(value)
        case "duration":
            return duration_text(value)
        case "type":
            return str(value.name)
    if isinstance(value, Opaque):
        return value.text()
    return "null" if value is None else str(value).lower()
