"""What the recorded answers of function-environment-configs do not show, and what `environment` shares with it."""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.compose.harness import OURS, ask, entry, obj, request

BASE = {"ref": {"name": "base"}}
GOLD = [{"key": "tier", "type": "Value", "value": "gold"}]
FROM_ENVIRONMENT = {"key": "tier", "type": "FromEnvironmentFieldPath", "valueFromFieldPath": "team.tier"}


def companion(**spec):
    return {"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input", "spec": spec}


def ours(**spec):
    return {"apiVersion": OURS, "kind": "Resources", "environment": spec}


both = pytest.mark.parametrize("step", [companion, ours])


def selecting(labels, **fields):
    return {"type": "Selector", "selector": {"matchLabels": labels, **fields}}


def config(**data):
    return obj("EnvironmentConfig", "apiextensions.crossplane.io/v1beta1", metadata={"name": "base"}, data=data)


def settle(step_input, *configs, **fields):
    """Call twice as Crossplane 1 does, which has no capabilities and knows only extra resources."""
    built = request(input=step_input, **fields)
    asked = ask(built).response.requirements
    assert not asked.resources
    for key in asked.extra_resources:
        built.extra_resources[key].items.extend(map(entry, configs))
    out = ask(built)
    assert out.fatal or out.response.requirements == asked
    return list(asked.extra_resources.values()), out


@pytest.mark.parametrize(
    ("source", "needed"), [(BASE, True), (selecting(GOLD), True), (selecting(GOLD, mode="Multiple"), False)]
)
def test_it_works_with_crossplane_1(source, needed):
    step_input = companion(defaultData={"d": 1}, environmentConfigs=[source])
    assert not ask(request(input=step_input)).context
    [selector], out = settle(step_input, config(size=2))
    assert selector.match_name == "base" or selector.match_labels.labels == {"tier": "gold"}
    assert out.env == {"d": 1, "size": 2}
    _, out = settle(step_input)
    if needed:
        assert out.fatal.startswith("spec.environmentConfigs[0]: EnvironmentConfig ")
    else:
        assert (out.fatal, out.env) == (None, {"d": 1})


@both
def test_data_goes_to_its_field_path(step):
    sources = [BASE | {"toFieldPath": "net[a.b]"}, selecting(GOLD, mode="Multiple") | {"toFieldPath": "all"}]
    _, out = settle(step(defaultData={"net": {"d": 1}}, environmentConfigs=sources), config(size=2))
    assert out.env == {"net": {"d": 1, "a.b": {"size": 2}}, "all": {"size": 2}}


@both
@pytest.mark.parametrize("path", ["a..b", "[0]"])
def test_a_bad_field_path_has_its_place(step, path):
    _, out = settle(step(environmentConfigs=[BASE | {"toFieldPath": path}]), config())
    assert "environmentConfigs[0].toFieldPath: " in out.fatal


@both
def test_a_label_reads_the_environment_of_earlier_steps(step):
    step_input = step(environmentConfigs=[selecting([FROM_ENVIRONMENT])])
    [selector], out = settle(step_input, config(size=2), env={"team": {"tier": "gold"}})
    assert (selector.match_labels.labels, out.env["size"]) == ({"tier": "gold"}, 2)
    assert "matchLabels[0]: the environment's team.tier is absent" in settle(step_input)[1].fatal
    optional = step(environmentConfigs=[selecting([FROM_ENVIRONMENT | {"fromFieldPathPolicy": "Optional"}])])
    asked, out = settle(optional)
    assert (asked, out.fatal) == ([], None)


@both
def test_a_label_from_the_environment_may_be_secret(step):
    step_input, observed = step(environmentConfigs=[selecting([FROM_ENVIRONMENT])]), entry(details={"k": "hunter22"})
    _, out = settle(step_input, env={"team": {"tier": "hunter22"}}, observed={"db": observed})
    assert "not found" in out.fatal
    assert "hunter22" not in out.fatal


def test_work_is_bounded():
    built = request(input=companion(environmentConfigs=[BASE] * 200))
    built.meta.capabilities.append(fnv1.CAPABILITY_REQUIRED_RESOURCES)
    built.required_resources["environment-config-0"].items.append(entry(config(**{f"k{i}": 1 for i in range(30_000)})))
    for index in range(1, 200):
        built.required_resources[f"environment-config-{index}"].items.append(entry(config()))
    assert "too much work" in ask(built).fatal
