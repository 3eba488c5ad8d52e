"""Puts XRs with the same change together. The same means the same fields of the same resources, whatever the values."""

from collections.abc import Iterable

from function.tools.diff.model import Action, Effect, Group
from function.tools.report.field_changes import ABSENT, same


def grouped(effects: Iterable[tuple[str, Effect]]) -> list[Group]:
    """The most severe first, then the largest. XRs to which nothing happens are left out."""
    groups: dict[object, Group] = {}
    for xr, effect in effects:
        if effect.differs or effect.warnings:
            group = groups.setdefault(_shape(effect), Group(effect, []))
            group.xrs.append(xr)
            _note_variation(group, effect)
    return sorted(groups.values(), key=_urgency)


def _shape(effect: Effect) -> object:
    changes = tuple(
        (each.action, each.name, each.kind, each.detail, *((p, a is ABSENT, b is ABSENT) for p, a, b in each.fields))
        for each in effect.changes
    )
    return changes, tuple((each.severity, each.location) for each in effect.errors + effect.warnings)


def _note_variation(group: Group, effect: Effect) -> None:
    first = group.effect
    group.messages_vary |= (first.errors, first.warnings) != (effect.errors, effect.warnings)
    for shown, other in zip(first.changes, effect.changes, strict=True):
        for one, two in zip(shown.fields, other.fields, strict=True):
            if not (same(one.old, two.old) and same(one.new, two.new)):
                group.varying.add((shown.name, one.path))


def _urgency(group: Group) -> tuple[bool, int, int]:
    gravest = min((change.action.rank for change in group.effect.changes), default=len(Action))
    return not group.effect.unsafe, gravest, -len(group.xrs)
