"""A required resource's `condition`, `readinessChecks` and `minMatch`."""

import pytest

from tests.compose.harness import NAME
from tests.compose.language import need, ref, res, said, step, stored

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
