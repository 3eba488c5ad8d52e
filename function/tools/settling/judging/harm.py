"""What a mishap does to the live resources."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from function.tools.pipeline.runner import Outcome
from function.tools.report.field_changes import ABSENT, FieldChange, changes, same
from function.tools.report.problems import Location
from function.tools.report.simulation_rules import CHANGES, DELETES
from function.tools.samples.trees import general, value_at
from function.tools.settling.judging.doubts import Doubts
from function.tools.settling.judging.flaws import Flaw, Lines
from function.tools.settling.judging.gates import gate_of
from function.tools.settling.judging.unrest import unrest
from function.tools.settling.mishaps import DELETED, Mishap
from function.tools.settling.settler import Settlement
from function.tools.settling.stand_in.storing import Stored, apply
from function.values.fieldpath import format_path
from function.values.hints import name_some, printable, quote


def harm(rest: Settlement, mishap: Mishap, lines: Lines) -> Iterator[Flaw]:
    """`rest` is at rest, and `lines` are those of its last outcome."""
    played, doubt = rest.trial.play(mishap, rest), Doubts(rest.trial, rest.last).about_harm
    live = {name: each for name, each in rest.world.resources.items() if Mishap(DELETED, name) != mishap}
    traced = cache(lambda: rest.trial.play(mishap, rest, traced=True))
    for index, outcome in enumerate(played.outcomes):
        by_place: dict[tuple[Location, str], list[str]] = {}
        for name in (each for each in outcome.deleted if live.pop(each, None)):
            again = traced().outcomes[index : index + 1]
            gate = gate_of(name, rest.last.outcome(), again[0]) if again else None
            by_place.setdefault((gate or lines.of(name), name * (not lines.is_exact(name))), []).append(name)
        for (location, detail), names in by_place.items():
            message = f"when {mishap}, Crossplane DELETES resource{'s' * (len(names) > 1)} {name_some(names)}."
            yield Flaw(DELETES, location, message, doubt, detail, mishap)
        for name, before in live.items():
            for change in _changes(before, outcome, name):
                end = played.world.resources.get(name)
                is_undone = end and same(value_at(end.value, change.path), change.old)
                # What is made anew has a new id or password, which its users should follow.
                if mishap.kind == DELETED and change.new is not ABSENT and not is_undone:
                    continue
                what = "loses" if change.new is ABSENT else "gets another"
                message = f"when {mishap}, resource {quote(name)} {what} {printable(format_path(change.path))}."
                detail = "" if lines.is_exact(name) else f"{name} {general(change.path)}"
                yield Flaw(CHANGES, lines.of(name, change.path), message, doubt, detail, mishap)
    if not played.is_at_rest or played.world != rest.world:
        known = {each.key for each in unrest(rest)}
        for flaw in unrest(traced()):
            if flaw.key not in known:
                yield replace(flaw, message=f"after {mishap}: {flaw.message}", mishap=mishap)


def _changes(before: Stored, outcome: Outcome, name: str) -> Iterator[FieldChange]:
    if name in outcome.resources and (after := apply(outcome.resources[name], before)) is not before:
        for each in changes(before.value, after.value):
            if each.old is not ABSENT and each.path[:2] != ("metadata", "managedFields"):
                yield each
