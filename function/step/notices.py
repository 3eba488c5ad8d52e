"""What the engine has to say, and the errors that end a run. Each knows its place in the input."""

from dataclasses import dataclass
from typing import TypeAlias

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.values.fieldpath import Segment, format_path

Place: TypeAlias = tuple[Segment, ...]
"""A path into the step's input. The tools turn it into a line and column."""


@dataclass(frozen=True, slots=True)
class Notice:
    severity: fnv1.Severity
    message: str
    place: Place = ()


def placed(place: Place, message: str) -> str:
    return f"{format_path(place)}: {message}" if place else message


class FatalError(Exception):
    """Stop: Crossplane must apply nothing, since it would delete whatever a partial answer left out."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place
