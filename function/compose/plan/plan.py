"""The whole of a compiled input."""

from collections.abc import Mapping
from dataclasses import dataclass

from function.compose.plan.expressions import Expression, Node
from function.compose.plan.mutations import Default, Mutation
from function.compose.plan.outcomes import StatusCondition, Validation
from function.compose.plan.patches import Patch, PatchSet
from function.compose.plan.resources import ConnectionSecret, Template
from function.compose.plan.sources import Requirement
from function.step.environment import ConfigSource
from function.step.notices import Mistake, Place
from function.values import Json
from function.values.fieldpath import FieldPath
from function.values.proto.encode import Entries


@dataclass(frozen=True, slots=True)
class Plan:
    mistakes: tuple[Mistake, ...]
    """A Plan runs only if all of these are deferred."""
    warnings: tuple[Mistake, ...]
    identity: str
    """A hash of the input, which tells this step from the others in the pipeline."""
    has_our_header: bool
    """For the tools. The runtime goes by the flags below."""
    keeps_published_details: bool
    """Whether a connection detail whose source is absent keeps its published value."""
    reserves_secret_name: bool
    """Whether it is fatal to give a resource the name of the connection Secret."""
    inherits_secret: bool
    """Whether the connection Secret keeps the name that an earlier step gave it."""
    resets_xr_readiness: bool
    """Whether the readiness that an earlier step gave the XR is forgotten."""
    clears_waiting: bool
    """Whether a `Composed` condition that an earlier revision left False is set again."""
    required_patches_wait: bool
    """Whether a required environment patch waits for a source that may yet come, and is not fatal."""
    knows_built_in_kinds: bool
    """Whether one of Kubernetes' own kinds, with no readiness checks, is ready when it is healthy."""
    refuses_duplicates: bool
    """Whether two resources with one kind and name are fatal."""
    warns_of_secret_namespace: bool
    ttl: int | None
    """In nanoseconds."""
    condition: Expression | None
    variables: Mapping[str, Expression]
    required: Mapping[str, Requirement]
    default_environment: dict[str, Json]
    config_sources: tuple[ConfigSource, ...]
    environment_patches: tuple[Patch, ...]
    validations: tuple[Validation, ...]
    defaults: tuple[Default, ...]
    templates: tuple[Template, ...]
    patch_sets: tuple[PatchSet, ...]
    by_name: Mapping[str, Template]
    status: Node | None
    status_conditions: tuple[StatusCondition, ...]
    composes_usages: bool
    connection_secret: ConnectionSecret
    mutations: tuple[Mutation, ...]
    pause_conflict: str
    expressions: tuple[Expression, ...]
    """Every expression. From their places and `sources`, `diff` learns what each part of the input reads."""
    kind_guard: str
    external_name_guard: str
    crd_guard: str
    keeps_protected: bool
    sets_metadata: bool
    is_dynamic: bool
    """False if it uses only the features of function-patch-and-transform, so that a run can skip the others."""
    can_wait: bool
    """Whether it sets `Composed` even when nothing waits."""
    writes_environment: bool
    environment_targets: Mapping[Place, FieldPath]
    """Where each patch to the environment writes. Empty if the context must be just function-patch-and-transform's."""
    encoded: Entries
    """The bytes of the templates' constant fields, for an Encoder."""
