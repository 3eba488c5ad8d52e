"""Finds edits that rendering cannot show, mostly because they read data that is not given.

Such parts are compared as they are written.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from function.compose.plan.reads import RESOURCES, VARIABLES, Source
from function.kube.objects import ALLOW_DELETION, TEMPLATE_ANNOTATION
from function.tools.diff.effects import outside
from function.tools.diff.effects.resources import is_protected
from function.tools.diff.model import Action, Change
from function.tools.diff.outlining.outline import Outline
from function.tools.diff.outlining.parts import Part
from function.tools.diff.side import Live
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import waits
from function.values.document import Document

_RENAMED = "a new object may get another name or namespace; one that exists keeps its own"
_REORDERED = "its dependsOn is edited, which shows only while it is new"
_REGENERATED = "its generate is edited, which affects only values that are made afterwards"
_LIVE = "live data that is not given"
_OUTSIDE = "an environment, context or required resource that is not given: pass it with -e or --context-values"


@dataclass(frozen=True)
class _Edit:
    """What the edited parts of one template read, in OLD and in NEW."""

    old: frozenset[Source] = frozenset()
    new: frozenset[Source] = frozenset()

    @classmethod
    def between(cls, old: list[Part], new: list[Part]) -> "_Edit":
        def reading(source: Source, parts: list[Part]) -> list[str]:
            return [part.text for part in parts if source in part.reads]

        one, two = (Part.joined(each).reads for each in (old, new))
        edited = {each for each in one | two if each.root != VARIABLES and reading(each, old) != reading(each, new)}
        return cls(one & edited, two & edited)


@dataclass(frozen=True)
class _Edits:
    existence: _Edit
    may_delete: bool
    fields: _Edit
    conditional: _Edit
    external_name: _Edit = field(default_factory=_Edit)


class Runs:
    """One XR's runs through OLD and NEW, and the data that they were not given."""

    def __init__(self, before: Outcome, after: Outcome, given: Live, live: Live, context: Collection[str]) -> None:
        self._before, self._after, self._given, self._live, self._context = before, after, given, live, context

    def template_of(self, name: str) -> str:
        resource = self._after.resources.get(name) or self._before.resources.get(name)
        return str(resource["metadata"]["annotations"].get(TEMPLATE_ANNOTATION, name)) if resource else name

    @cached_property
    def rendered(self) -> set[str]:
        """The templates that both render."""
        return set(map(self.template_of, self._before.resources.keys() & self._after.resources.keys()))

    def may_exist(self, template: str) -> bool:
        return not (self._given and template) or template in self._existing or template in self._waiting

    def may_release(self, template: str) -> bool:
        """Whether `protect` may fail to keep one of its resources."""
        own = [each for name, each in self._live.items() if self.template_of(name) == template]
        is_released = Document(self._after.given).text(ALLOW_DELETION)
        return bool(is_released) or not all(is_protected(each.value) for each in own)

    def lacking(self, template: str, edit: _Edit, *, deleting: bool = False) -> str:
        """What the edit reads and is not given, in words. If -o is given, only NEW decides what is deleted."""
        sides = [(edit.new, self._after)] + ([] if deleting and self._given else [(edit.old, self._before)])
        if any(each.root not in outside.ROOTS and self._lacks_live(template, each) for each in edit.old | edit.new):
            return _LIVE
        for reads, outcome in sides:
            if any(each.root in outside.ROOTS and outside.is_missing(each, outcome, self._context) for each in reads):
                return _OUTSIDE
        return _LIVE if template in self._waiting and edit.old | edit.new else ""

    def _lacks_live(self, template: str, source: Source) -> bool:
        if not self._given or template in self._old_not_given:
            return True
        if not template and source.root != RESOURCES:
            return bool(self._not_given)
        return any(source.overlaps(Source(RESOURCES, each)) for each in self._not_given)

    @cached_property
    def _existing(self) -> set[str]:
        return set(map(self.template_of, self._live))

    @cached_property
    def _waiting(self) -> set[str]:
        return {self.template_of(wait["resource"]) for each in (self._before, self._after) for wait in waits(each)}

    @cached_property
    def _old_not_given(self) -> set[str]:
        """The templates with a resource that OLD renders, and that is not given."""
        return set(map(self.template_of, self._before.resources.keys() - self._given.keys()))

    @cached_property
    def _not_given(self) -> set[str]:
        return self._old_not_given | set(map(self.template_of, self._after.resources.keys() - self._given.keys()))


