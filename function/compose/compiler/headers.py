"""The two headers: whether an input keeps the faults of function-patch-and-transform. Only the compiler knows."""

from collections.abc import Callable
from dataclasses import dataclass

from function.input.resources import OUR_HEADER
from function.values import Json
from function.values.go.fmt import plain_text, text


@dataclass(frozen=True, slots=True)
class Dialect:
    corrected: bool
    """True under Patchwork's header."""
    text: Callable[[Json], str]
    """How a value becomes a string."""


CORRECTED = Dialect(corrected=True, text=plain_text)
_PATCH_AND_TRANSFORM = Dialect(corrected=False, text=text)


def dialect_of(api_version: str) -> Dialect:
    return CORRECTED if api_version == OUR_HEADER else _PATCH_AND_TRANSFORM
