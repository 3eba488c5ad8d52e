"""The whole of a compiled input."""

from collections.abc import Mapping
from dataclasses import dataclass

from function.compose.plan.expressions import Formula, Node
from function.compose.plan.mistakes import Mistake
from function.compose.plan.mutations import Mutation
from function.compose.plan.patches import Patch, PatchSet
from function.compose.plan.resources import ConnectionSecret, Template
from function.compose.plan.sources import ConfigSource, Requirement
from function.values import Json
from function.values.proto.encode import Entries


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
