"""The search's requests reach the engine, and it can tell when memory is out of proportion. Times are not judged."""

import random

import pytest

from function.fn import FunctionRunner
from function.step.notices import Code
from tests.compose.harness import OURS, ask, request
from tests.fuzz.proportion import memory_ratio
from tests.fuzz.scaling import EMOJI, PARTS, cel_calls, go_calls, thing, with_parts


@pytest.mark.parametrize("name", PARTS)
def test_each_part_makes_a_valid_input(name):
    assert Code.INVALID_INPUT not in [notice.code for notice in FunctionRunner().answer(with_parts([name], 2)).notices]


@pytest.mark.parametrize("family", [cel_calls, go_calls])
def test_the_first_seeds_are_in_proportion(family):
    for seed in range(4):
        described, built = family(random.Random(seed))
        ask(built)  # Loads what is loaded only once.
        assert memory_ratio(built.SerializeToString()) < 1, described


def test_wide_text_that_is_not_counted_is_noticed(monkeypatch):
    loop = thing(spec={"a": "${lists.range(9000).map(i, xr.spec.a + string(i)).size()}"})
    wire = request(loop, header=OURS, spec={"a": EMOJI + "x" * 10_000}).SerializeToString()
    monkeypatch.setattr("function.values.work.text_bytes", len)
    assert memory_ratio(wire) > 1
    monkeypatch.undo()
    assert memory_ratio(wire) < 1
