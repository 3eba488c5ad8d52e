"""The two headers: which of the Go function's faults an input keeps. Only compiling looks at this."""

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
_AS_GO = Dialect(corrected=False, text=text)


def dialect_of(api_version: str) -> Dialect:
    return CORRECTED if api_version == OUR_HEADER else _AS_GO
