"""The parts of a Plan that contain expressions."""

import enum
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from function.compose.plan.reads import Source, sources_of
from function.expressions.model import Program
from function.step.notices import Place
from function.values import Json


class Reads(enum.IntFlag):
    """The kinds of data that an expression reads, itself or through variables, besides the XR's metadata and spec."""

    NOTHING = 0
    RESOURCES = enum.auto()
    REQUIRED = enum.auto()
    ENVIRONMENT = enum.auto()
    """The environment, or the context."""
    STATUS = enum.auto()
    ITEM = enum.auto()
    SECRET = enum.auto()
    """Connection details, or a Secret's data."""

    WAITING = RESOURCES | REQUIRED
    AWAITED = WAITING | STATUS
    """Data in which whatever is absent is waited for."""
    TRANSIENT = RESOURCES | REQUIRED | ENVIRONMENT | STATUS
    """Data that can be missing temporarily, and so must not cause a deletion."""

    @classmethod
    def union(cls, each: Iterable["Reads"]) -> "Reads":
        together = cls.NOTHING
        for reads in each:
            together |= reads
        return together


@dataclass(frozen=True, slots=True)
class Expression:
    """An expression at its place in the input."""

    place: Place
    program: Program
    reads: Reads = Reads.NOTHING
    only_of_xr: bool = False
    """Whether it reads nothing but `xr`, and so has one value throughout a run."""

    @property
    def sources(self) -> set[Source]:
        """What it reads, by name. Unlike `reads`, this names a variable and does not follow it."""
        return {source for each in self.program.references for source in sources_of(each.variable, each.path)}


@dataclass(frozen=True, slots=True)
class Constant:
    value: Json


@dataclass(frozen=True)
class Text:
    """A string with expressions in it."""

    parts: tuple[str | Expression, ...]
    finish: Callable[[Json], Json] | None = None
    """For an expression alone in a YAML block: from its result to the value, which may be a list or a map."""

    @cached_property
    def expressions(self) -> tuple[Expression, ...]:
        return tuple(part for part in self.parts if isinstance(part, Expression))


@dataclass(frozen=True, slots=True)
class ListOf:
    items: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class MapOf:
    fixed: dict[str, Json]
    fields: tuple[tuple[str | Text, "Node"], ...]
    """Those with an expression in their key or value."""
    condition: Expression | None


Node: TypeAlias = Constant | Expression | Text | ListOf | MapOf
"""A value with `${}` or `$if` in it."""
