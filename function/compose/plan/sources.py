"""What a Plan reads from the cluster: required resources and EnvironmentConfigs."""

from dataclasses import dataclass

from function.compose.plan.expressions import ListOf, Reads
from function.step.notices import Place
from function.values.fieldpath import FieldPath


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
