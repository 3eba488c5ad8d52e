"""Requests in which two sizes would multiply, and text that Python stores wide. Each ends within the server's cap."""

import pytest

from tests.compose.harness import OURS, obj, request, step_input
from tests.fuzz.scaling import EMOJI, go_template, thing, with_parts
from tests.limits.shapes import nested

TOO_MUCH = "too much work"
SPEC = {"wide": EMOJI + "x" * 5000, "short": EMOJI + "x" * 200, "holder": {"a": EMOJI + "x" * 50_000}}


def expression(source):
    return request(thing(spec={"a": source}), header=OURS, spec=SPEC)


def in_go_loop(call, times):
    start = "{{ $s := .observed.composite.resource.spec }}{{ $kept := list }}"
    return request(
        input=go_template(f"{start}{{{{ range {times} }}}}{{{{ $kept = list $kept ({call}) }}}}{{{{ end }}}}"),
        spec=SPEC,
    )


@pytest.mark.parametrize(
    ("parts", "count"),
    [
        (("waiting fields", "patches"), 9000),
        (("computed keys",), 14_000),
        (("waiting resources", "live resources"), 600),
    ],
    ids=str,
)
def test_long_lists_that_meet_are_answered(ask, parts, count):
    assert ask(with_parts(parts, count)).fatal is None


def answered_with_nothing(ask, message):
    for key in ask(message).response.requirements.extra_resources:
        message.extra_resources[key].SetInParent()
    return ask(message)


def test_thousands_of_required_resources_may_be_missing(ask):
    outcome = answered_with_nothing(ask, with_parts(["fields from required"], 4500))
    assert outcome.fatal is None and "is not found" in outcome.warnings[0]


def test_thousands_of_live_resources_may_wait_for_one_that_is_missing(ask):
    names, required = [f"r{n}" for n in range(2000)], [{"name": "q", **obj(), "matchName": "a"}]
    things = [thing(name, {"a": "${required.q.spec}"}) for name in names]
    message = request(input=step_input(*things, header=OURS, required=required), observed=dict.fromkeys(names, obj()))
    assert len(answered_with_nothing(ask, message).response.desired.resources) == 2000


def test_a_failure_beside_thousands_of_secrets_is_told(ask):
    assert "is not an integer" in ask(with_parts(("a failing patch", "Secrets"), 4000)).fatal


def test_a_map_that_is_read_whole_many_times_is_held_once(ask):
    assert ask(expression("${lists.range(9000).map(i, merge(xr.spec.holder, {})).size()}")).fatal is None


REFUSED = {
    "wide text": lambda: expression("${lists.range(9000).map(i, xr.spec.wide + string(i)).size()}"),
    "short wide text": lambda: expression(
        "${lists.range(400).map(i, lists.range(300).map(j, xr.spec.short + 'a')).size()}"
    ),
    "wide text in a Go template": lambda: in_go_loop("print $s.wide .", 9000),
    "short wide text in a Go template": lambda: in_go_loop("upper $s.short", 130_000),
    "comments that never end": lambda: expression("${" + "//" * 1_000_000),
    "one expression a million times": lambda: expression("${1}" * 1_000_000),
    "deep expressions": lambda: expression(nested(240, ["${1}"] * 100_000)),
}


@pytest.mark.parametrize("shape", REFUSED)
def test_what_outgrows_its_count_is_refused(ask, shape):
    assert TOO_MUCH in ask(REFUSED[shape]()).fatal


def test_the_same_text_in_ascii_fits(ask):
    narrow = {"wide": "x" * 5000}
    loop = thing(spec={"a": "${lists.range(9000).map(i, xr.spec.wide + string(i)).size()}"})
    assert ask(request(loop, header=OURS, spec=narrow)).fatal is None


def test_what_each_run_built_is_freed_before_many_more_have_run(ask):
    """A variable's value is held by a cycle. Twenty of these would pass the cap."""
    variables = [{"name": "large", "expression": "lists.range(20).map(i, xr.spec.wide + string(i))"}]
    step = thing(spec={"a": "${variables.large.size()}"})
    message = request(step, header=OURS, variables=variables, spec={"wide": EMOJI + "x" * 900_000})
    assert ask(message, times=20).fatal is None
