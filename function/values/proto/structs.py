"""Plain values from protobuf's Struct, several times faster than the SDK's converter. `encode` goes the other way."""

from google._upb._message import SetAllowOversizeProtos
from google.protobuf.struct_pb2 import ListValue, Struct, Value

from function.values import Json
from function.values.go.json import whole_as_int
from function.values.proto.encode import Encoder
from function.values.work import enter, spend

# Without this the parser refuses objects nested about 33 deep, such as a composed CRD. `enter` is the bound.
SetAllowOversizeProtos(True)

# Parsing comes before the values can be counted, and a few bytes may become a value.
_LARGE_BYTES, _BYTES_PER_UNIT = 64 * 1024, 16
# Below that, it is the copy of the text that counts.
_SMALL_BYTES, _TEXT_BYTES_PER_UNIT = 4096, 128


def to_struct(mapping: dict[str, Json]) -> Struct:
    return Struct.FromString(Encoder().struct(mapping))


def from_struct(struct: Struct, *, ints: bool = False) -> dict[str, Json]:
    """The Struct as a dict. Numbers are floats, unless `ints` asks for whole ones as ints."""
    plain = _unpack_map(struct, 1)
    return whole_as_int(plain) if ints else plain


def decode_map(wire: bytes) -> dict[str, Json]:
    if len(wire) > _SMALL_BYTES:
        _spend_on_parsing(wire)
    return _unpack_map(Struct.FromString(wire), 1) if wire else {}


def decode_list(wire: bytes) -> list[Json]:
    if len(wire) > _SMALL_BYTES:
        _spend_on_parsing(wire)
    return _unpack_list(ListValue.FromString(wire), 1)


def _spend_on_parsing(wire: bytes) -> None:
    spend(len(wire) // (_BYTES_PER_UNIT if len(wire) > _LARGE_BYTES else _TEXT_BYTES_PER_UNIT))


def unpack(value: Value, depth: int = 0) -> Json:
    kind = value.WhichOneof("kind")
    if kind == "struct_value":
        return _unpack_map(value.struct_value, depth + 1)
    if kind == "list_value":
        return _unpack_list(value.list_value, depth + 1)
    return None if kind is None or kind == "null_value" else getattr(value, kind)


def _unpack_map(struct: Struct, depth: int) -> dict[str, Json]:
    fields = struct.fields
    enter(depth, len(fields))
    plain = {}
    for key in fields:
        item = fields[key]
        # Most values are strings, and asking for one costs less than asking for the kind.
        plain[key] = item.string_value or unpack(item, depth)
    return plain


def _unpack_list(items: ListValue, depth: int) -> list[Json]:
    values = items.values
    enter(depth, 4 * len(values))
    return [item.string_value or unpack(item, depth) for item in values[:]]
