"""The operators and functions. Each module adds its own to the table as it is imported."""

from function.expressions.library import (  # noqa: F401
    conversions,
    encoders,
    formatting,
    kubernetes,
    lists,
    networks,
    numbers,
    operators,
    optionals,
    regex,
    strings,
    times,
)
from function.expressions.overloads import FUNCTIONS

__all__ = ["FUNCTIONS"]
