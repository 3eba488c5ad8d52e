"""JSON values for property tests. There are few keys, so that paths and merges meet."""

from hypothesis import strategies as st

keys = st.sampled_from(["a", "b", "c.d", "0"])
scalars = st.sampled_from([None, True, False, 0.0, 1.0, -1.5, 1e21, "", "a", "é", "%d", "a[*]", "[0]", "("])


def _nested(inner):
    return scalars | st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2)


# A fixed depth is much cheaper to draw than `st.recursive`.
json_values = _nested(_nested(scalars))
json_objects = st.dictionaries(keys, json_values, max_size=3)
