"""Compares `allOf`, `anyOf`, `oneOf` and `not`, by looking for a value that fits the old schema and not the new.

The value is made up as it is checked. Whenever a check asks something that is still open, such as whether a field is
set, the search tries each answer in turn. So it decides only the few things that the branches ask about.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from math import floor

from function.schema.keywords import (
    EMBEDDED,
    IMPLICIT,
    INT_OR_STRING,
    OPEN,
    RULES,
    Schema,
    canonical,
    is_finite,
    unescaped,
)
from function.schema.upgrade.rules import field_path
from function.schema.validation.fields import as_schema, properties_of, schema_of
from function.schema.validation.validate import validate
from function.values import Json
from function.values.hints import quote
from function.values.work import spend

KEYWORDS = ("allOf", "anyOf", "oneOf", "not")

_MOST_STEPS = 20_000
_STEP_WORK = 5
_TYPES = ("object", "string", "integer", "number", "boolean", "array")
_NUMBER_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
# Whether a value meets one of these is taken to say nothing of the others.
_OPAQUE = {"string": ("pattern", "format"), "array": ("uniqueItems",), "integer": ("multipleOf",)}
_OPAQUE["number"] = _OPAQUE["integer"]
_HAS = re.compile(r"has\(\s*self\.(\w+)\s*\)")


class TooManyCasesError(Exception):
    """The search gave up."""


class _UndecidedError(Exception):
    def __init__(self, question: Hashable, answers: int) -> None:
        self.question, self.answers = question, answers


def newly_refused(old: Schema, new: Schema, keyword: str, *, is_root: bool) -> list[str] | None:
    """What is true of some value that fits `old` and fails this keyword of `new`. None if there is no such value."""
    search, demand = _Search(), {keyword: new[keyword]}
    top = _Value(search, "", old | ({EMBEDDED: True} if is_root else {}), new, [demand])
    pending: list[dict[Hashable, int]] = [{}]
    while pending:
        search.start(pending.pop())
        try:
            # Checking one value can add others to the list.
            if not top.fits(demand) and all(value.was_valid() for value in search.values):
                return list(search.facts)
        except _UndecidedError as undecided:
            search.step(undecided.answers)
            pending += [search.answers | {undecided.question: each} for each in reversed(range(undecided.answers))]
    return None


class _Search:
    def __init__(self) -> None:
        self._steps = 0
        self.start({})

    def start(self, answers: dict[Hashable, int]) -> None:
        self.answers = answers
        self.values: list[_Value] = []
        self.facts: dict[str, None] = {}

    def step(self, count: int = 1) -> None:
        spend(_STEP_WORK * count)
        self._steps += count
        if self._steps > _MOST_STEPS:
            raise TooManyCasesError


class _Value:
    """One place in the made-up value. `checks` are the branches that may be applied to it."""

    def __init__(self, search: _Search, path: str, old: Schema, new: Schema, checks: list[Schema]) -> None:
        self._search, self._path, self._old, self._new = search, path, old, new
        self._checks = [each for check in (old, *checks) for each in _flattened(check)]
        self._inner: dict[str | int, _Value] = {}
        search.step(len(self._checks))

    def fits(self, check: Schema) -> bool:
        self._search.step()
        if self not in self._search.values:
            self._search.values.append(self)
        if self._path and self._old.get("nullable") and self._choose("null", (False, True)):
            self._note("is null")
            return "enum" not in check
        if "enum" in self._old:
            return self._is_valid(self._choose("value", self._old["enum"]), check)
        return self._fits_plainly(check) and self._fits_alternatives(check)

    def was_valid(self) -> bool:
        """Fields and items that no check looked at can be whatever they need to be."""
        own = {key: each for key, each in self._old.items() if key not in ("properties", "items", "required", RULES)}
        return self.fits(own) and all(map(self._meets, self._old.get(RULES, ())))

    def _meets(self, entry: Json) -> bool:
        """A CEL rule counts if it only asks which fields are set. Any other is taken to pass."""
        rule = str(as_schema(entry).get("rule"))
        if "self" in _HAS.sub("", rule).lower() or not (names := [unescaped(each) for each in _HAS.findall(rule)]):
            return True
        self._search.step(len(names))
        schema = {"properties": {name: {} for name in names}, RULES: [{"rule": rule}]}
        return not any(validate({name: True for name in names if self._has(name)}, schema))

    def _fits_alternatives(self, check: Schema) -> bool:
        return (
            all(map(self.fits, check.get("allOf", ())))
            and ("anyOf" not in check or any(map(self.fits, check["anyOf"])))
            and ("oneOf" not in check or _count(map(self.fits, check["oneOf"]), up_to=2) == 1)
            and not ("not" in check and self.fits(check["not"]))
        )

    def _fits_plainly(self, check: Schema) -> bool:
        kind = self._choose("type", self._types)
        if len(self._types) > 1:
            self._note(f"is of type {kind}")
        if check.get("type", kind) != kind and (kind, check["type"]) != ("integer", "number"):
            return False
        for keyword in _OPAQUE.get(kind, ()):
            if keyword in check and not self._passes(keyword, check[keyword]):
                return False
        if kind not in _SIZES:
            bounds = {key: check[key] for key in ("enum", *_NUMBER_BOUNDS) if key in check}
            return not bounds or self._is_valid(self._choose("value", self._numbers(kind)), bounds)
        if "enum" in check or self._listed:
            listed = [each for each in self._listed if not any(validate(each, {"type": kind}))]
            if (value := self._choose("value", [None, *listed])) is not None:
                return self._is_valid(value, {key: check[key] for key in check if key not in KEYWORDS})
            if "enum" in check:
                self._note("has a value that no enum lists")
                return False
        return self._fits_size(kind, check) and self._fits_inside(kind, check)

    def _fits_size(self, kind: str, check: Schema) -> bool:
        least, most = check.get(f"min{_SIZES[kind]}", 0), check.get(f"max{_SIZES[kind]}")
        if not least and most is None:
            return True
        if kind != "object":
            size = self._size(kind)
        else:
            names = dict.fromkeys([*properties_of(self._old), *properties_of(self._new), *self._named])
            size = sum(map(self._has, names)) + (self._size(kind) if self._takes_any_field else 0)
        return bool(least <= size and (most is None or size <= most))

    def _fits_inside(self, kind: str, check: Schema) -> bool:
        if kind == "array" and (items := as_schema(check.get("items"))):
            # Two are enough for the items to differ.
            return all(self._at(index).fits(items) for index in range(min(2, self._size(kind))))
        return kind != "object" or (
            all(map(self._has, check.get("required", ())))
            and all(not self._has(name) or self._at(name).fits(each) for name, each in properties_of(check).items())
        )

    def _has(self, name: str) -> bool:
        self._search.step()
        is_implicit = self._old.get(EMBEDDED) and name in IMPLICIT
        if is_implicit or name in self._old.get("required", ()) or "default" in (schema_of(self._new, name) or {}):
            return True
        if name not in properties_of(self._old) and not self._takes_any_field:
            return False
        is_set: bool = self._choose(("has", name), (False, True))
        self._search.facts[f"{field_path(self._path, name)} is {'set' if is_set else 'not set'}"] = None
        return is_set

    def _at(self, key: str | int) -> "_Value":
        if key not in self._inner:
            old, new = schema_of(self._old, key), schema_of(self._new, key) or {}
            if old is None:
                old = {"enum": [new["default"]]} if "default" in new and not self._takes_any_field else {OPEN: True}
            checks = [inner for check in self._checks[1:] if (inner := schema_of(check, key))]
            self._inner[key] = _Value(self._search, field_path(self._path, key), old, new, checks)
        return self._inner[key]

    def _size(self, kind: str) -> int:
        bounds = self._bounds(f"min{_SIZES[kind]}", f"max{_SIZES[kind]}")
        sizes = {0, 1, 2, *(floor(bound) + step for bound in bounds for step in (-1, 0, 1))}
        size: int = self._choose("size", sorted(each for each in sizes if each >= 0))
        self._note(f"has {size} other fields" if kind == "object" else f"has length {size}")
        return size

    def _numbers(self, kind: str) -> list[Json]:
        """One from each stretch between the numbers that the checks name, and those themselves."""
        if kind == "boolean":
            return [False, True]
        self._search.step(len(self._listed))
        named = [each for each in self._listed if type(each) in (int, float) and is_finite(each)]
        marks = sorted({0, *named, *self._bounds("minimum", "maximum")})
        whole = {floor(mark) + step for mark in marks for step in (-1, 0, 1)}
        if kind == "integer":
            return sorted(whole)
        small = [each for each in sorted({*marks, *whole}) if abs(each) < 2**53]
        return sorted({*marks, *whole, *((low + high) / 2 for low, high in pairwise(small))})

    def _bounds(self, *keywords: str) -> list[float]:
        return [check[key] for check in self._checks for key in keywords if key in check and is_finite(check[key])]

    def _passes(self, keyword: str, argument: Json) -> bool:
        passes: bool = self._old.get(keyword) == argument or self._choose((keyword, argument), (False, True))
        self._note(f"{'meets' if passes else 'fails'} {keyword} {quote(argument)}")
        return passes

    def _is_valid(self, value: Json, check: Schema) -> bool:
        self._search.step(len(check.get("enum", ())) // 20)
        self._note(f"is {quote(value)}")
        return not any(validate(value, check))

    def _choose(self, about: Hashable, options: Sequence[Json]) -> Json:
        question = (self, about)
        if len(options) > 1 and question not in self._search.answers:
            raise _UndecidedError(question, len(options))
        return options[self._search.answers.get(question, 0)]

    def _note(self, fact: str) -> None:
        self._search.facts[f"{self._path or 'it'} {fact}"] = None

    @cached_property
    def _types(self) -> Sequence[str]:
        if self._old.get(INT_OR_STRING):
            return ("integer", "string")
        return (self._old["type"],) if "type" in self._old else ("object",) if "properties" in self._old else _TYPES

    @cached_property
    def _listed(self) -> list[Json]:
        return list({canonical(each): each for check in self._checks for each in check.get("enum", ())}.values())

    @cached_property
    def _named(self) -> list[str]:
        return [name for check in self._checks for name in (*check.get("required", ()), *properties_of(check))]

    @property
    def _takes_any_field(self) -> bool:
        return bool(self._old.get(OPEN)) or self._old.get("additionalProperties", False) is not False


def _flattened(check: Schema) -> Iterator[Schema]:
    yield check
    for keyword in KEYWORDS:
        if keyword in check:
            for branch in [check[keyword]] if keyword == "not" else check[keyword]:
                yield from _flattened(branch)


def _count(results: Iterable[bool], up_to: int) -> int:
    return sum(islice(filter(None, results), up_to))
