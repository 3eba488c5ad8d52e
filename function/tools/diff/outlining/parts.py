"""Splits an input into parts whose text diff can compare. The Plan says what each part reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from function.compose.compiler.interpolation import IF
from function.compose.plan.expressions import Expression
from function.compose.plan.patches import Patch
from function.compose.plan.plan import Plan
from function.compose.plan.reads import REQUIRED, VARIABLES, Source
from function.input.patches import DEFAULT_PATCH_TYPE
from function.step.notices import Place
from function.tools.files.documents import Document
from function.values import Json


class Part(NamedTuple):
    text: str
    reads: frozenset[Source] = frozenset()

    @classmethod
    def of(cls, written: Json, reads: Iterable[Source] = ()) -> "Part":
        return cls(json.dumps(written, sort_keys=True), frozenset(reads))

    @classmethod
    def joined(cls, parts: Sequence["Part"]) -> "Part":
        return cls(" ".join(each.text for each in parts), frozenset().union(*(each.reads for each in parts)))

    def with_definitions(self, definitions: Sequence[tuple[Source, "Part"]]) -> "Part":
        """Adds whatever defines what it reads, so that an edit to one of those counts as an edit to it."""
        parts, unused = [self], dict(enumerate(definitions) if self.reads else ())
        for part in parts:
            used = [index for index, (source, _) in unused.items() if any(map(source.overlaps, part.reads))]
            parts += [unused.pop(index)[1] for index in used]
        return Part.joined(parts)


class Parts:
    """The parts of one input, by place. Each includes the variables and required resources that it reads."""

    def __init__(self, written: Document, plan: Plan) -> None:
        self._written = written
        self._under: dict[Place, list[Expression]] = defaultdict(list)
        for expression in plan.expressions:
            for length in range(len(expression.place) + 1):
                self._under[expression.place[:length]].append(expression)
        places = {Source(VARIABLES, name): each.place for name, each in plan.variables.items()}
        places |= {Source(REQUIRED, name): each.place for name, each in plan.required.items()}
        self._definitions = [(key, Part.of(self.written(*at), self.reads(*at))) for key, at in sorted(places.items())]

    def written(self, *place: str | int) -> Json:
        return self._written.at(*place).value

    def reads(self, *place: str | int) -> set[Source]:
        """What the expressions at or below a place read."""
        return {source for each in self._under.get(place, ()) for source in each.sources}

    def part(self, written: Json, reads: Iterable[Source]) -> Part:
        return Part.of(written, reads).with_definitions(self._definitions)

    def at(self, *place: str | int) -> list[Part]:
        """The field as one part, or nothing if it is not set."""
        written = self.written(*place)
        return [] if written is None else [self.part(written, self.reads(*place))]

    def expressions(self, *place: str | int) -> list[Part]:
        """A part for each expression below a place. That of an `$if` or a computed key includes the fields under it."""
        found = [(e.place[:-1] if e.place[-1] == IF else e.place, e.sources) for e in self._under.get(place, ())]
        return [self.part([at[len(place) :], self.written(*at)], reads) for at, reads in found]

    def patch(self, patch: Patch, template: str) -> Part:
        written = self.written(*patch.place) or {}
        written = written | {"type": written.get("type") or DEFAULT_PATCH_TYPE}
        # The condition of a PatchSet patch is written outside the patches of its set.
        conditions = [each.program.source for each in patch.conditions]
        return self.part([written, conditions], patch.sources(template))
