"""Steps that call a function at its Development address."""

import json

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.values.proto.structs import from_struct
from tests.tools.manifests import (
    API_VERSION,
    composition,
    function,
    ours,
    parsed,
    patch,
    scripted,
    secret,
    step,
    template,
    thing,
    xr,
)

THING = {"api_version": API_VERSION, "kind": "Thing"}


@pytest.fixture
def through(save, render):
    """Renders a scripted step and then ours. Returns the result and the requests that the first step got."""

    def run(answer, *flags, version="v1", **fields):
        then = ours(template("a", patch("region", "spec.region", type="FromEnvironmentFieldPath")))
        with scripted(answer, version) as (address, requests):
            files = save("xr.yaml", xr()), save("c.yaml", composition(step("other", **fields), then))
            return render(*files, save("f.yaml", function("other", address)), *flags), requests

    return run


def pass_through(request, response):
    pass


def names(resources):
    return [from_struct(item.resource)["metadata"]["name"] for item in resources.items]


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
def test_context_resources_and_conditions_flow_to_the_next_step(through, version):
    def answer(request, response):
        response.context["apiextensions.crossplane.io/environment"] = {"region": "eu"}
        response.desired.resources["z"].resource.update(thing("theirs"))
        response.conditions.add(type="Database", status=fnv1.STATUS_CONDITION_TRUE, reason="Up")
        response.conditions.add(type="Ready", status=fnv1.STATUS_CONDITION_TRUE, reason="Forged")

    result, _ = through(answer, version=version)
    composite, first, second = parsed(result.stdout)
    assert first["spec"] == {"region": "eu"}
    assert second["metadata"]["labels"] == {"crossplane.io/composite": "shop"}
    reasons = [each["reason"] for each in composite["status"]["conditions"]]
    assert reasons == ["WatchCircuitClosed", "Up", "ReconcileSuccess", "Creating"]


@pytest.mark.parametrize(("asked", "given"), [("resources", "required_resources"), ("extra_resources",) * 2])
def test_required_resources_are_found_by_name_labels_and_namespace(save, through, asked, given):
    gold = {"tier": "gold"}
    selectors = {
        "name": {"match_name": "c"},
        "labels": {"match_labels": {"labels": gold}},
        "namespace": {"match_labels": {"labels": gold}, "namespace": "two"},
        "missing": {"match_name": "a"},
    }

    def answer(request, response):
        for key, selector in selectors.items():
            getattr(response.requirements, asked)[key].CopyFrom(fnv1.ResourceSelector(**THING, **selector))
        response.context["calls"] = from_struct(request.context).get("calls", 0) + 1

    things = thing("b", namespace="two", labels=gold), thing("a", namespace="one", labels=gold), thing("c")
    _, (first, second) = through(answer, "-e", save("e.yaml", *things))
    assert fnv1.CAPABILITY_REQUIRED_RESOURCES in first.meta.capabilities
    found = {key: names(resources) for key, resources in getattr(second, given).items()}
    assert found == {"name": ["c"], "labels": ["a", "b"], "namespace": ["b"], "missing": []}
    assert second.context["calls"] == 1


def test_requirements_that_never_settle_are_fatal(through):
    def answer(request, response):
        response.requirements.resources[f"after-{list(request.required_resources)}"].kind = "Thing"

    result, requests = through(answer)
    assert (result.exit_code, len(requests)) == (1, 6)
    assert "still asks for other resources" in result.stderr


def test_a_step_gets_its_requirements_and_credentials_on_the_first_call(save, through):
    kind = {"requirementName": "it", "apiVersion": API_VERSION, "kind": "Thing"}
    gvk = [{"group": "example.org", "version": "v1", "kind": "Thing"}]
    described = {"x-kubernetes-group-version-kind": gvk, "properties": {"spec": {"$ref": "#/components/schemas/S"}}}
    _, [request] = through(
        pass_through,
        *("-e", save("e.yaml", thing("c"))),
        *("-s", save("s.json", json.dumps({"components": {"schemas": {"T": described, "S": {"type": "string"}}}}))),
        *("--function-credentials", save("secret.yaml", secret("login", "system", stringData={"token": "t"}))),
        requirements={"requiredResources": [kind | {"name": "c"}], "requiredSchemas": [kind]},
        credentials=[{"name": "api", "source": "Secret", "secretRef": {"name": "login", "namespace": "system"}}],
    )
    assert names(request.required_resources["it"]) == ["c"]
    assert from_struct(request.required_schemas["it"].openapi_v3)["properties"] == {"spec": {"type": "string"}}
    assert dict(request.credentials["api"].credential_data.data) == {"token": b"t"}


def test_a_fatal_result_points_at_the_step_and_cannot_drive_the_terminal(through):
    result, _ = through(lambda _, response: response.results.add(severity=fnv1.SEVERITY_FATAL, message="no\x1b[2J"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == 'c.yaml:11:5: error: step "other": no\\x1b[2J\n'


def test_a_function_that_is_not_running_is_named(save, render):
    with scripted(pass_through) as (address, _):
        files = save("xr.yaml", xr()), save("c.yaml", composition(step("other")))
    result = render(*files, save("f.yaml", function("other", address)))
    assert result.exit_code == 1
    assert f'calling "other" at {address} failed: UNAVAILABLE' in result.stderr
