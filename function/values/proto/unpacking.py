"""A desired resource as plain values, in one pass."""

from google.protobuf.struct_pb2 import Struct, Value

from function.values import Json
from function.values.go.json import whole_as_int
from function.values.limits import NESTING
from function.values.proto.structs import from_struct


class _TooDeepError(Exception):
    pass


def as_object(struct: Struct) -> dict[str, Json]:
    """Equal to `from_struct(struct, ints=True)`, which walks the values twice and counts its work."""
    try:
        return _map(struct, 1)
    except _TooDeepError:
        return from_struct(struct, ints=True)


def _map(struct: Struct, depth: int) -> dict[str, Json]:
    fields, plain = struct.fields, {}
    for key in fields:
        item = fields[key]
        plain[key] = item.string_value or _value(item, depth)
    return plain


def _value(value: Value, depth: int) -> Json:
    if depth >= NESTING:
        raise _TooDeepError
    kind = value.WhichOneof("kind")
    if kind == "struct_value":
        return _map(value.struct_value, depth + 1)
    if kind == "number_value":
        return whole_as_int(value.number_value)
    if kind == "list_value":
        return [item.string_value or _value(item, depth + 1) for item in value.list_value.values]
    return None if kind is None or kind == "null_value" else getattr(value, kind)
