"""The plan cache: compiling once, bounded, and carrying nothing from one request to the next."""

from function.fn import FunctionRunner, PlanCache
from function.values.proto.encode import Encoder
from function.values.proto.structs import to_struct
from tests.compose.harness import Outcome, patch, request, step_input, template, transform


def named(name):
    return to_struct(step_input(template(name=name))).SerializeToString()


def test_equal_inputs_share_a_plan_whatever_the_order_of_their_keys():
    cache, written = PlanCache(), step_input(template())
    first, second = Encoder().struct(written), Encoder().struct(dict(reversed(written.items())))
    assert first != second
    assert cache.plan_for(first) is cache.plan_for(second)
    assert cache.plan_for(named("a")) is not cache.plan_for(named("b"))


def test_an_input_whose_text_is_not_utf8_is_damaged():
    runner, wire = FunctionRunner(), request(template(name="abc")).SerializeToString()
    assert Outcome(runner.answer_wire(wire).response).fatal is None
    assert "damaged" in Outcome(runner.answer_wire(wire.replace(b"abc", b"a\xffc")).response).fatal


def cache_for(count):
    measure = PlanCache()
    measure.plan_for(named("a"))
    return PlanCache(capacity=count * measure.size)


def test_a_plan_that_is_no_longer_used_makes_room():
    cache = cache_for(2)
    kept, dropped = cache.plan_for(named("a")), cache.plan_for(named("b"))
    for name in "ac" * 5:
        cache.plan_for(named(name))
    assert cache.plan_for(named("c")) is cache.plan_for(named("c"))
    assert cache.plan_for(named("a")) is kept
    assert cache.plan_for(named("b")) is not dropped


def test_more_inputs_in_rotation_than_fit_still_mostly_hit():
    cache = cache_for(4)
    for name in "abcde" * 11:
        cache.plan_for(named(name))
    assert (cache.hits, cache.misses) == (40, 15)


def test_a_busy_input_enters_a_full_cache_with_its_second_request():
    cache = cache_for(20)
    for name in "abcdefghijklmnopqrst" + "z" * 10:
        cache.plan_for(named(name))
    assert (cache.hits, cache.misses) == (8, 22)


def test_inputs_that_come_once_displace_nothing():
    cache = cache_for(2)
    kept = [cache.plan_for(named(name)) for name in "ab"]
    for name in "cdefghijklmnopqrstuvwxyz":
        cache.plan_for(named(name))
    assert all(cache.plan_for(named(name)) is plan for name, plan in zip("ab", kept, strict=True))


def test_the_record_of_inputs_that_found_no_room_is_bounded(monkeypatch):
    monkeypatch.setattr("function.values.cache._MOST_TURNED_AWAY", 2)
    cache = cache_for(1)
    kept = cache.plan_for(named("a"))
    for name in "bcdb":
        cache.plan_for(named(name))
    assert cache.plan_for(named("a")) is kept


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
