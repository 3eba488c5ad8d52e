"""What the recorded answers of function-auto-ready do not show."""

import subprocess
import sys

import pytest

from function.kube.health import has_health_rule, health
from function.values.document import Document
from tests.compose.harness import ask, obj, request

INPUT = {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"}


def test_a_step_with_no_input_is_fatal_and_names_the_input_to_add():
    assert ask(request(input={})).fatal == (
        "invalid input: resources: is required. The step has nothing to do without resources, environment patches or "
        "mutations. It has no input at all. If it replaces function-auto-ready, add "
        '"input: {apiVersion: autoready.fn.crossplane.io/v1beta1, kind: Input}".'
    )
    assert "auto-ready" not in ask(request()).fatal


def test_mistakes_have_places():
    fatal = ask(request(input=INPUT | {"ttl": "1d", "tll": "1m"})).fatal
    assert 'tll: unknown field "tll". Did you mean "ttl"?' in fatal
    assert 'ttl: "1d" is not a duration' in fatal


def test_cel_health_checks_are_ignored_as_without_the_feature_gate():
    given, resources = INPUT | {"celHealthCheckCustomization": {"_v1_Secret": "false"}}, {"a": obj("Secret", "v1")}
    assert ask(request(input=given, observed=resources, desired=resources)).ready == {"a": True}


@pytest.mark.parametrize(
    ("api_version", "kind", "healthy"),
    [("v1", "Secret", True), ("apps/v1", "Deployment", False), ("example.org/v1", "Deployment", None)],
)
def test_a_kind_without_a_rule_is_neither_healthy_nor_unhealthy(api_version, kind, healthy):
    assert health(Document(obj(kind, api_version))) is healthy
    assert has_health_rule(api_version, kind) == (healthy is not None)


def test_a_kind_of_step_loads_with_its_first_input():
    code = "import sys, function.server.service; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "function.fn" in loaded
    assert not {"function.auto_ready", "function.environment_configs", "function.kube.health"} & set(loaded)
