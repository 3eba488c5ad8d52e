"""A required resource's `condition`, `readinessChecks` and `minMatch`."""

import pytest

from tests.compose.harness import NAME
from tests.compose.language import config, need, ref, res, said, step, stored, variables

SOMETIMES = need(matchName=ref("xr.spec.name"), condition="has(xr.spec.name)")


def reading(read, needed, *cluster, **options):
    return step(res(spec={"a": ref(read)}), needs=[needed], cluster=cluster, **options)


@pytest.mark.parametrize(("spec", "value", "calls"), [({}, "none", 1), ({"name": "config"}, "x", 2)])
def test_nothing_is_fetched_while_the_condition_is_false(spec, value, calls):
    out = reading("required.?config.data.a.orValue('none')", SOMETIMES, stored(data={"a": "x"}), spec=spec)
    assert (out.spec, len(out.calls)) == ({"a": value}, calls)


def test_a_plain_read_of_one_that_is_switched_off_says_so():
    assert "its condition switches it off" in reading("required.config.data", SOMETIMES).warnings[0]


@pytest.mark.parametrize(
    "check",
    [
        {"type": "MatchString", "fieldPath": "data.a", "matchString": "up"},
        {"type": "Expression", "expression": "self.data.a == 'up'"},
    ],
)
@pytest.mark.parametrize("read", ["required.config.kind", "required.?config.kind"])
def test_reads_wait_until_the_checks_pass(check, read):
    needed = need(readinessChecks=[check])
    for data in ({"a": "down"}, None):
        assert said(reading(read, needed, stored(data=data)))[2] == '"bucket" waits for required.config to be ready'
    assert reading(read, needed, stored(data={"a": "up"})).spec == {"a": "ConfigMap"}


def test_a_shorter_list_waits():
    needed, objects = need(matchLabels={"k": "v"}, minMatch=2), [stored(name, labels={"k": "v"}) for name in "ab"]
    assert NAME not in reading("size(required.config)", needed, objects[0]).resources
    assert reading("size(required.config)", needed, *objects).spec == {"a": 2}
    assert "needs matchLabels" in reading("1", need(minMatch=2)).fatal


@pytest.mark.parametrize(
    ("options", "longest"),
    [({}, 5), ({"usages": True}, 4), ({"environment": {"environmentConfigs": [{"ref": {"name": "env"}}]}}, 4)],
    ids=["alone", "with usages", "after EnvironmentConfigs"],
)
def test_a_chain_is_refused_exactly_when_crossplane_would_give_up(options, longest):
    cluster = [config("env", {}), *(stored(f"n{index}", {"next": f"n{index + 1}"}) for index in range(9))]

    def chain(length):
        names = [ref("environment.?first.orValue('n0')"), *(ref(f"variables.v{index}") for index in range(length - 1))]
        declared = variables(**{f"v{index}": f"required.r{index}.data.next" for index in range(length)})
        needs = [need(f"r{index}", matchName=name) for index, name in enumerate(names)]
        reader = res(spec={"a": ref(f"variables.v{length - 1}")})
        return step(reader, needs=needs[::-1], variables=declared, cluster=cluster, **options)

    assert chain(longest).spec == {"a": f"n{longest}"}
    assert "required[0]: ends a chain of required resources that is too long" in chain(longest + 1).fatal
