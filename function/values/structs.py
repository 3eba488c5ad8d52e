"""Plain values to and from protobuf's Struct, several times faster than the SDK's converters."""

from math import isfinite

from google._upb._message import SetAllowOversizeProtos
from google.protobuf.struct_pb2 import NULL_VALUE, Struct, Value

from function.values import Json
from function.values.errors import BadValueError
from function.values.gojson import whole_as_int
from function.values.gostrings import valid_utf8
from function.values.limits import check_nesting

# Without this the parser refuses objects nested about 33 deep, such as a composed CRD. `check_nesting` is the bound.
SetAllowOversizeProtos(True)


def from_struct(struct: Struct, *, ints: bool = False) -> dict[str, Json]:
    """The Struct as a dict. Numbers are floats, unless `ints` asks for whole ones as ints."""
    fields = struct.fields
    plain: dict[str, Json] = {key: unpack(fields[key], 1) for key in fields}
    return whole_as_int(plain) if ints else plain


def to_struct(mapping: dict[str, Json]) -> Struct:
    return pack(mapping).struct_value


def unpack(value: Value, depth: int = 0) -> Json:
    kind = value.WhichOneof("kind")
    if kind == "string_value":
        return value.string_value
    if kind == "number_value":
        return value.number_value
    if kind == "struct_value":
        check_nesting(depth + 1)
        fields = value.struct_value.fields
        return {key: unpack(fields[key], depth + 1) for key in fields}
    if kind == "list_value":
        check_nesting(depth + 1)
        return [unpack(item, depth + 1) for item in value.list_value.values]
    return value.bool_value if kind == "bool_value" else None


def pack(plain: Json) -> Value:
    """A Value to hand to `fill` in place of `plain`, when it is to be written many times."""
    value = Value()
    fill(value, plain)
    return value


def fill(target: Value, plain: Json, depth: int = 0) -> None:
    """Make `target` hold `plain`, as it would be after a round trip through JSON."""
    kind = type(plain)
    if kind is str:
        target.string_value = plain if plain.isascii() else valid_utf8(plain)
    elif kind is float or kind is int:
        if not isfinite(plain):
            raise BadValueError(plain, "is not a number that JSON can hold")
        target.number_value = plain + 0.0  # Adding zero turns -0 into 0.
    elif kind is bool:
        target.bool_value = plain
    elif kind is dict:
        check_nesting(depth + 1)
        struct = target.struct_value
        struct.Clear()
        fields = struct.fields
        for key, item in plain.items():
            fill(fields[key], item, depth + 1)
    elif kind is list:
        check_nesting(depth + 1)
        items = target.list_value
        items.Clear()
        add = items.values.add
        for item in plain:
            fill(add(), item, depth + 1)
    elif plain is None:
        target.null_value = NULL_VALUE
    else:
        target.CopyFrom(plain)
