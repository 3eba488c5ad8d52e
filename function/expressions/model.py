"""What the engine and the evaluator share: compiled expressions, their errors, and values that are read on demand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from function.values import Json
from function.values.fieldpath import Segment

WAIT_IN_RESULT = "$wait"
"""Among the variables, the caller may give a function that decides whether something absent from a computed value is a
wait. It takes the variables, the References that the value was computed from, and the path's text. It returns a
PendingError or None."""


class CompileError(Exception):
    """An expression cannot compile. `offset` counts characters from its start."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class EvaluationError(Exception):
    """An expression failed. The message names paths and types but never a value, which may be a secret."""


class RefusedValueError(EvaluationError):
    """A function of Kubernetes' libraries cannot use a value. It would fail in an API server too."""


class MissingError(EvaluationError):
    """A field, key or list item is not there."""


class PendingError(MissingError):
    """What is not there may come later. Of several errors in one expression, any other kind is the one raised."""


class LazyMap(ABC):
    """A map that is read on demand, and knows where it comes from. Its values may be lazy in turn."""

    __slots__ = ()

    known: Mapping[str, Json] | None = None
    """What `get` has given, in a map that always gives the same again and counts no work for that."""

    @abstractmethod
    def get(self, key: str) -> Json:
        """The value, or ABSENT. It may raise an EvaluationError."""

    @abstractmethod
    def keys(self) -> list[str]:
        """In order."""

    @abstractmethod
    def plain(self) -> dict[str, Json]:
        """The whole map, with nothing lazy in it."""

    @abstractmethod
    def missing(self, *path: Segment, computed: bool = False) -> MissingError:
        """The error for a path below it that leads nowhere. A `computed` last key is a value, so it may be secret."""


class LazyList(list[Json]):
    """A list whose items may be lazy, and which knows where it comes from."""

    __slots__ = ("missing",)

    missing: Callable[..., MissingError]
    """As LazyMap's."""


@dataclass(frozen=True, slots=True)
class Reference:
    """A read of a variable, with as much of the path below it as is written out: `xr.spec.zones[0]`."""

    variable: str
    path: tuple[Segment, ...]
    offset: int


@dataclass(frozen=True, slots=True)
class Program:
    source: str
    references: tuple[Reference, ...]
    evaluate: Callable[[Mapping[str, Json]], Json]
    """From the variables to plain JSON, or to ABSENT for an empty optional."""
    evaluate_lazily: Callable[[Mapping[str, Json]], Json]
    """To CEL's own value, for another expression to read. An optional stays one, and what is lazy stays lazy."""
    may_be_optional: bool = False
    """False only if it never gives ABSENT."""
