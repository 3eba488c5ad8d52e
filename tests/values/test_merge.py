import copy
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.errors import BadValueError
from function.values.merge import Merge
from tests.values.strategies import json_objects, json_values

KEEP, FORCE = Merge(overwrite=False, append=False), Merge(overwrite=True, append=False)
APPEND = Merge(overwrite=True, append=True)


@pytest.mark.parametrize(
    ("merge", "old", "new", "expected"),
    [
        (KEEP, {"a": {"b": 1}}, {"a": {"b": 2, "c": 3}}, {"a": {"b": 1, "c": 3}}),
        (KEEP, {"a": "", "b": 0, "c": False}, {"a": 1, "b": 1, "c": 1}, {"a": 1, "b": 1, "c": 1}),
        (KEEP, {"a": 1}, {"a": None, "b": None}, {"a": 1}),
        (FORCE, {"a": 1}, {"a": None}, {"a": None}),
        (APPEND, [1], [1, 2, 2], [1, 2, 2]),
        (APPEND, [1], [1.0, True], [1, 1.0, True]),
        (APPEND, {"a": [1]}, {"a": [1]}, {"a": [1, 1]}),
        (APPEND, [], [], None),
    ],
)
def test_merging(merge, old, new, expected):
    assert merge(old, new) == expected


def test_a_list_is_not_appended_to_anything_else():
    with pytest.raises(BadValueError, match="cannot be appended to a string"):
        APPEND({"a": "text"}, {"a": [1]})


@given(st.builds(Merge, st.booleans(), st.booleans()), json_objects, json_objects)
def test_neither_side_is_changed(merge, old, new):
    before = copy.deepcopy((old, new))
    with suppress(BadValueError):
        merge(old, new)
    assert (old, new) == before


@given(json_objects, json_objects)
def test_the_winning_sides_values_survive_and_no_key_is_lost(old, new):
    kept, forced = KEEP(old, new), FORCE(old, new)
    assert forced.keys() == old.keys() | new.keys()
    assert all(forced[key] == value for key, value in new.items() if type(value) is not dict)
    assert all(kept[key] == value for key, value in old.items() if value and type(value) is not dict)
    assert FORCE(forced, new) == forced


@given(st.lists(json_values, min_size=1, max_size=3), st.lists(json_values, max_size=3))
def test_appending_keeps_the_old_items_first_and_adds_nothing_a_second_time(old, new):
    merged = APPEND(old, new)
    assert merged[: len(old)] == old
    assert all(item in merged for item in new)
    assert APPEND(merged, new) == merged
