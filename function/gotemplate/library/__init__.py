"""Every function that a template can call. Importing a module enters its functions in the table."""

from function.gotemplate.functions import FUNCTIONS
from function.gotemplate.library import (  # noqa: F401
    builtins,
    chance,
    collections,
    crossplane,
    dates,
    encoders,
    numbers,
    paths,
    regex,
    strings,
    versions,
    words,
    yaml,
)

__all__ = ["FUNCTIONS"]
