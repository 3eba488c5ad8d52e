"""The one-pass reading of a desired resource agrees with the engine's."""

import pytest
from google.protobuf.struct_pb2 import Struct

from function.values.errors import LimitError
from function.values.limits import NESTING
from function.values.proto.structs import from_struct, to_struct
from function.values.proto.unpacking import as_object


def test_every_type_of_value():
    values = ["", "a", 0, 1, 1.5, 2.0**60, 1e30, True, False, None, {}, [], [[{"a": 2}]]]
    struct = to_struct({"list": values, "map": {str(index): each for index, each in enumerate(values)}})
    assert repr(as_object(struct)) == repr(from_struct(struct, ints=True))


def test_the_nesting_limit_holds():
    struct = inner = Struct()
    for _ in range(NESTING + 1):
        inner = inner.fields["a"].struct_value
    inner["a"] = 1
    with pytest.raises(LimitError):
        as_object(struct)
