"""A compiled input: immutable data, shared by every request with that input, and walked by the tools."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from function.compose.compiler import Mistake
from function.compose.errors import Place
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


class WhenAbsent(enum.Enum):
    """What a patch does when its source is absent."""

    SKIP = enum.auto()
    REQUIRE = enum.auto()
    """Hold back the resource if it is new, else warn."""
    FAIL = enum.auto()


@dataclass(frozen=True, slots=True)
class Step:
    """One thing done to a patch's value: combining, a transform, or meeting a deferred mistake."""

    place: Place
    apply: Operation
    transform: Transform | None = None


@dataclass(frozen=True, slots=True)
class Patch:
    place: Place
    source: Side
    target: Side
    from_paths: tuple[FieldPath, ...]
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


@dataclass(frozen=True, slots=True)
class ReadinessCheck:
    place: Place
    path: FieldPath | None
    passes: Callable[[WireDocument], bool]


@dataclass(frozen=True, slots=True)
class ConnectionDetail:
    """Exactly one of `key`, `path` and `value` is its source."""

    place: Place
    name: str
    key: str | None = None
    path: FieldPath | None = None
    value: bytes | None = None


@dataclass(frozen=True, slots=True)
class Template:
    place: Place
    name: str
    base: dict[str, Json] | None
    patches: tuple[Patch, ...]
    readiness_checks: tuple[ReadinessCheck, ...]
    connection_details: tuple[ConnectionDetail, ...]
    keeps_readiness: bool
    """Whether the readiness that an earlier step set stands."""
    work: int
    """The least that rendering it costs."""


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
    environment_patches: tuple[Patch, ...]
    templates: tuple[Template, ...]
    connection_secret: ConnectionSecret
    reserves_secret_name: bool
    """Whether a template may not have the connection Secret's name. In Go, the Secret replaces it."""
    writes_environment: bool
    encoded: Entries
    """The bytes of the bases' fields, for an Encoder."""
    kind_guard: str
    stamps: bool
    keeps_xr_readiness: bool
    """Whether the readiness that an earlier step gave the XR stands."""
