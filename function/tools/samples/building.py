"""Builds a value from its schema, one field at a time. What ties fields together is left to `repairing`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

from function.schema.keywords import EMBEDDED, LIST_KEYS, LIST_TYPE, OPEN, Path, Schema, canonical
from function.schema.validation.admit import admit
from function.schema.validation.fields import as_schema, schema_of
from function.tools.samples.scalars import LARGEST_SIZE, candidates
from function.tools.samples.trees import general, keys_of, replaced, value_at
from function.values import Json
from function.values.document import ABSENT

_EMBEDDED = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "embedded"}}
_DEEPEST_LONG_LIST = 2


def choices(schema: Schema) -> list[Json]:
    """Every value of an enum or a boolean."""
    listed = [each for each in schema.get("enum", ()) if each is not None]
    return listed or ([True, False] if schema.get("type") == "boolean" else [])


@dataclass(frozen=True)
class Builder:
    chance: Random
    seen: Mapping[Path, list[Json]]
    """What the examples have, by general path."""
    fullness: float = 0
    """How likely an optional field is to be set."""
    lengths: tuple[int, ...] = (0,)
    """Those of lists and maps, where their schemas allow."""
    turn: int | None = None
    """Which value every enum and boolean takes, counting round."""
    varied: bool = False
    """Whether scalars are drawn, where otherwise the likeliest is taken."""

    def build(self, schema: Schema, path: Path, number: int = 1) -> Json:
        """Another `number` gives another value, for the next item of a list."""
        if "enum" not in schema:
            if schema.get("type") == "array":
                return self._list(schema, path, number)
            if schema.get("type") == "object" or (schema.get(OPEN) and "type" not in schema):
                return self._map(schema, path, number)
        return self._scalar(schema, path, number)

    def placed(self, value: Json, schema: Schema, root: Path, path: Path, new: Json) -> Json:
        """The value, which is at `root`, with `new` at the path inside it. Absent parents are built."""
        if not path:
            return new
        if not isinstance(value, list if isinstance(path[0], int) else dict):
            value = self.build(schema, root)
        key, inner = path[0], schema_of(schema, path[0]) or {}
        item = self.placed(value_at(value, (key,)), inner, (*root, key), path[1:], new)
        if isinstance(value, list) and key not in keys_of(value):
            return [*value, item]
        return replaced(value, (key,), item) if isinstance(value, dict | list) else value

    def _length(self, schema: Schema, path: Path, counted: str) -> int:
        wanted = self.chance.choice(self.lengths)
        if sum(isinstance(key, int) for key in path) >= _DEEPEST_LONG_LIST:
            wanted = min(wanted, 1)
        least, most = schema.get(f"min{counted}", 0), schema.get(f"max{counted}", LARGEST_SIZE)
        return int(min(max(wanted, least), most, LARGEST_SIZE))

    def _list(self, schema: Schema, path: Path, number: int) -> list[Json]:
        length, keys = self._length(schema, path, "Items"), schema.get(LIST_KEYS, ())
        inner = as_schema(schema.get("items"))
        items: dict[str, Json] = {}
        for attempt in range(3 * length):
            item = self.build(inner, (*path, len(items)), (number - 1) * length + attempt + 1)
            identity = canonical([value_at(item, (key,)) for key in keys if key in item] if keys else item)
            # Repeats are valid in a plain list, but few users write them.
            may_repeat = len(items) < schema.get("minItems", 0) and schema.get(LIST_TYPE) not in ("set", "map")
            items.setdefault(f"{attempt}" if may_repeat and identity in items else identity, item)
            if len(items) == length:
                break
        return list(items.values())

    def _map(self, schema: Schema, path: Path, number: int) -> dict[str, Json]:
        fields, required = as_schema(schema.get("properties")), schema.get("required", ())
        extra = schema.get("additionalProperties")
        if not fields and not isinstance(extra, dict) and (self.fullness or schema.get(EMBEDDED)):
            # Only an example can say what belongs in a map that takes anything.
            for known in self._known(schema, path):
                if not admit(known, schema)[1]:
                    return dict(known)
        names = [
            name
            for name, inner in fields.items()
            if (name in required and "default" not in inner) or self.chance.random() < self.fullness
        ]
        names += [name for name in required if name not in fields]
        if extra:
            length = self._length(schema, path, "Properties")
            known_keys = (key for each in self._known(schema, path) if isinstance(each, dict) for key in each)
            names = list(dict.fromkeys((*names, *known_keys, *(f"key-{n + 1}" for n in range(length)))))[
                : max(length, len(names))
            ]
        names += [name for name in fields if name not in names][
            : max(int(schema.get("minProperties", 0)) - len(names), 0)
        ]
        built = {
            name: self.build(schema_of(schema, name) or {}, (*path, name), number + (0 if name in fields else index))
            for index, name in enumerate(names)
        }
        return built | _EMBEDDED if schema.get(EMBEDDED) else built

    def _scalar(self, schema: Schema, path: Path, number: int) -> Json:
        if self.varied:
            number = self.chance.randint(1, 20)
        if listed := choices(schema):
            start = (number - 1 + (self.turn or 0)) % len(listed)
            tries = chain(listed[start:], listed)
        else:
            known = self._known(schema, path)
            if self.varied:
                edges = [schema[bound] for bound in ("minimum", "maximum") if bound in schema]
                known = [self.chance.choice(known + edges)] if known + edges and self.chance.random() < 0.5 else []
            name = next((key for key in reversed(path) if isinstance(key, str)), "")
            tries = chain(
                known if self.varied else known[number - 1 :], candidates(schema, name, number, self.chance), known
            )
        first = ABSENT
        for value in tries:
            if not admit(value, schema)[1]:
                return value
            first = value if first is ABSENT else first
        return None if first is ABSENT else first

    def _known(self, schema: Schema, path: Path) -> list[Json]:
        """What the examples have here, and then the schema's own default and example."""
        found = [*self.seen.get(general(path), ()), schema.get("default"), schema.get("example")]
        return list({canonical(each): each for each in found if each is not None}.values())

    def drawing(self) -> "Builder":
        """One that builds something else each time."""
        return replace(self, fullness=self.chance.choice((0, 0, 0.5)), lengths=(0, 1, 1, 2, 3), varied=True)
