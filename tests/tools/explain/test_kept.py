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
