"""A mistake that compiling found in an input."""

from dataclasses import dataclass

from function.step.notices import Place


@dataclass(frozen=True, slots=True)
class Mistake:
    place: Place
    message: str
    deferred: bool = False
    """Whether the input runs all the same, until the mistake is reached."""
    absence: bool = False
    """Whether the mistake is that the field at the place is not there."""


class DeferredError(Exception):
    """A mistake in the input has been reached. The Go function tolerates it until then, and so does its header."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place
