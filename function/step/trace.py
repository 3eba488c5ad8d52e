"""A record of what one step wrote, for `explain` and for coverage. The server keeps none, and pays nothing for it.

It has values as they were, secrets included.
"""

import enum
from dataclasses import dataclass

from function.step.notices import Place
from function.values import Json
from function.values.fieldpath import FieldPath


class Side(enum.IntEnum):
    """An object that a step reads or writes. It reads what is observed, and writes what is desired."""

    XR = 0
    ENVIRONMENT = 1
    RESOURCE = 2

    @property
    def owner(self) -> str:
        """What goes before one of its paths in a message."""
        return ("the XR's ", "the environment's ", "")[self]


class Cause(enum.Enum):
    BASE = "base"
    TEMPLATE = "template"
    DEFAULT = "default"
    GENERATED = "generated"
    USAGE = "usage"
    LIVE_NAME = "live name"
    PATCH = "patch"
    KEPT = "live value"
    STATUS = "status"
    SECRET = "connection secret"
    MUTATION = "mutation"
    METADATA = "composed metadata"


@dataclass(frozen=True, slots=True)
class Write:
    """An object just after something wrote to it. A resource that is then held back has Writes too."""

    target: Side
    resource: str
    """The resource that was being rendered, if any."""
    cause: Cause
    place: Place
    after: dict[str, Json]
    path: FieldPath | None = None
    """Where it wrote, even if that changed nothing. It may have wildcards."""


class Trace:
    """A kind of step adds its own records in a subclass."""

    def __init__(self) -> None:
        self.writes: list[Write] = []
