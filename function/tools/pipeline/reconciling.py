"""Reconciles an XR again and again. The caller says what happens to the cluster in between."""

from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass
from itertools import count

from function.tools.files.documents import Document
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError


@dataclass(frozen=True)
class ClusterState:
    """What a reconcile finds in the cluster."""

    xr: Document
    observed: dict[str, Document]
    """By name in the pipeline."""
    others: tuple[Document, ...] = ()
    """Objects that a step may ask for, such as connection Secrets."""


@dataclass(frozen=True)
class Reconcile:
    number: int
    """From 1."""
    state: ClusterState
    result: Outcome | FatalError

    def outcome(self) -> Outcome:
        """Raises the fatal result, if there is one."""
        if isinstance(self.result, FatalError):
            raise self.result
        return self.result


def reconciles_before(observed: Sized) -> int:
    """What exists was made by an earlier reconcile, whose random values must not come up again."""
    return int(len(observed) > 0)


def reconciles(
    run: Callable[[ClusterState, int], Outcome],
    state: ClusterState,
    between: Callable[[Reconcile], ClusterState | None],
    *,
    limit: int | None = None,
    first: Outcome | None = None,
    after: int | None = None,
) -> Iterator[Reconcile]:
    """Yields each reconcile, until `between` gives no next state or there have been `limit` of them.

    A fatal result does not end the loop, since Crossplane tries again too. `first` is the outcome for `state`, if the
    caller already has it. `run` gets the number for `Pipeline.run`, which counts on from `after`.
    """
    earlier = first.reconcile - 1 if first else reconciles_before(state.observed) if after is None else after
    for number in count(1):
        try:
            reconcile = Reconcile(number, state, first if first and number == 1 else run(state, earlier + number))
        except FatalError as error:
            reconcile = Reconcile(number, state, error)
        yield reconcile
        if number == limit or (following := between(reconcile)) is None:
            return
        state = following
