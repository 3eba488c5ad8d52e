"""Runs what `render` and `explain` were given: once, or until it is at rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from function.tools.pipeline.inputs import FailedRunError, Inputs
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError, Problem
from function.tools.schemas.catalog import Schemas
from function.tools.settling.stand_in.given import Given
from function.values.hints import did_you_mean, quote


@dataclass(frozen=True)
class Settling:
    """`--settle` and `--recursive`, which implies it."""

    is_on: bool = False
    recursive: Sequence[str] = ()

    def __bool__(self) -> bool:
        return self.is_on or bool(self.recursive)


@dataclass
class Ending:
    outcome: Outcome
    """The last, traced."""
    nested: list[Outcome] = field(default_factory=list)
    story: list[str] = field(default_factory=list)
    troubles: list[Problem] = field(default_factory=list)
    """Why it is not at rest, complete and ready."""
    earlier: list[Outcome] = field(default_factory=list)
    """Every reconcile before the last, nested XRs' too. One may have generated a secret that the last only keeps."""


def run(inputs: Inputs, settling: Settling, schemas: Schemas) -> Ending:
    """Raises FailedRunError for a fatal result that stays."""
    loaded = inputs.load(tracing=True)
    given, pipeline = Given().add(loaded.observed), loaded.pipeline
    ending, doubt = Ending(Outcome({})), ""
    if settling:
        # Loading these takes longer than one reconcile.
        from function.tools.settling.judging.doubts import Doubts
        from function.tools.settling.nesting import with_nested
        from function.tools.settling.settler import Settler
        from function.tools.settling.story import story, troubles

        settler = with_nested(Settler(pipeline, schemas, loaded.context), settling.recursive)
        settlement = settler.settle(loaded.xr, given)
        last, nested = settlement.last, [each for _, each in settlement.nested()]
        unmet = {name: layers[0] for name, layers in given.overlays.items() if not settlement.trial.has_existed(name)}
        ending.nested = [each.last.result for each in nested if isinstance(each.last.result, Outcome)]
        ending.earlier = [outcome for each in (settlement, *nested) for outcome in each.outcomes[:-1]]
        ending.story, ending.troubles = list(story(settlement)), troubles(settlement)
        if isinstance(last.result, FatalError) and last.state.observed:
            doubt = Doubts(settlement.trial, last).about_failure(last.result)
    else:
        last, unmet = given.observe(
            loaded.xr,
            lambda observed, others, number: pipeline.run(loaded.xr, observed, loaded.context, number, others),
        )
    if isinstance(last.result, FatalError):
        known = [each.value for each in (*loaded.others, *loaded.observed, *last.state.observed.values())]
        *before, final = last.result.problems
        final = replace(final, message=f"{final.message}\n  {doubt}") if doubt else final
        raise FailedRunError(*loaded.warnings, *before, final, given=known, story=ending.story)
    ending.outcome = replace(last.result, updated=None) if settling else last.result
    ending.outcome.warnings[:0] = loaded.warnings + [
        part.warning(
            f"no reconcile renders {quote(name)}, so it is not observed.{did_you_mean(name, last.result.resources)}"
        )
        for name, part in unmet.items()
    ]
    return ending
