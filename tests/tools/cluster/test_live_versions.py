"""Live objects, under a version that starts to prune their writes."""

from types import SimpleNamespace

import pytest

from function.tools.cluster.objects import check_objects
from function.tools.files.definitions import Entry
from function.tools.files.documents import Document, Source
from tests.schema.upgrades import INT, TEXT, crd, listing, struct, with_spec


def harm(spec, old, new):
    cluster = SimpleNamespace(gather=lambda _, take: (take({"metadata": {"name": "one"}, "spec": spec}), "1"))
    entries = (Entry.of(Document(each, Source("test", ""), ())) for each in (old, new))
    return [(each.rule, each.version, each.path) for each in check_objects(cluster, *entries)]


@pytest.mark.parametrize("other", [TEXT, listing(struct(x=INT))])
def test_a_map_is_lost_when_storage_moves_to_another_type(other):
    first, second = with_spec(a=struct(x=INT)), with_spec(a=other) | {"name": "v2"}
    assert harm({"a": {"x": 1}}, crd(first), crd(first | {"storage": False}, second)) == [
        ("live-object-pruned", "v2", "spec.a.x"),
        ("live-object-refused", "v2", "spec.a"),
    ]


def test_a_newly_served_version_prunes_what_it_lacks():
    first, second = with_spec(a=INT, b=INT), with_spec(a=INT) | {"name": "v2", "storage": False}
    assert harm({"b": 1}, crd(first), crd(first, second)) == [("live-object-pruned", "v2", "spec.b")]
    assert harm({"a": 1}, crd(first), crd(first, second)) == []
    assert harm({"b": 1}, crd(first), crd(first, second | {"served": False})) == []
