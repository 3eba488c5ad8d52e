"""What validation finds, and how a value marks the parts that are not known yet."""

from dataclasses import dataclass, field
from typing import Final

from function.schema.keywords import Path
from function.values import Json

UNKNOWN: Final = object()
"""Stands for any value, or for none. Nothing is reported that depends on it."""
UNKNOWN_KEY: Final = "${}"
"""A map with this key may have any other fields too."""
PRUNED, UNCHECKED = "pruned", "unchecked"


@dataclass(frozen=True)
class Finding:
    kind: str
    """The keyword that refuses the value, PRUNED for a dropped field, or UNCHECKED for a test that cannot run here."""
    path: Path
    message: str
    """It follows the path in a sentence. It never quotes the value, which may be a secret."""
    value: Json = field(repr=False, compare=False)
    schema: Json = field(repr=False, compare=False)
    """For a pruned or required field, the schema of its parent. For a CEL rule, the rule's entry."""


def is_known(value: Json) -> bool:
    if isinstance(value, dict):
        return UNKNOWN_KEY not in value and all(map(is_known, value.values()))
    return all(map(is_known, value)) if isinstance(value, list) else value is not UNKNOWN
