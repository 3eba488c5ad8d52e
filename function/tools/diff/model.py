"""What a comparison finds, as data."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from function.tools.report.field_changes import FieldChange
from function.tools.report.problems import Problem


class Action(Enum):
    """The most severe first, which is the order in which they are shown."""

    DELETED = "deleted"
    KIND = "changed in kind"
    GROUP = "changed in group"
    EXTERNAL_NAME = "changed in external name"
    MAYBE_DELETED = "perhaps deleted"
    STUCK = "left waiting"
    KEPT = "kept"
    WAITS = "waiting"
    CREATED = "created"
    CHANGED = "changed"
    UNSURE = "not fully compared"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def loses(self) -> bool:
        """Whether a live object is lost, or may be, or no longer follows its XR."""
        return self.rank <= Action.STUCK.rank


_RANKS = {action: rank for rank, action in enumerate(Action)}


@dataclass(frozen=True)
class Change:
    action: Action
    # The name in the pipeline. Empty for the XR itself.
    name: str
    kind: str = ""
    detail: str = ""
    fields: tuple[FieldChange, ...] = ()


@dataclass
class Effect:
    """What going from OLD to NEW does to one XR."""

    changes: list[Change] = field(default_factory=list)
    # Why NEW applies nothing.
    errors: list[Problem] = field(default_factory=list)
    # Those that OLD does not raise.
    warnings: list[Problem] = field(default_factory=list)
    # Whether a value may have been made of a secret, which only a traced run can tell.
    near_secrets: bool = False

    @property
    def differs(self) -> bool:
        return bool(self.changes or self.errors)

    @property
    def unsafe(self) -> bool:
        """An error counts, since it may hide a deletion."""
        return bool(self.errors) or any(change.action.loses for change in self.changes)


@dataclass
class Group:
    """XRs with the same change. `effect` has the values of the first."""

    effect: Effect
    xrs: list[str]
    # The resource and path of each field whose values are not the same for all.
    varying: set[tuple[str, object]] = field(default_factory=set)
    messages_vary: bool = False


@dataclass
class Report:
    groups: list[Group]
    total: int
    notes: list[str] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def fails(self, *, only_on_loss: bool) -> bool:
        return any(group.effect.unsafe if only_on_loss else group.effect.differs for group in self.groups)

    def tally(self) -> list[tuple[Action, int]]:
        """The number of resources for each action."""
        counts: Counter[Action] = Counter()
        for group in self.groups:
            # A change without a kind may be a remark on a resource that is counted already.
            counted = {(each.action, each.name) for each in group.effect.changes if each.kind}
            for change in group.effect.changes:
                if change.name and (change.kind or (change.action, change.name) not in counted):
                    counts[change.action] += len(group.xrs)
        return [(action, counts[action]) for action in Action if counts[action]]
