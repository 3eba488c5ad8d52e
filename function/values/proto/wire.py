"""Reading an object as it came over the wire, parsing one level at a time.

Patches read a few fields of each live object, and most of the rest is `managedFields`. The message types here match
Struct on the wire, but hold each inner map and list as bytes.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, struct_pb2
from google.protobuf.descriptor import FileDescriptor

from function.values import Json
from function.values.document import ABSENT, Readable, dead_end
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, FieldPath
from function.values.proto.structs import decode_list, decode_map, unpack
from function.values.work import enter, spend_on_text


def with_bytes_for(original: FileDescriptor, *type_names: str) -> dict[str, Any]:
    """The messages of a .proto file, by name, with every field of the named types left as bytes."""
    return _copy_messages(original, "patchwork", "proto3", type_names)


def _copy_messages(original: FileDescriptor, prefix: str, syntax: str, type_names: tuple[str, ...]) -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto.FromString(original.serialized_pb)
    file.name, file.package, file.syntax = f"{prefix}/{original.name}", f"{prefix}.{original.package}", syntax
    file.ClearField("service")
    for message in file.message_type:
        for field in [*message.field, *(field for nested in message.nested_type for field in nested.field)]:
            if field.type_name in type_names:
                field.type = field.TYPE_BYTES
                field.ClearField("type_name")
                if field in message.field and not field.HasField("oneof_index"):
                    # As for the message that it was, empty is not the same as absent.
                    field.proto3_optional, field.oneof_index = True, len(message.oneof_decl)
                    message.oneof_decl.add(name=f"_{field.name}")
            elif field.type_name.startswith(f".{original.package}."):
                field.type_name = f".{prefix}{field.type_name}"
    types = descriptor_pool.Default().AddSerializedFile(file.SerializeToString()).message_types_by_name
    return {name: message_factory.GetMessageClass(descriptor) for name, descriptor in types.items()}


_SHALLOW = with_bytes_for(struct_pb2.DESCRIPTOR, ".google.protobuf.Struct", ".google.protobuf.ListValue")
parse_shallow = _SHALLOW["Struct"].FromString
_LARGE = 65536
parse_shallow_list = _SHALLOW["ListValue"].FromString
# In proto2 text is not checked to be UTF-8, which is a tenth of parsing. Whoever decodes it still checks.
_UNCHECKED = _copy_messages(struct_pb2.DESCRIPTOR, "patchwork.unchecked", "proto2", ())
_parse_whole_map, _parse_whole_list = _UNCHECKED["Struct"].FromString, _UNCHECKED["ListValue"].FromString


def canonical(wire: bytes) -> bytes:
    """The same bytes for equal Structs, in whatever order their maps came."""
    ordered: bytes = _parse_whole_map(wire).SerializeToString(deterministic=True)
    return ordered


class WireDocument(Readable):
    """The bytes of a Struct. It remembers what it has parsed and read. Every number is a float."""

    __slots__ = ("_lists", "_maps", "_may_release", "_values", "wire")

    def __init__(self, wire: bytes) -> None:
        self.wire = wire
        self._maps: dict[str | None, Any] = {"": parse_shallow(wire).fields}
        self._lists: dict[str, Any] = {}
        self._values: dict[str, Json] = {}
        self._may_release = len(wire) <= _LARGE

    def get(self, path: FieldPath) -> Json:
        value = self._values.get(path.key)
        if value is None and path is not ROOT:
            found = self._find(path)
            value = self._values[path.key] = ABSENT if found is None else (found.string_value or _decode(found))
        return value

    def text(self, path: FieldPath) -> str:
        fields = self._maps.get(path.map_key)
        if fields is not None:
            return fields[path.last].string_value if path.last in fields else ""
        try:
            found = self._find(path)
        except ShapeError:
            return ""
        text: str = "" if found is None else found.string_value
        return text

    def list_wire(self, path: FieldPath) -> bytes:
        """The list at the path, as bytes that are the same for equal lists. Empty if it is empty, or is no list."""
        try:
            found = self._find(path)
        except ShapeError:
            return b""
        return b"" if found is None else _parse_whole_list(_list_bytes(found)).SerializeToString(deterministic=True)

    def whole(self) -> dict[str, Json]:
        return decode_map(self.wire)

    def release(self) -> None:
        """Free the inner maps, so that the next object is parsed into memory that the processor still has cached.

        Only once, and not for a large object: parsing a small map again is not counted as work.
        """
        if self._may_release:
            self._maps, self._may_release = {"": self._maps[""]}, False

    def as_map(self) -> "WireMap":
        return WireMap(self.wire, self._maps[""])

    def exists(self, path: FieldPath) -> bool:
        return path is ROOT or self._find(path) is not None

    def _find(self, path: FieldPath) -> Any:
        fields = self._maps.get(path.map_key)
        if fields is None:
            if path.map_key is None:
                return self._find_item(path)
            holder = self._find(path.parent)
            if holder is None:
                return None
            wire = holder.struct_value
            if not wire and not holder.HasField("struct_value"):
                dead_end(_decode(holder), path)
                return None
            if len(wire) > _LARGE:
                spend_on_text(len(wire))
            fields = self._maps[path.map_key] = parse_shallow(wire).fields
        # Indexing alone would create the key, and `get` is slower than both.
        return fields[path.last] if path.last in fields else None  # noqa: SIM401

    def _find_item(self, path: FieldPath) -> Any:
        items = self._lists.get(path.parent.key)
        if items is None:
            if path.parent is ROOT:
                dead_end({}, path)
            holder = self._find(path.parent)
            if holder is None:
                return None
            if not holder.HasField("list_value"):
                dead_end(_decode(holder), path)
            items = self._lists[path.parent.key] = parse_shallow_list(_list_bytes(holder)).values
        return items[path.last] if int(path.last) < len(items) else None


class WireMap(Mapping[str, Json]):
    """The bytes of a Struct as a mapping, whose own maps are WireMaps in turn. It is parsed when first read."""

    __slots__ = ("_parsed", "_wire")

    def __init__(self, wire: bytes, parsed: Any = None) -> None:
        self._wire = wire
        self._parsed = parsed

    def _fields(self) -> Any:
        if self._parsed is None:
            size = len(self._wire)
            spend_on_text(size if size > _LARGE else size // 8)
            self._parsed = parse_shallow(self._wire).fields
        return self._parsed

    def get(self, key: str, default: Json = None) -> Json:
        if (fields := self._parsed) is None:
            fields = self._fields()
        if key not in fields:
            return default
        value = fields[key]
        return value.string_value or _open(value, 1)

    def __getitem__(self, key: str) -> Json:
        if (value := self.get(key, ABSENT)) is ABSENT:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        yield from self._fields()

    def __len__(self) -> int:
        return len(self._fields())

    def whole(self) -> dict[str, Json]:
        return decode_map(self._wire)


def _open(value: Any, depth: int) -> Json:
    if wire := value.struct_value:
        return WireMap(wire)
    kind = value.WhichOneof("kind")
    if kind == "list_value":
        items = parse_shallow_list(_list_bytes(value)).values
        enter(depth, len(items))
        return [item.string_value or _open(item, depth + 1) for item in items]
    return WireMap(b"") if kind == "struct_value" else unpack(value)


def _list_bytes(value: Any) -> bytes:
    wire: bytes = value.list_value
    if len(wire) > _LARGE:
        # A list of small items takes many times its size once parsed.
        spend_on_text(8 * len(wire))
    return wire


def _decode(value: Any) -> Json:
    kind = value.WhichOneof("kind")
    if kind == "struct_value":
        return decode_map(value.struct_value)
    return decode_list(value.list_value) if kind == "list_value" else unpack(value)
