"""The quick ways to read a path, build a literal, join short text and repeat an expression change nothing."""

import gc
import random
from dataclasses import replace

import pytest

from function.compose.runtime.expressions import evaluate, filling
from function.compose.step import KIND
from function.expressions import access
from function.expressions import compile as compiling
from function.fn import SYSTEM, FunctionRunner
from function.step.envelope import parse_request
from function.step.notices import FatalError
from function.values.errors import LimitError
from function.values.proto import encode
from function.values.work import Budget
from tests.compose.harness import OURS, composite, obj, patch, request, run, template

KEYS = ("a", "b")
LEAVES = ("x", "", "é", "y" * 40, "y" * 200, "y" * 300, 0, 7, 1.5, True, False, None, [], [{"a": "x"}], {})
ROOTS = (
    *("xr.spec", "xr.spec", "xr.status", "resources.live.status", "resources.new.status"),
    *("environment", "context", "variables.spec", "variables.maybe", "item"),
)
LITERALS = ("{'a': 'x', 'b': 1}", "{'a': 1, 'a': 2}", "{1: 'x'}", "{'a': null}", "['x', 2]", "[?1]", "{}")


def data(rng, depth=2):
    return {
        key: data(rng, depth - 1) if depth and rng.random() < 0.6 else rng.choice(LEAVES)
        for key in KEYS
        if rng.random() < 0.95
    }


def expression(rng, objects):
    """Mostly a path that leads somewhere, so that a run gets far enough to read it again."""
    root = rng.choice(ROOTS)
    path, value = root, objects.get(root)
    while rng.random() < (0.97 if type(value) is dict and value else 0.05):
        key = rng.choice(KEYS)
        path += rng.choice((".{}", ".{}", ".{}", "['{}']", ".?{}")).format(key)
        value = value.get(key) if type(value) is dict else None
    if rng.random() < 0.1:
        return rng.choice((f"has({root}.a.b)", f"{root}.?a.b.orValue('z')", f"[{root}].map(x, x.a)", *LITERALS))
    if rng.random() < 0.1:
        return rng.choice((f"toJson({path})", f"merge({root}, {{'c': [1]}})"))
    return path


def generated(seed):
    rng = random.Random(seed)
    spec, status, live, env, context, item = (data(rng) for _ in range(6))
    objects = dict(zip(ROOTS, (spec, spec, status, live, live, env, context, spec, spec.get("a"), item), strict=True))
    sources = [f"${{ {expression(rng, objects)} }}" for _ in range(2)]
    values = [*sources, f"<{sources[0]}-{sources[1]}>", [sources[0]], {"inner": sources[1]}]
    fields = {f"field{n}": rng.choice(values) for n in range(3)}
    loop = {"items": [item, item], "key": "index"}
    writes = [patch("spec.a", "b", type="ToEnvironmentFieldPath")] * (rng.random() < 0.3)
    return request(
        template(*writes, name="live"),
        template(name="new"),
        {"name": "loop", "forEach": loop, "template": obj(spec=fields)},
        header=OURS,
        variables=[{"name": "spec", "expression": "xr.spec"}, {"name": "maybe", "expression": "xr.spec.?a"}],
        xr=composite(spec) | {"status": status},
        observed={"live": obj(status=live)},
        env=env,
        context=context,
    ).SerializeToString()


def observable(wire, limit):
    """All that a run gives, traced and not: its response or error, its evaluations, its work and its text."""
    parsed = parse_request(wire)
    plan = FunctionRunner().cache.plan_for(parsed.input)
    assert not plan.mistakes
    seen = []
    for host in (SYSTEM, replace(SYSTEM, tracing=True)):
        with Budget(limit) as budget:
            try:
                answer = KIND.run(plan, parsed, host)
            except (FatalError, LimitError) as error:
                result = str(error)
            else:
                evaluations = answer.run.trace.evaluations if answer.run else []
                result = answer.response, [(each.expression.place, repr(each.result)) for each in evaluations]
        seen.append((result, budget.spent, budget.text_bytes))
    return seen


def outcome(result):
    if type(result) is str:
        return "limit" if "too much work" in result else "error"
    return result[0].conditions[0].reason if result[0].conditions else "Complete"


@pytest.mark.parametrize("first_seed", [0, 1000])
def test_they_give_what_the_general_ways_give(monkeypatch, first_seed):
    # Not the work of encoding, which is less when resources share a value.
    monkeypatch.setattr(encode, "enter", lambda depth, size: None)
    monkeypatch.setattr(encode, "spend", lambda units: None)
    cases = [(generated(seed), 10**6 if seed % 5 else 100 + seed % 200) for seed in range(first_seed, first_seed + 150)]
    quick = [observable(*case) for case in cases]
    monkeypatch.setattr(access, "_is_plain", lambda steps: False)
    monkeypatch.setattr(compiling, "_is_constant", lambda node: False)
    monkeypatch.setattr(filling, "_short_text", lambda node, results: None)
    monkeypatch.setattr(evaluate, "_evaluate_and_note", lambda program, scope: program.evaluate(scope))
    for case, seen in zip(cases, quick, strict=True):
        for (result, work, text), (its_result, its_work, its_text) in zip(seen, observable(*case), strict=True):
            assert (result, work) == (its_result, its_work)
            # Text that is shared takes memory once.
            assert text <= its_text
    assert {outcome(seen[0][0]) for seen in quick} == {"Complete", "Waiting", "error", "limit"}


def test_a_patch_to_a_repeated_value_changes_only_its_own_resource():
    shared = obj(spec={"tags": "${merge(xr.spec.tags, {'list': [1]})}"})
    patches = [patch("spec.size", "spec.tags.size"), patch("spec.size", "spec.tags.list[0]")]
    templates = [{"name": name, "template": shared, "patches": patches * (name == "c")} for name in "abcd"]
    out = run(*templates, header=OURS, spec={"tags": {"team": "shop"}, "size": 5})
    tags = {name: each["spec"]["tags"] for name, each in out.resources.items()}
    assert tags.pop("c") == {"team": "shop", "list": [5], "size": 5}
    assert list(tags.values()) == [{"team": "shop", "list": [1]}] * 3


def test_a_request_with_expressions_leaves_nothing_for_the_garbage_collector():
    wire = request({"name": "a", "template": obj(spec="${xr.spec}")}, header=OURS).SerializeToString()
    runner = FunctionRunner()
    runner.answer_wire(wire)
    gc.collect()
    assert not runner.answer_wire(wire).notices
    assert gc.collect() == 0
