"""What a step has to say, and the error that ends it. Each knows its place in the input."""

import enum
from dataclasses import dataclass
from typing import TypeAlias

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.values.fieldpath import Segment, format_path

Place: TypeAlias = tuple[Segment, ...]
"""A path into the step's input. The tools turn it into a line and column."""


class Code(enum.Enum):
    """What a notice is about. The tools go by this, and never by its words."""

    INVALID_INPUT = enum.auto()
    FAILED = enum.auto()
    """Any fatal result that has no code of its own."""
    UNKNOWN_HEADER = enum.auto()
    KIND_CHANGE = enum.auto()
    GROUP_CHANGE = enum.auto()
    EXTERNAL_NAME_CHANGE = enum.auto()
    CRD_CHANGE = enum.auto()
    CONFLICT = enum.auto()
    NOT_PAUSED = enum.auto()
    NOT_CREATED = enum.auto()
    """A required patch lacks its source, so a new resource is left out."""
    SOURCE_ABSENT = enum.auto()
    """A required patch lacks its source, and its resource is desired all the same."""
    KEPT = enum.auto()
    """A resource would be deleted because of transient data, and is not."""
    ENDLESS_WAIT = enum.auto()
    READINESS_UNKNOWN = enum.auto()
    VALIDATION = enum.auto()
    BAD_MESSAGE = enum.auto()
    """An expression fails in the message of a validation or a status condition."""
    NO_NAMESPACE = enum.auto()
    NO_USAGE = enum.auto()
    EXPOSED = enum.auto()
    """A generated value is where anyone can read it."""
    MISPRINT = enum.auto()
    """A Go template wrote `<no value>` or `%!`. Only the tools look for that."""
    MORE = enum.auto()
    """Stands for the warnings that were left out."""


@dataclass(frozen=True, slots=True)
class Notice:
    severity: fnv1.Severity
    code: Code
    message: str
    place: Place = ()
    resource: str = ""
    """Its name in the pipeline, if the notice is about one resource."""
    offset: int | None = None
    """If it is about one spot in the string at its place, such as a Go template: the characters before that spot."""
    for_claim: bool = False


@dataclass(frozen=True, slots=True)
class Mistake:
    """What compiling finds wrong with an input."""

    place: Place
    message: str
    deferred: bool = False
    """Whether the input runs all the same, until the mistake is reached."""
    absence: bool = False
    """Whether the mistake is that the field at the place is not there."""
    offset: int | None = None
    """As a Notice's."""


class FatalError(Exception):
    """Stop: Crossplane must apply nothing, since it would delete whatever a partial answer left out."""

    def __init__(
        self, place: Place, message: str, code: Code = Code.FAILED, resource: str = "", offset: int | None = None
    ) -> None:
        super().__init__(message)
        self.place = place
        self.code = code
        self.resource = resource
        self.offset = offset
        self.condition: tuple[str, str] | None = None
        """The type and reason of a False condition that repeats the message, if the claim's owner should see it."""

    @classmethod
    def at(cls, place: Place, message: str, resource: str = "") -> "FatalError":
        """One whose message starts with its place."""
        return cls(place, placed(place, message), resource=resource)

    def notice(self) -> Notice:
        return Notice(
            fnv1.SEVERITY_FATAL, self.code, str(self), self.place, self.resource, self.offset, bool(self.condition)
        )


def placed(place: Place, message: str) -> str:
    return f"{format_path(place)}: {message}" if place else message
