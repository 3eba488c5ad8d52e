import pytest

from function.tools.pipeline.reconciling import ClusterState, reconciles
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import FatalError, Problem

START = ClusterState(None, {})


def run(state, number):
    if len(state.observed) == 1:
        raise FatalError(Problem(None, "one is too few"))
    return Outcome({"seen": len(state.observed)}, number)


def grow(last):
    return ClusterState(None, last.state.observed | {str(last.number): None}) if last.number < 3 else None


def test_it_goes_on_past_a_fatal_result_until_the_cluster_stays_as_it_is():
    first, second, third = reconciles(run, START, grow)
    assert [each.number for each in (first, second, third)] == [1, 2, 3]
    assert third.outcome().given == {"seen": 2}
    assert third.outcome().reconcile == 3
    with pytest.raises(FatalError):
        second.outcome()


def test_it_stops_at_the_limit():
    assert len(list(reconciles(run, START, lambda last: last.state, limit=5))) == 5


def test_a_known_outcome_stands_for_the_first_reconcile_only():
    first, _, third = reconciles(run, START, grow, first=Outcome({"seen": "before"}))
    assert [each.outcome().given["seen"] for each in (first, third)] == ["before", 2]
