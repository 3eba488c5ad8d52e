import pytest
from google.protobuf.json_format import MessageToDict
from hypothesis import given

from function.values.errors import LimitError
from function.values.proto.structs import from_struct, to_struct
from tests.values.strategies import json_objects


@given(json_objects)
def test_a_struct_holds_what_protobuf_would_read_from_it(value):
    struct = to_struct(value)
    assert from_struct(struct) == MessageToDict(struct) == value


def test_more_keys_and_sizes_than_the_encoder_remembers():
    value = {f"k{n}": ["x" * (n % 50), "y" * (n % 90), n][n % 3] for n in range(20_000)}
    value |= {"long": "é" * 3000, "k" * 300: "a", "items": ["z" * n for n in range(200)]}
    assert MessageToDict(to_struct(value)) == MessageToDict(to_struct(value)) == value


def test_numbers_are_floats_unless_ints_are_asked_for():
    struct = to_struct({"a": [1, 1.5, -0.0, True]})
    assert repr(from_struct(struct)["a"]) == "[1.0, 1.5, 0.0, True]"
    assert repr(from_struct(struct, ints=True)["a"]) == "[1, 1.5, 0, True]"


def test_nesting_is_bounded():
    value = {}
    for _ in range(300):
        value = {"a": value}
    with pytest.raises(LimitError, match="nested too deeply"):
        to_struct(value)