class BlindSpots:
    def __init__(self, old: Mapping[str, Outline], new: Mapping[str, Outline]) -> None:
        kept = [name for name in old if name in new]
        self._added = new.keys() - old.keys()
        self._renamed = [name for name in kept if old[name].naming != new[name].naming]
        self._regenerated = [
            name
            for name in kept
            if any(new[name].generated.get(key, how) != how for key, how in old[name].generated.items())
        ]
        self._reordered = [name for name in kept if old[name].depends_on != new[name].depends_on]
        self._protected = {
            name for name in old if new[""].keeps_protected and _stays_protected(old[name], new.get(name))
        }
        edited = [name for name in {**old, **new} if old.get(name) != new.get(name)]
        self._edits = {name: _edits(old.get(name), new.get(name)) for name in edited}

    def of(self, runs: Runs, found: list[Change]) -> Iterator[Change]:
        yield from (Change(Action.CHANGED, name, detail=_RENAMED) for name in self._renamed)
        yield from (Change(Action.CHANGED, name, detail=_REGENERATED) for name in self._regenerated)
        reported = {runs.template_of(change.name) for change in found if change.action.loses}
        reported |= self._added & {runs.template_of(change.name) for change in found}
        for name, edits in self._edits.items():
            if name not in reported and (change := self._uncertain_change(name, edits, runs)):
                yield change

    def _uncertain_change(self, name: str, edits: _Edits, runs: Runs) -> Change | None:
        may_delete = edits.may_delete and (name not in self._protected or runs.may_release(name))
        if may_delete and runs.may_exist(name) and (lack := runs.lacking(name, edits.existence, deleting=True)):
            return Change(Action.MAYBE_DELETED, name, detail=f"whether it exists depends on {lack}")
        if runs.may_exist(name) and (lack := runs.lacking(name, edits.external_name)):
            return Change(Action.EXTERNAL_NAME, name, detail=f"it may: an edited part that sets it reads {lack}")
        if lack := runs.lacking(name, edits.existence):
            return Change(Action.UNSURE, name, detail=f"whether it is created depends on {lack}")
        conditional = _Edit() if name in runs.rendered else edits.conditional
        if lack := runs.lacking(name, edits.fields) or runs.lacking(name, conditional):
            return Change(Action.UNSURE, name, detail=f"an edited part reads {lack}")
        return Change(Action.UNSURE, name, detail=_REORDERED) if name in self._reordered else None


def _edits(old: Outline | None, new: Outline | None) -> _Edits:
    one, two = ([each.existence] if each else [] for each in (old, new))
    if not (old and new):
        return _Edits(_Edit.between(one, two), bool(old), _Edit(), _Edit())
    # With allowDeletion, an unchanged condition may delete what was kept until now.
    if new.allows_deletion and not old.allows_deletion:
        two.append(new.existence)
    fields, conditional = _Edit.between(old.fields, new.fields), _Edit.between(old.conditional, new.conditional)
    external_name = _Edit.between(old.external_name, new.external_name)
    return _Edits(_Edit.between(one, two), not _cannot_delete(old, new), fields, conditional, external_name)


def _stays_protected(old: Outline, new: Outline | None) -> bool:
    return old.protected and (new is None or (new.protected and old.types == new.types))


def _cannot_delete(old: Outline, new: Outline) -> bool:
    """Whether they are the same resources, and no condition or loop of NEW can delete them."""
    same = old.single == new.single and old.types == new.types
    return same and (not new.conditions or (new.transient and not new.allows_deletion))
