"""Compiled resource templates."""

from collections.abc import Callable
from dataclasses import dataclass

from function.compose.plan.expressions import Constant, Expression, Node, Reads, Text
from function.compose.plan.patches import Patch
from function.step.notices import Place
from function.values import Json
from function.values.fieldpath import FieldPath
from function.values.proto.wire import WireDocument


@dataclass(frozen=True, slots=True)
class ReadinessCheck:
    place: Place
    path: FieldPath | None
    passes: Callable[[WireDocument], bool] | Expression


@dataclass(frozen=True, slots=True)
class ConnectionDetail:
    """Exactly one of `key`, `path`, `value` and `expression` is its source."""

    place: Place
    name: str
    key: str | None = None
    path: FieldPath | None = None
    value: bytes | None = None
    expression: Expression | None = None


@dataclass(frozen=True, slots=True)
class ForEach:
    items: Node
    key: Expression | None
    reads: Reads
    """What `items` reads."""


@dataclass(frozen=True, slots=True)
class GeneratedKey:
    place: Place
    name: str
    length: int
    alphabet: str


@dataclass(frozen=True, slots=True)
class Template:
    place: Place
    name: str
    base: dict[str, Json] | None
    body: Node | None
    """Its `template`."""
    kind: str | None
    """None if it is absent or computed."""
    is_secret: bool
    """Whether it is a Secret, or wraps one."""
    condition: Expression | None
    for_each: ForEach | None
    resource_name: Constant | Text | None
    transient_names: bool
    """Whether its resources' names depend on transient data."""
    annotated: bool
    """Whether its resources are annotated with its name, because their own names differ from it."""
    depends_on: tuple[str, ...]
    allow_deletion: bool
    protect: bool
    generated: tuple[GeneratedKey, ...]
    patches: tuple[Patch, ...]
    readiness_checks: tuple[ReadinessCheck, ...]
    connection_details: tuple[ConnectionDetail, ...]
    keeps_readiness: bool
    """Whether the readiness that an earlier step set is kept."""
    work: int
    """The least that rendering one of its resources costs."""

    @property
    def defines(self) -> bool:
        """False if it only patches an earlier step's resource."""
        return self.base is not None or self.body is not None


@dataclass(frozen=True, slots=True)
class ConnectionSecret:
    name: str = ""
    namespace: str = ""
    patches: tuple[Patch, ...] = ()
