"""Each resource's pause switch, and what happens when it already has a value."""

import pytest

from tests.compose.harness import both_headers, composite, obj, request, run, template
from tests.compose.runtime.policy.building import PAUSED, PAUSED_XR, annotated, mutation, paused

ASO_POLICY = "serviceoperator.azure.com/reconcile-policy"
ASO = obj("ResourceGroup", "resources.azure.com/v1api20200601")
MANAGED = obj(spec={"forProvider": {}})
DETACHED = annotated(ASO, {ASO_POLICY: "detach-on-delete"})


@pytest.mark.parametrize(
    ("resource", "live", "marker"),
    [
        (obj("XNet"), obj("XNet", spec={"crossplane": {"resourceRefs": []}}), {PAUSED: "true"}),
        (MANAGED, obj(spec={"resourceRefs": [], "forProvider": {}}), {PAUSED: "true"}),
        (ASO, None, {ASO_POLICY: "skip"}),
        (obj("Machine", "cluster.x-k8s.io/v1beta2"), None, {"cluster.x-k8s.io/paused": "true"}),
        (obj("AWSCluster", "infrastructure.cluster.x-k8s.io/v1beta2"), None, {"cluster.x-k8s.io/paused": "true"}),
        (MANAGED, None, {"crossplane.io/paused": "true"}),
        (obj(), MANAGED, {"crossplane.io/paused": "true"}),
        (MANAGED | {"apiVersion": "sql.azure.upbound.io/v1"}, None, {"crossplane.io/paused": "true"}),
    ],
)
def test_annotation_switches(resource, live, marker):
    out = paused({"it": resource}, observed={"it": live} if live else {})
    assert (out.resources, out.warnings) == ({"it": annotated(resource, marker)}, [])


@pytest.mark.parametrize(
    ("kind", "group", "version"),
    [("Kustomization", "kustomize", "v1"), ("HelmRelease", "helm", "v2"), ("ImagePolicy", "image", "v1")],
)
def test_flux_is_suspended(kind, group, version):
    resource = obj(kind, f"{group}.toolkit.fluxcd.io/{version}")
    assert paused({"it": resource}).resources == {"it": resource | {"spec": {"suspend": True}}}


def test_one_warning_names_what_has_no_switch():
    desired = {
        "artifact": obj("ExternalArtifact", "source.toolkit.fluxcd.io/v1"),
        "lookalike": obj("Thing", "notazure.com/v1"),
        "policy": obj("ImagePolicy", "image.toolkit.fluxcd.io/v1beta2"),
        "wrapped": obj("ConfigMap", "v1"),
    }
    out = paused(desired, observed={"wrapped": obj("Object", spec={"forProvider": {"manifest": desired["wrapped"]}})})
    assert out.resources == desired
    [warning] = out.warnings
    assert 'no pause switch: "artifact", "lookalike", "policy", "wrapped".' in warning


def test_a_mutation_with_a_condition_serves_as_a_switch():
    condition = f'xr.metadata.?annotations[?"{PAUSED}"].orValue("") == "true"'
    mutations = [mutation("spec.suspend", True, condition=condition)]
    on, off = (run(template(), mutations=mutations, xr=xr) for xr in (PAUSED_XR, composite()))
    assert (on.spec, on.warnings, off.spec) == ({"suspend": True}, [], None)


@both_headers
def test_an_input_needs_no_setting_to_pause(header):
    out = run(template(base=MANAGED), header=header, xr=PAUSED_XR)
    assert out.metadata["annotations"]["crossplane.io/paused"] == "true"


@pytest.mark.parametrize("value", ["false", "True", ""])
def test_only_true_pauses(value):
    assert paused({"it": MANAGED}, xr=composite(annotations={PAUSED: value})).resources == {"it": MANAGED}


@pytest.mark.parametrize(
    ("resource", "subject", "outcome"),
    [(DETACHED, "it", "It is overridden."), (ASO, "on the live object it", "resuming will not bring it back.")],
    ids=["template", "by hand"],
)
def test_another_value_is_a_conflict(resource, subject, outcome):
    desired = {"group": resource, "other": MANAGED}
    fail, override, keep = (
        paused(desired, each, observed={"group": DETACHED}) for each in ("Fail", "Override", "Keep")
    )
    conflict = f'[{ASO_POLICY}] must be "skip" (the XR is paused), but {subject} is "detach-on-delete"'

    assert fail.fatal.startswith("Incompatible: 1 conflict")
    assert fail.fatal.endswith(conflict)
    assert fail.response.desired == request(desired=desired).desired

    assert override.resources["group"] == annotated(ASO, {ASO_POLICY: "skip"})
    [warning] = override.warnings
    assert conflict in warning
    assert warning.endswith(outcome)

    assert keep.resources == {"group": resource, "other": annotated(MANAGED, {"crossplane.io/paused": "true"})}
    [warning] = keep.warnings
    assert warning.endswith('may run on: "group".')


def test_a_marker_that_is_already_live_is_written_again():
    marked = annotated(ASO, {ASO_POLICY: "skip"})
    out = paused({"group": ASO}, observed={"group": marked})
    assert (out.resources, out.warnings) == ({"group": marked}, [])


@pytest.mark.parametrize(("first", "fails"), [("Keep", True), ("Override", False)])
def test_each_step_pauses_under_its_own_policy(first, fails):
    second = paused(paused({"group": DETACHED}, first).resources, "Fail")
    assert bool(second.fatal) is fails


def test_an_unknown_policy_is_an_input_error():
    assert paused({}, "Ignore").fatal.startswith('invalid input: pause.onConflict: unknown policy "Ignore"')


@pytest.mark.parametrize("spec", [{}, {"paused": False}])
def test_only_a_cluster_api_cluster_also_pauses_its_children(spec):
    kinds = {
        "cluster": ("Cluster", "cluster.x-k8s.io/v1beta1"),
        "pool": ("MachineDeployment", "cluster.x-k8s.io/v1beta1"),
    }
    out = paused({name: obj(*kind, spec=spec) for name, kind in kinds.items()})
    assert (out.resources["cluster"]["spec"], out.resources["pool"]["spec"]) == ({"paused": True}, spec)
    assert out.resources["cluster"]["metadata"]["annotations"] == {"cluster.x-k8s.io/paused": "true"}


@pytest.mark.parametrize(
    ("api_version", "has_switch"),
    [
        ("storage.azure.com/v1api20230101", True),
        ("storage.azure.com/v20250601", True),
        ("dbformysql.azure.com/v1", True),
        ("karpenter.azure.com/v1beta1", False),
        ("karpenter.azure.com/v1", False),
        ("multitenancy.acn.azure.com/v1alpha1", False),
    ],
)
def test_not_every_azure_group_is_azure_service_operators(api_version, has_switch):
    out = paused({"a": obj("Thing", api_version)})
    assert ("metadata" in out.resources["a"], not out.warnings) == (has_switch, has_switch)


@pytest.mark.parametrize("fields", [{"condition": "variables.b", "value": True}, {"value": "${variables.b}"}])
def test_a_mutation_that_reads_the_annotation_through_variables_serves_the_pause(fields):
    declared = [
        {"name": "a", "expression": f"xr.metadata.annotations['{PAUSED}']"},
        {"name": "b", "expression": "variables.a == 'true'"},
    ]
    out = paused(
        {"job": obj("CronJob", "batch/v1")}, variables=declared, mutations=[{"fieldPath": "spec.suspend"} | fields]
    )
    assert (out.resources["job"]["spec"], out.warnings) == ({"suspend": True}, [])
