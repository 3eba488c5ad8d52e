"""A mutation whose value or condition needs something that is not there yet."""

import pytest

from tests.compose.harness import OURS, obj, run, template
from tests.compose.runtime.policy.building import mutation

WAITS = [{"value": "${resources.key.status.id}"}, {"condition": "resources.key.status.id != ''"}]
either_wait = pytest.mark.parametrize("waits", WAITS, ids=["value", "condition"])


def waiting(spec, live=None, *, waits=WAITS[0], earlier=True, key=None, path="spec.key", **fields):
    templates = [template(name="key")] + ([] if earlier else [template(spec=spec)])
    return run(
        *templates,
        header=OURS,
        mutations=[mutation(path, match={"name": "bucket"}, **fields) | waits],
        desired={"bucket": obj(spec=spec)} if earlier else {},
        observed=({} if live is None else {"bucket": obj(spec=live)}) | ({"key": key} if key else {}),
    )


@either_wait
@pytest.mark.parametrize("earlier", [True, False])
def test_a_new_resource_is_held_back(waits, earlier):
    out = waiting({}, waits=waits, earlier=earlier)
    assert out.resources.keys() == {"key"}
    assert out.xr_ready is False
    assert out.conditions["Composed"].message.startswith('"bucket" waits for resources.key')


@either_wait
@pytest.mark.parametrize("earlier", [True, False])
def test_a_live_resource_stays_and_keeps_the_field(waits, earlier):
    out = waiting({"size": 2}, {"size": 1, "key": "old"}, waits=waits, earlier=earlier)
    assert out.spec == {"size": 2, "key": "old"}
    assert out.conditions["Composed"].reason == "Waiting"


def test_the_value_arrives():
    out = waiting({}, key=obj(status={"id": "k-1"}))
    assert (out.spec, out.conditions["Composed"].reason) == ({"key": "k-1"}, "Complete")


@pytest.mark.parametrize(
    ("path", "spec", "live", "expected"),
    [
        ("spec.key", {"key": "unchecked"}, {}, {}),
        ("spec.a.key", {"a": None}, {"a": {"key": "old"}}, {"a": {"key": "old"}}),
        ("spec.a[*].key", {"a": [{"n": 2}]}, {"a": [{"n": 1, "key": "old"}]}, {"a": [{"n": 1, "key": "old"}]}),
        (
            "spec.a[*].key",
            {"a": {"x": {"n": 2}, "y": {}}},
            {"a": {"x": {"n": 1, "key": "old"}, "gone": {}}},
            {"a": {"x": {"n": 2, "key": "old"}, "y": {}}},
        ),
    ],
    ids=["no live value", "null on the way", "whole list", "each key of a map"],
)
def test_what_is_held(path, spec, live, expected):
    assert waiting(spec, live, path=path).spec == expected


@pytest.mark.parametrize("live", [None, {"key": "old"}], ids=["new", "live"])
@pytest.mark.parametrize("fields", [{"onConflict": "Keep"}, {"path": "spec.none[*].key"}], ids=["default", "no items"])
def test_a_resource_that_no_value_would_change_does_not_wait(live, fields):
    out = waiting({"key": "own"}, live, **fields)
    assert (out.spec, out.conditions["Composed"].reason) == ({"key": "own"}, "Complete")
