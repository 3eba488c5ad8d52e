"""The cache's estimate of a Plan, against what tracemalloc sees it hold."""

import gc
import math
import random
import tracemalloc

import pytest

from function.fn import PlanCache
from function.server.memory import resident_bytes
from function.values.go.regexp import Regexp
from function.values.proto.encode import Encoder
from function.values.sizes import text_bytes
from function.values.work import Budget
from tests.compose.harness import OURS, patch, step_input, template
from tests.fuzz.scaling import EMOJI, go_template, thing
from tests.limits.shapes import nested

CONFIGS = {"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input"}
INPUTS = {
    "patches": step_input(*(template(*(patch(f"spec.a{n}") for n in range(20)), name=f"r{r}") for r in range(10))),
    "a long path": step_input(template(patch(".".join(["segment"] * 250)))),
    "a large base": step_input(template(spec={f"k{n}": [n, f"v{n}"] for n in range(500)})),
    "expressions": step_input(thing(spec={f"f{n}": f"${{xr.spec.a + '{n}'}}" for n in range(200)}), header=OURS),
    "deep expressions": step_input(thing(spec=nested(150, ["${xr.spec.a}"] * 300)), header=OURS),
    "wide text": step_input(thing(spec={"a": EMOJI + "x" * 50_000, "b": "${1}"}), header=OURS),
    "mistakes": step_input(template(*[patch("a..b", "c")] * 200), header=OURS),
    "Go actions": go_template("{{ if .a }}{{ .b | quote }}{{ end }}" * 200),
    "wide Go text": go_template(EMOJI + "x" * 50_000 + "{{ 1 }}"),
    "EnvironmentConfigs": CONFIGS | {"spec": {"environmentConfigs": [{"ref": {"name": f"e{n}"}} for n in range(200)]}},
    "auto-ready": {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"},
}


@pytest.mark.parametrize("name", INPUTS)
def test_the_estimate_covers_what_a_plan_holds_and_little_more(name):
    first, *others = (Encoder().struct(INPUTS[name] | {"metadata": {"name": f"n{n}"}}) for n in range(4))
    PlanCache().plan_for(first)
    cache = PlanCache()
    gc.collect()
    tracemalloc.start()
    try:
        for wire in others:
            cache.plan_for(wire)
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.95 * held < cache.size < 2 * held + 8192


@pytest.mark.parametrize(("character", "width"), [("a", 1), ("é", 1), ("€", 2), ("\udcff", 2), (EMOJI, 4)], ids=ascii)
def test_text_is_counted_as_python_stores_it(character, width):
    assert text_bytes(character + "x" * 999) == 1000 * width


def test_the_estimate_covers_regexps_whose_caches_have_filled():
    """Their memory is outside Python, so this measures the process."""
    text, resident = "".join(random.Random(1).choices("ab", k=3000)), resident_bytes()
    with Budget(math.inf) as budget:
        regexps = [Regexp(f"[ab]*a[ab]{{11}}c{n}") for n in range(400)]
        assert not any(regexp.matches(text) for regexp in regexps)
    assert resident_bytes() - resident < budget.retained_bytes
