"""What is known of a value before it is computed. A type covers every value that it may have, so unknown is safe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from function.expressions.kinds import kind
from function.schema.keywords import INT_OR_STRING, OPEN, Path
from function.schema.validation.fields import as_schema, properties_of
from function.step.notices import Place
from function.tools.schemas.shapes import Shape
from function.values import Json
from function.values.fieldpath import WILDCARD, Segment

_KINDS_OF_SCHEMA = {
    "object": ("map",),
    "array": ("list",),
    "string": ("string",),
    "boolean": ("bool",),
    "integer": ("int",),
    # A whole number in JSON arrives as an int.
    "number": ("int", "double"),
}
# Any other kind, such as a timestamp, is written as a string.
_WRITTEN_AS = {
    "null": "null",
    "bool": "a boolean",
    "list": "a list",
    "map": "a map",
    "type": "a type",
    **dict.fromkeys(("int", "uint", "double"), "a number"),
}
_READ_BACK = dict.fromkeys(("uint", "double"), ("int", "double"))
_SCHEMA_TYPES = {
    "a string": "string",
    "a boolean": "boolean",
    "a number": "number",
    "a list": "array",
    "a map": "object",
}


@dataclass(frozen=True)
class Source:
    """The part of an object's schema that a value comes from."""

    owner: str
    path: Path
    shape: Shape
    is_xr: bool = False


@dataclass(frozen=True)
class Type:
    kinds: frozenset[str] = frozenset()
    """As signatures name them. With none, it may be anything."""
    holds: "Type | None" = None
    """A list's items, a map's values or an optional's value."""
    fields: Mapping[str, "Type"] = field(default_factory=dict)
    """Those of a map's values that are known by name."""
    source: Source | None = None
    empty: bool = False
    """Whether it is `[]`, `{}` or `optional.none()`."""
    direct: bool = False
    """Whether only paths lead to it, so that it can be each value that its schema allows."""
    from_number: bool = False
    """Whether a `number` field decides if it is an int or a double."""
    template: str = ""
    """The template whose live resource must exist for it to be read."""

    def may_be(self, *kinds: str) -> bool:
        return not self.kinds or not self.kinds.isdisjoint(kinds)

    def is_only(self, name: str) -> bool:
        return self.kinds - {"null"} == {name}

    @property
    def item(self) -> "Type":
        """Any one of the values in it."""
        if self.source and self.is_only("list"):
            return self.below(WILDCARD, as_schema(self.source.shape.get("items")))
        if self.source and not (properties_of(self.source.shape) or self.source.shape.get(OPEN)):
            return self.below(WILDCARD, as_schema(self.source.shape.get("additionalProperties")))
        return self.inner(self.holds or UNKNOWN)

    def inner(self, value: "Type") -> "Type":
        return replace(value, direct=value.direct and self.direct)

    def below(self, key: Segment, shape: Shape) -> "Type":
        assert self.source
        return self.inner(of_source(replace(self.source, path=(*self.source.path, key), shape=shape)))

    @property
    def unwrapped(self) -> "Type":
        """What it is once an optional has given up its value."""
        if self.kinds == {"optional"}:
            return self.item.unwrapped
        return UNKNOWN if "optional" in self.kinds else self

    @property
    def written_as(self) -> set[str]:
        """Its types in JSON, as `describe_type` names them. Empty if they are unknown."""
        return {_WRITTEN_AS.get(each, "a string") for each in self.unwrapped.kinds}

    def as_shape(self) -> Shape:
        """A schema with only the types that it is sure to have in JSON."""
        value, names = self.unwrapped, self.written_as - {"null"}
        if value.source:
            return value.source.shape
        if len(names) != 1 or not (name := _SCHEMA_TYPES.get(min(names))):
            return {}
        if name == "array":
            return {"type": name, "items": value.item.as_shape()}
        if name == "object":
            fields = {key: each.as_shape() for key, each in value.fields.items()}
            return {"type": name, "properties": fields, "additionalProperties": value.item.as_shape(), OPEN: True}
        return {"type": "integer" if value.kinds == {"int"} else name}

    def through_json(self) -> "Type":
        """As `item` and `value` are read: a timestamp is then a string, an optional its value, and 2.0 an int."""
        value = self.unwrapped
        if value.source:
            return replace(value, template="")
        kinds = (_READ_BACK.get(each, (each if each in _WRITTEN_AS else "string",)) for each in value.kinds)
        return Type(
            frozenset().union(*kinds),
            value.holds and value.holds.through_json(),
            {key: each.through_json() for key, each in value.fields.items()},
            from_number=value.from_number,
        )

    @cached_property
    def size(self) -> int:
        return 1 + sum(each.size for each in (self.holds, *self.fields.values()) if each)


UNKNOWN = Type()


def of_kind(*kinds: str, holds: Type | None = None) -> Type:
    return Type(frozenset(kinds), holds)


def of_shape(owner: str, shape: Shape, *, is_xr: bool = False) -> Type:
    return of_source(Source(owner, (), shape, is_xr))


def of_source(source: Source) -> Type:
    shape = source.shape
    null = ("null",) if shape.get("nullable") else ()
    if shape.get(INT_OR_STRING):
        return of_kind("int", "string", *null)
    kinds = _KINDS_OF_SCHEMA.get(str(shape.get("type")))
    if not kinds:
        return UNKNOWN
    return Type(frozenset((*kinds, *null)), source=source, direct=True, from_number="double" in kinds)


def of_value(value: Json) -> Type:
    return of_kind(kind(value))


def list_of(items: list[Type]) -> Type:
    return Type(frozenset({"list"}), join(*items) if items else None, empty=not items)


def optional(value: Type) -> Type:
    return Type(frozenset({"optional"}), value, direct=value.direct)


def join(*types: Type) -> Type:
    """The type of a value that has one of these."""
    return reduce(_either, types)


def _either(one: Type, other: Type) -> Type:
    if not one.kinds or not other.kinds:
        return UNKNOWN
    if one == other or (other.empty and other.kinds <= one.kinds):
        return one
    if one.empty and one.kinds <= other.kinds:
        return other
    holders = [each for each in (one, other) if each.may_be("list", "map", "optional")]
    return Type(
        one.kinds | other.kinds,
        join(*(each.item for each in holders)) if holders else None,
        {key: _either(each, other.fields[key]) for key, each in one.fields.items() if key in other.fields},
        from_number=one.from_number or other.from_number,
    )


@dataclass
class Inferred:
    """What is known of an expression. The sets include those of the variables that it reads."""

    type: Type = UNKNOWN
    needs: set[str] = field(default_factory=set)
    """The templates whose resources it always waits for."""
    optional_reads: set[tuple[Place, Path]] = field(default_factory=set)
    """Each optional field of the XR that it cannot do without, after the place of the expression that reads it."""
    tested: set[str] = field(default_factory=set)
    """The names of the fields whose presence it tests. WILDCARD stands for any."""
