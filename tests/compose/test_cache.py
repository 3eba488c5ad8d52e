"""The plan cache: compiling once, bounded, and carrying nothing from one request to the next."""

from function.fn import FunctionRunner, PlanCache
from function.values.encode import Encoder
from function.values.structs import to_struct
from tests.compose.harness import Outcome, patch, request, step_input, template, transform


def named(name):
    return to_struct(step_input(template(name=name))).SerializeToString()


def test_equal_inputs_share_a_plan_whatever_the_order_of_their_keys():
    cache, written = PlanCache(), step_input(template())
    first, second = Encoder().struct(written), Encoder().struct(dict(reversed(written.items())))
    assert first != second
    assert cache.plan_for(first) is cache.plan_for(second)
    assert cache.plan_for(named("a")) is not cache.plan_for(named("b"))


def test_the_least_recently_used_plan_makes_room():
    measure = PlanCache()
    measure.plan_for(named("a"))
    cache = PlanCache(capacity=2 * measure.size)
    first, second = cache.plan_for(named("a")), cache.plan_for(named("b"))
    cache.plan_for(named("a"))
    cache.plan_for(named("c"))
    assert cache.plan_for(named("a")) is first
    assert cache.plan_for(named("b")) is not second


def test_an_input_larger_than_the_cache_still_runs():
    assert PlanCache(capacity=1).plan_for(named("a")).templates[0].name == "a"


def test_a_run_leaves_the_plan_and_the_request_as_they_were():
    runner = FunctionRunner()
    written = template(
        patch("kind", "spec.tags", transform("map", XApp={"all": 1})),
        patch("spec.tags", merge="MergeObjects"),
        patch("spec.extra"),
    )
    first = request(written, spec={"tags": {"own": 1}, "extra": 1})
    before = first.SerializeToString(deterministic=True)
    assert Outcome(runner.answer(first).response).spec == {"tags": {"all": 1, "own": 1}, "extra": 1}
    assert first.SerializeToString(deterministic=True) == before
    assert Outcome(runner.answer(request(written)).response).spec == {"tags": {"all": 1}}
