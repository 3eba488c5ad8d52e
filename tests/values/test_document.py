import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.values.document import ABSENT, Document
from function.values.errors import BadValueError, ShapeError
from function.values.fieldpath import FieldPath, parse_path
from function.values.proto.structs import to_struct
from function.values.proto.wire import WireDocument
from tests.values.strategies import json_objects, json_values, keys

paths = st.builds(lambda first, rest: (first, *rest), keys, st.lists(keys | st.integers(0, 2), max_size=2))


def model_get(node, path):
    for segment in path:
        if isinstance(segment, str) and isinstance(node, dict):
            node = node.get(segment, ABSENT)
        elif isinstance(segment, int) and isinstance(node, list):
            node = node[segment] if segment < len(node) else ABSENT
        else:
            return ABSENT
    return node


def model_set(node, path, value):
    """A changed copy. TypeError if something of another shape is in the way."""
    if not path:
        return value
    segment, shape = path[0], dict if isinstance(path[0], str) else list
    node = shape() if node is ABSENT else copy.copy(node)
    if not isinstance(node, shape):
        raise TypeError
    if shape is dict:
        return node | {segment: model_set(node.get(segment, ABSENT), path[1:], value)}
    node += [None] * (segment + 1 - len(node))
    node[segment] = model_set(ABSENT if node[segment] is None else node[segment], path[1:], value)
    return node


@given(json_objects, st.lists(st.tuples(paths, json_values), max_size=8))
def test_a_document_behaves_as_plain_dicts_do(model, writes):
    document, start, untouched = Document(model), model, copy.deepcopy(model)
    for path, value in writes:
        try:
            model = model_set(model, path, value)
        except TypeError:
            with pytest.raises(ShapeError):
                document.set(FieldPath.of(*path), value)
        else:
            document.set(FieldPath.of(*path), value)
        for read, _ in writes:
            assert document.peek(FieldPath.of(*read)) == model_get(model, read)
        assert document.data == model
    assert start == untouched


@given(json_objects, paths)
def test_an_object_on_the_wire_reads_as_a_document_does(model, segments):
    def read(source):
        try:
            return source.get(path), source.exists(path), source.text(path)
        except ShapeError as error:
            return str(error)

    path = FieldPath.of(*segments)
    assert read(WireDocument(to_struct(model).SerializeToString())) == read(Document(model))


def test_a_value_that_was_read_is_not_changed_by_later_writes():
    document = Document({})
    document.set(parse_path("a.b.c"), 1)
    read = document.get(parse_path("a"))
    document.set(parse_path("a.b.c"), 2)
    assert read == {"b": {"c": 1}}


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_a_number_outside_json_is_refused(number):
    with pytest.raises(BadValueError):
        Document({}).set(parse_path("a"), number)


def test_what_was_removed_or_replaced_is_not_remembered():
    document, deep = Document({"a": {"b": {"c": 1}}}), parse_path("a.b.c")
    assert document.get(deep) == 1
    document.set(parse_path("a"), {"b": {"c": 2}})
    assert document.get(deep) == 2
    document.remove(parse_path("a.b"))
    assert document.get(deep) is ABSENT


def test_null_has_no_keys_but_cannot_be_indexed():
    document = Document({"a": None})
    assert document.get(parse_path("a.b")) is ABSENT
    with pytest.raises(ShapeError, match="null"):
        document.get(parse_path("a[0]"))


def test_wildcards_expand_over_items_and_sorted_keys():
    document = Document({"a": [{"y": 1, "x": 1}, {}, {"z": 1}]})
    assert [str(path) for path in document.expand(parse_path("a[*][*]"))] == ["a[0].x", "a[0].y", "a[2].z"]


@given(json_objects, paths)
def test_a_released_object_reads_as_before(data, path):
    wire, field = to_struct(data).SerializeToString(), FieldPath.of(*path)
    released = WireDocument(wire)
    released.peek(field.parent.child("other"))
    released.release()
    assert released.peek(field) == WireDocument(wire).peek(field)
