"""A compiled input: immutable data, shared by every request with that input, and walked by the tools."""

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from function.compose.compiler import Mistake
from function.compose.errors import Place
from function.compose.nodes import Constant, Formula, ListOf, Node, Reads, Text
from function.input.transforms import Transform
from function.values import Json
from function.values.encode import Entries
from function.values.fieldpath import FieldPath
from function.values.merge import Merge
from function.values.wire import WireDocument

Operation: TypeAlias = Callable[[Json], Json]


class Side(enum.IntEnum):
    """An object that patches read or write. They read what is observed, and write what is desired."""

    XR = 0
    ENVIRONMENT = 1
    RESOURCE = 2

    @property
    def owner(self) -> str:
        """What goes before one of its paths in a message."""
        return ("the XR's ", "the environment's ", "")[self]


class WhenAbsent(enum.Enum):
    """What a patch does when its source is absent."""

    SKIP = enum.auto()
    REQUIRE = enum.auto()
    """Warn, and hold back the resource if it is new."""
    WAIT = enum.auto()
    """Hold back the resource if it is new. Otherwise warn, and keep the field's live value."""
    FAIL = enum.auto()


@dataclass(frozen=True, slots=True)
class Step:
    """One thing done to a patch's value: combining, a transform, or meeting a deferred mistake."""

    place: Place
    apply: Operation | Formula
    transform: Transform | None = None


@dataclass(frozen=True, slots=True)
class Patch:
    place: Place
    source: Side
    target: Side
    conditions: tuple[Formula, ...]
    from_paths: tuple[FieldPath, ...]
    expression: Formula | None
    """The source of a FromExpression patch, which has no paths."""
    combines: bool
    """Whether the first step takes the list of all the sources' values, rather than the one source's."""
    steps: tuple[Step, ...]
    to_path: FieldPath
    merge: Merge | None
    when_absent: WhenAbsent
    expands: bool
    """Whether `to_path` has wildcards."""
    may_match_nothing: bool
    """Whether a wildcard over an empty or absent list is fine."""
    writes_type: bool
    """Whether it may change the target's `apiVersion` or `kind`."""

    @property
    def formulas(self) -> list[Formula]:
        steps = (step.apply for step in self.steps)
        return [each for each in (*self.conditions, self.expression, *steps) if isinstance(each, Formula)]


@dataclass(frozen=True, slots=True)
class PatchSet:
    """Templates hold its patches already. This is for the tools."""

    place: Place
    name: str
    patches: tuple[Patch, ...]
    used: bool


@dataclass(frozen=True, slots=True)
class ReadinessCheck:
    place: Place
    path: FieldPath | None
    passes: Callable[[WireDocument], bool] | Formula


@dataclass(frozen=True, slots=True)
class ConnectionDetail:
    """Exactly one of `key`, `path`, `value` and `formula` is its source."""

    place: Place
    name: str
    key: str | None = None
    path: FieldPath | None = None
    value: bytes | None = None
    formula: Formula | None = None


@dataclass(frozen=True, slots=True)
class ForEach:
    items: Node
    key: Formula | None
    reads: Reads
    """What `items` reads."""


@dataclass(frozen=True, slots=True)
class Template:
    place: Place
    name: str
    base: dict[str, Json] | None
    body: Node | None
    """Its `template`."""
    kind: str | None
    """None unless it is written out."""
    condition: Formula | None
    for_each: ForEach | None
    resource_name: Constant | Text | None
    passing_names: bool
    """Whether its resources' names depend on what may be absent for a moment."""
    annotated: bool
    """Whether its resources carry its name, since theirs do not show whose they are."""
    depends_on: tuple[str, ...]
    allow_deletion: bool
    patches: tuple[Patch, ...]
    readiness_checks: tuple[ReadinessCheck, ...]
    connection_details: tuple[ConnectionDetail, ...]
    keeps_readiness: bool
    """Whether the readiness that an earlier step set stands."""
    work: int
    """The least that rendering one of its resources costs."""

    @property
    def defines(self) -> bool:
        """False if it only patches an earlier step's resource."""
        return self.base is not None or self.body is not None


@dataclass(frozen=True, slots=True)
class Requirement:
    place: Place
    texts: ListOf
    """The apiVersion, kind, name and namespace; then each label's key and value."""
    selects_many: bool
    has_namespace: bool
    literal_namespace: bool
    reads: Reads


@dataclass(frozen=True, slots=True)
class ConfigLabel:
    place: Place
    key: str
    value: str | FieldPath
    optional: bool = False


@dataclass(frozen=True, slots=True)
class ConfigSource:
    """Selects EnvironmentConfigs, by name or by labels."""

    place: Place
    name: str = ""
    labels: tuple[ConfigLabel, ...] = ()
    least: int = 0
    most: int | None = None
    order: FieldPath | None = None
    """None if only one may match."""


@dataclass(frozen=True, slots=True)
class Mutation:
    place: Place
    api_version: Callable[[str], object]
    kind: Callable[[str], object]
    name: Callable[[str], object]
    step_only: bool
    path: FieldPath
    value: Node
    reads: Reads
    """What `value` reads."""
    condition: Formula | None
    reason: str
    on_conflict: str


@dataclass(frozen=True, slots=True)
class ConnectionSecret:
    name: str = ""
    namespace: str = ""
    patches: tuple[Patch, ...] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    mistakes: tuple[Mistake, ...]
    """A Plan runs only if all of these are deferred."""
    warnings: tuple[Mistake, ...]
    identity: str
    """Tells this step from the pipeline's others."""
    corrected: bool
    """Whether the input has Patchwork's header."""
    ttl: int | None
    """In nanoseconds."""
    condition: Formula | None
    variables: Mapping[str, Formula]
    required: Mapping[str, Requirement]
    default_environment: dict[str, Json]
    config_sources: tuple[ConfigSource, ...]
    environment_patches: tuple[Patch, ...]
    templates: tuple[Template, ...]
    patch_sets: tuple[PatchSet, ...]
    by_name: Mapping[str, Template]
    status: Node | None
    connection_secret: ConnectionSecret
    mutations: tuple[Mutation, ...]
    pause_conflict: str
    formulas: tuple[Formula, ...]
    """Every expression, wherever it stands."""
    kind_guard: str
    crd_guard: str
    stamps: bool
    is_dynamic: bool
    """False if it holds nothing but what the Go function has, so that running can skip the rest."""
    can_wait: bool
    writes_environment: bool
    encoded: Entries
    """The bytes of the templates' constant fields, for an Encoder."""

    @property
    def follows_go(self) -> bool:
        """Whether it has the Go function's header, and something in it that the Go function would run."""
        return not self.corrected and bool(self.templates or self.environment_patches)
