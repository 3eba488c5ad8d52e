"""Names and namespaces: two resources that are one object, and mutations of an object that exists."""

import pytest

from tests.compose.harness import GO, NAME, composite, obj, template
from tests.compose.language import each, step
from tests.compose.runtime.policy.building import mutation


def named(name, kind="Bucket", api_version="example.org/v1", **metadata):
    return template(name=name, base=obj(kind, api_version, metadata={"name": "shared", **metadata}))


@pytest.mark.parametrize(
    ("templates", "options"),
    [
        ([named("a"), named("b", api_version="example.org/v2")], {}),
        ([named("a"), named("b")], {"observed": {"a": named("a")["base"]}}),
        ([named("b")], {"desired": {"a": named("a")["base"]}}),
        ([named("a", namespace="x"), named("b", namespace="y")], {"xr": composite(namespace="team")}),
        ([each(["a", "b"])], {"mutations": [mutation("metadata.name", "shared")]}),
    ],
    ids=["another version", "one exists", "an earlier step's", "a namespaced XR", "named by a mutation"],
)
def test_one_object_twice_is_fatal(templates, options):
    assert 'are both the Bucket "shared"' in step(*templates, **options).fatal


@pytest.mark.parametrize(
    ("second", "options"),
    [
        (named("b", "Queue"), {}),
        (named("b", api_version="other.org/v1"), {}),
        (named("b", namespace="y"), {}),
        (named("b"), {"composedMetadata": False}),
        (named("b"), {"header": GO}),
    ],
    ids=["kind", "group", "namespace", "to be wrapped", "function-patch-and-transform"],
)
def test_what_only_looks_like_one_object(second, options):
    assert step(named("a"), second, **options).resources.keys() == {"a", "b"}


@pytest.mark.parametrize("field", ["name", "namespace"])
def test_a_mutation_cannot_move_an_object_that_exists_and_only_warns(field):
    moving, live = [mutation(f"metadata.{field}", "new")], {"name": "old", "namespace": "old"}
    out = step(template(), mutations=moving, observed={NAME: obj(metadata=live)})
    assert out.metadata[field] == "old" and "cannot be renamed or moved" in out.warnings[0]
    wrapper = obj("Object", metadata=live, spec={"forProvider": {"manifest": obj()}})
    out = step(template(), mutations=moving, observed={NAME: wrapper})
    assert (out.metadata[field], out.warnings) == ("new", [])


@pytest.mark.parametrize(
    ("metadata", "options", "warns"),
    [
        ({}, {}, True),
        ({"namespace": "team"}, {}, False),
        ({}, {"writeConnectionSecretToRef": {"name": "a", "namespace": "b"}}, False),
        ({}, {"mutations": [mutation("metadata.namespace", "b", match={"kind": "Secret"})]}, False),
    ],
)
def test_a_connection_secret_with_no_namespace_warns(metadata, options, warns):
    source = template(connectionDetails=[{"name": "a", "type": "FromValue", "value": "b"}])
    out = step(source, xr=composite({"crossplane": {}}, **metadata), observed={NAME: obj()}, **options)
    assert ["needs a namespace" in each for each in out.warnings] == [True] * warns
