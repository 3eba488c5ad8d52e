"""Names the data that a part of an input reads, other than the XR's metadata and spec."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from function.kube.crossplane import ENVIRONMENT_KEY
from function.values.fieldpath import Segment

ENVIRONMENT, CONTEXT, REQUIRED, RESOURCES, VARIABLES = "environment", "context", "required", "resources", "variables"
CONNECTIONS = "connections"
STATUS = "status"
"""The XR's status."""
OBSERVED = "observed"
"""Anything else under `observed` or `desired`, the variables of function-conditional-patch-and-transform."""


class Source(NamedTuple):
    """Such as the resource `db`, or the environment's key `region`."""

    root: str
    key: str = ""
    """Empty for all that is under the root."""

    @classmethod
    def at(cls, root: str, path: Sequence[Segment]) -> "Source":
        return cls(root, str(path[0]) if path else "")

    def overlaps(self, other: "Source") -> bool:
        return self.root == other.root and (self.key == other.key or not (self.key and other.key))


def sources_of(variable: str, path: tuple[Segment, ...]) -> Iterator[Source]:
    """What is read by a path below one of an expression's variables."""
    if variable == "xr" and path[:1] in ((), (STATUS,)):
        yield Source.at(STATUS, path[1:])
    elif variable in ("observed", "desired"):
        if is_xr := path[:2] == ("composite", "resource"):
            yield from sources_of("xr", path[2:])
        if variable == "desired" or not is_xr:
            yield Source(OBSERVED)
    elif variable == CONTEXT and path[:1] == (ENVIRONMENT_KEY,):
        yield Source(ENVIRONMENT)
    elif variable == CONNECTIONS:
        yield Source.at(RESOURCES, path)
    elif variable in (ENVIRONMENT, CONTEXT, REQUIRED, RESOURCES, VARIABLES):
        yield Source.at(variable, path)
