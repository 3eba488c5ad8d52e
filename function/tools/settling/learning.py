"""Teaches the stand-in which fields the steps read, and what values they need there."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from function.compose.runtime.state import Run
from function.tools.files.documents import Document
from function.tools.pipeline.objects.placeholders import has_placeholder
from function.tools.pipeline.reconciling import ClusterState, Reconcile
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError
from function.tools.samples.trees import value_at
from function.tools.settling.reads import LiveRead, PlannedReads, answers_of, live_read_of, template_reads, unmet_reads
from function.tools.settling.stand_in.cluster import StandIn, World
from function.tools.settling.stand_in.guesses import CONNECTION, shaped_like_its_name
from function.tools.settling.stand_in.providers import CONDITIONS, is_providers
from function.tools.settling.states import GoodStates
from function.values.document import ABSENT
from function.values.fieldpath import format_path

_MOST_LESSONS, _MOST_SUSPECTS = 40, 8


class Learner:
    """For one XR. `reconcile` runs the traced pipeline once."""

    def __init__(
        self,
        xr: Document,
        stand_in: StandIn,
        reads: PlannedReads,
        good_states: GoodStates,
        reconcile: Callable[[ClusterState, int], Reconcile],
    ) -> None:
        self._xr, self._stand_in, self._reconcile = xr, stand_in, reconcile
        self._reads, self._good_states = reads, good_states
        self._planned: set[str] = set()
        self._hopeless: set[str] = set()

    def reconcile(self, world: World, number: int) -> Reconcile:
        """Runs the same reconcile again until the stand-in has given all that the steps read."""
        for name in world.resources.keys() - self._planned:
            self._planned.add(name)
            self._grant(self._reads.of(name, replace(self._xr, value=world.resources[name].value)))
        last = self._reconcile(self._stand_in.state(world), number)
        for _ in range(_MOST_LESSONS if world.resources else 0):
            if self._grant([*unmet_reads(last.result, last.state.observed), *self._states(last), *self._shapes(last)]):
                last = self._reconcile(self._stand_in.state(world), number)
            elif isinstance(last.result, FatalError) and (better := self._with_other_type(world, last, last.result)):
                last = better
            else:
                break
        return last

    def _states(self, last: Reconcile) -> list[LiveRead]:
        """For each state that was read and is a placeholder, the good one that a step compares it with."""
        states, observed = self._good_states, last.state.observed
        if not states:
            return []
        read = [need for name, each in observed.items() for need in self._reads.of(name, each)]
        read += filter(None, map(live_read_of, sorted(template_reads(last.result).found, key=repr)))
        return [
            replace(each, value=state)
            for each in read
            if (state := states.at(each.path))
            and each.resource in observed
            and has_placeholder(value_at(observed[each.resource].value, each.path))
        ]

    def _shapes(self, last: Reconcile) -> list[LiveRead]:
        """An expression waits for a part that a placeholder does not have, as in `arn.split(':')[4]`."""
        runs = (answer.run for _, answer in answers_of(last.result))
        waits = [str(wait.error) for run in runs if isinstance(run, Run) for wait in run.waits]
        return [
            replace(need, value=shaped)
            for name, each in (last.state.observed.items() if waits else ())
            for need in self._reads.of(name, each)
            if (shaped := shaped_like_its_name(name, need.path))
            and has_placeholder(value_at(each.value, need.path))
            and any(f"{format_path(need.path)}.split(" in wait for wait in waits)
        ]

    def _grant(self, needs: list[LiveRead]) -> bool:
        needs = [
            each
            for each in needs
            if is_providers(each.path)
            or each.path[0] == CONNECTION
            or (each.path[:2] == CONDITIONS and each.value is not ABSENT and len(each.path) == 3)
        ]
        return sum(self._stand_in.guesses.add(each.resource, each.path, each.value) for each in needs) > 0

    def _with_other_type(self, world: World, failed: Reconcile, error: FatalError) -> Reconcile | None:
        """A placeholder is a string, and a step may have failed because it needs a list, a map or a number there."""
        if str(error) in self._hopeless:
            return None
        self._hopeless.add(str(error))
        guesses, read = self._stand_in.guesses, [*filter(None, map(live_read_of, template_reads(error).last))]
        suspects = [
            (name, path)
            for name, guess in guesses.by_resource.items()
            for path in reversed(guess)
            if guess[path] is ABSENT and path[0] == "status" and name in world.resources
        ]
        suspects.sort(
            key=lambda each: (
                not any(need.resource == each[0] and each[1][: len(need.path)] == need.path for need in read),
                str(each[1][-1]) not in str(error),
            )
        )
        for name, path in islice(suspects, _MOST_SUSPECTS):
            for _ in guesses.other_types(name, path):
                other = self._reconcile(self._stand_in.state(world), failed.number)
                if isinstance(other.result, Outcome) or _reached(other.result) > _reached(error):
                    return other
        return None


def _reached(error: FatalError) -> tuple[int, int]:
    location = error.problems[-1].location
    return (location.line or 0, location.column or 0) if location else (0, 0)
