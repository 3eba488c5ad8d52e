"""An explanation as data, which the text, the JSON and the graph are drawn from."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from function.tools.report.problems import Location
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import WILDCARD, Segment

Path: TypeAlias = tuple[Segment, ...]
State: TypeAlias = Literal["", "ready", "not ready", "new", "kept", "held back", "switched off", "removed", "deleted"]

XR, ENVIRONMENT = "xr", "environment"
CROSSPLANE, FUNCTION, GIVEN, CONFIG = "Crossplane", "function", "given", "EnvironmentConfig"
"""Causes besides those of a Trace."""


@dataclass
class Reading:
    """One thing that a value was made from, or passed through."""

    role: Literal["from", "reads", "expression", "transform", "condition", "touches"]
    """What a value only `touches` is never shown. It counts for the graph, and in deciding what is secret."""
    label: str
    value: Json = ABSENT
    node: str = ""
    """Whose data it is: `xr`, `environment`, `context`, `required.NAME` or `resources.TEMPLATE`."""
    source: str = ""
    """For a value of the environment, the EnvironmentConfig that gave it."""
    source_location: Location | None = None

    @property
    def placed_source(self) -> str:
        at = self.source_location
        return f"{self.source}, {at.file}:{at.line}" if at else self.source


@dataclass
class Origin:
    """What gave a field a value."""

    cause: str
    step: str = ""
    location: Location | None = None
    detail: str = ""
    readings: list[Reading] = field(default_factory=list)
    value: Json = ABSENT
    secret: bool = False
    """Whether it wrote to a Secret's data."""


@dataclass
class Field:
    """A leaf: a scalar, or an empty map or list."""

    path: Path
    origin: Origin
    overwrote: list[Origin]
    """The latest first."""


@dataclass
class Note:
    """Something that did not happen, and why."""

    kind: Literal[
        "skipped", "left out", "removed", "waiting", "kept", "not ready", "switched off", "missing", "invalid"
    ]
    message: str
    path: Path | None = None
    """None if it is about the whole resource."""
    location: Location | None = None
    readings: list[Reading] = field(default_factory=list)
    secret: bool = False


@dataclass
class Subject:
    """A composed resource, the XR or the environment."""

    name: str
    node: str
    """As a Reading's. The resources of one template share it."""
    kind: str = ""
    state: State = ""
    fields: list[Field] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def node_of(template: str) -> str:
    return f"resources.{template}"


def node_read(path: Path) -> str:
    """The node of a path that starts with one of an expression's variables."""
    match path:
        case ("resources" | "connections", name, *_) | ("observed" | "desired", "resources", name, *_):
            return node_of(str(name))
        case ("required", name, *_):
            return f"required.{name}"
        case ("observed" | "desired", "composite", *_):
            return XR
    return str(path[0]) if path[:1] in ((XR,), (ENVIRONMENT,), ("context",)) else ""


def overlap(one: Path, other: Path) -> bool:
    """Whether one path is at or inside the other. Either may have wildcards."""
    return all(ours == theirs or WILDCARD in (ours, theirs) for ours, theirs in zip(one, other, strict=False))


def within(path: Path, pattern: Path) -> bool:
    return len(path) >= len(pattern) and overlap(path, pattern)
