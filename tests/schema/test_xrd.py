"""What the comparison with the real CLI (tests/real/test_xrd.py) cannot show."""

from copy import deepcopy

import pytest

from function.schema.keywords import DefinitionError
from function.schema.xrd import derive_crds
from tests.schema.definitions import CLAIM, xrd


def with_spec(schema):
    return xrd(versions=[{"name": "v1", "schema": {"openAPIV3Schema": {"properties": {"spec": schema}}}}])


@pytest.mark.parametrize(("version", "scope"), [("v1", "Cluster"), ("v1beta1", "Cluster"), ("v2", "Namespaced")])
def test_the_scope_defaults_as_in_a_cluster(version, scope):
    assert derive_crds(xrd(version))[0]["spec"]["scope"] == scope


def test_the_crds_share_nothing_with_the_xrd_or_each_other():
    definition = xrd(claimNames=CLAIM)
    before = deepcopy(definition)
    composite, claim = derive_crds(definition)
    composite["spec"]["conversion"].clear()
    assert definition == before
    assert claim["spec"]["conversion"] == {"strategy": "None"}


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        (xrd(group=None), "spec.group is missing"),
        (xrd(names={"kind": "XApp"}), "spec.names.plural is missing"),
        (xrd(versions={"name": "v1"}), "spec.versions must be a list, not a map"),
        (xrd(versions=[{"name": "v1"}]), "spec.versions[0].schema.openAPIV3Schema is missing"),
        (xrd(scope="Namespace"), 'spec.scope cannot be "Namespace". Did you mean "Namespaced"?'),
        (xrd("v3"), "apiVersion cannot be"),
        (xrd(claimNames={"kind": "XApp", "plural": "apps"}), 'spec.claimNames.kind is "XApp", like the composite'),
        (with_spec({"required": True}), "openAPIV3Schema.properties.spec.required must be a list, not a boolean"),
        (with_spec({"properties": {"a": "string"}}), "properties.spec.properties.a must be a map, not a string"),
    ],
)
def test_a_malformed_xrd_is_refused_with_its_path(definition, message):
    with pytest.raises(DefinitionError) as raised:
        derive_crds(definition)
    assert message in str(raised.value)
