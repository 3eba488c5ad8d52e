"""Every flaw that one XR shows."""

from collections.abc import Iterable

from function.tools.pipeline.runner import Outcome
from function.tools.settling.judging.flaws import Flaw, Lines
from function.tools.settling.judging.harm import harm
from function.tools.settling.judging.output import invalid_output
from function.tools.settling.judging.unrest import unrest
from function.tools.settling.mishaps import Mishap, mishaps_for
from function.tools.settling.settler import Settlement


def flaws_of(settlement: Settlement, mishaps: Iterable[Mishap] | None = None) -> list[Flaw]:
    """Each once, with the smallest mishap that shows it. Without `mishaps`, all are played."""
    flaws = [*unrest(settlement), *invalid_output(settlement)]
    if settlement.is_at_rest and isinstance(outcome := settlement.last.result, Outcome) and outcome.steps:
        lines = Lines(outcome, settlement.trial.settler.pipeline.composition.document.at("spec", "pipeline").location)
        possible = mishaps_for(settlement.last.state.observed)
        for mishap in possible if mishaps is None else (each for each in mishaps if each in possible):
            flaws += harm(settlement, mishap, lines)
    once: dict[object, Flaw] = {}
    for flaw in sorted(flaws, key=lambda each: bool(each.doubt)):
        once.setdefault(flaw.key, flaw)
    return list(once.values())
