"""A kept resource is shown as kept, with the reason and without its secrets."""

import json

import pytest

INPUT = "resources: [{name: vpc, base: {apiVersion: example.org/v1, kind: VPC}}]"
ANNOTATIONS = {"crossplane.io/composition-resource-name": "login", "patchwork.fn.crossplane.io/protected": "true"}
SECRET = {
    "apiVersion": "v1",
    "kind": "Secret",
    "metadata": {"name": "login", "annotations": ANNOTATIONS},
    "data": {"password": "aHVudGVyMjI="},
}


@pytest.mark.parametrize(
    ("flag", "shown"), [("--all", "login  Secret  kept"), ("--graph", "Secret<br>kept"), ("--format=json", '"kept"')]
)
def test_every_format_shows_it(explain, flag, shown):
    printed = explain(INPUT, flag, observed=[SECRET]).stdout
    assert (shown in printed, "aHVudGVy" in printed, "hunter22" in printed) == (True, False, False)


def test_it_says_why(explain):
    [subject] = json.loads(explain(INPUT, "--format=json", "--resource=login", observed=[SECRET]).stdout)
    assert (subject["state"], subject["notes"][0]["kind"]) == ("kept", "kept")
    assert "it is protected" in subject["notes"][0]["message"]


def test_a_connection_detail_names_the_protected_resource_that_gave_it(explain):
    gives = ANNOTATIONS | {"patchwork.fn.crossplane.io/connection-details": "password"}
    giver = SECRET | {"metadata": {"name": "login", "annotations": gives}}
    name = {"crossplane.io/composition-resource-name": "shop-connection-secret"}
    published = SECRET | {"metadata": {"name": "published", "annotations": name}}
    printed = explain(INPUT, observed=[giver, published], spec={"crossplane": {}}, name="shop").stdout
    assert ('came from the protected "login"' in printed, "aHVudGVy" in printed) == (True, False)
