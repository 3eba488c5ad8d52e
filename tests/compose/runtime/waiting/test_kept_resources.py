"""Whole resources that are kept, and what mutations, pause and later steps do with what is kept."""

import pytest

from function.kube.pausing import PAUSED_ANNOTATION
from tests.compose.harness import NAME, composite, entry, obj, patch, template
from tests.compose.language import READY, VPC, VPC_ID, each, from_expression, member, ref, res, said, step, vpc
from tests.compose.runtime.policy.building import mutation

LOOP = each("resources.vpc.status.zones")
APPEND = {"toFieldPath": "ForceMergeObjectsAppendArrays"}


def then(first, *templates, **options):
    return step(*templates, context=first.context, desired=first.resources, **options)


def test_a_field_keeps_only_what_crossplane_applied():
    fields = {"f:spec": {"f:mine": {}}}
    managed = [{"manager": "apiextensions.crossplane.io/composed/a", "fieldsV1": fields}]
    live = {NAME: obj(metadata={"managedFields": managed}, spec={"mine": 1, "late": 2})}
    assert step(VPC, res(spec=ref(VPC_ID)), observed=live).spec == {"mine": 1}
    assert step(VPC, res(spec={"late": ref(VPC_ID)}), observed=live).spec == {}


@pytest.mark.parametrize(
    "options",
    [
        {"resources": [VPC, res(spec={"new": ref(VPC_ID)})]},
        {"resources": [VPC, res()], "mutations": [mutation("spec.new", match={"name": NAME}, value=ref(VPC_ID))]},
    ],
    ids=["template", "mutation"],
)
def test_a_waiting_field_keeps_the_whole_resource_if_its_version_changes(options):
    live = obj(api_version="example.org/v0", spec={"old": 1})
    assert step(observed={NAME: live}, composedMetadata=False, **options).resources[NAME] == live


@pytest.mark.parametrize("waiter", [res(spec={"key": ref(VPC_ID)}), res(spec=ref(VPC_ID)), LOOP])
@pytest.mark.parametrize("later", [False, True])
def test_a_mutation_wins_over_a_kept_value_in_silence(waiter, later):
    live = {NAME: member(spec={"key": "hunter22"})}
    mutations = [mutation("spec.key", match={"name": NAME}, value="new")]
    out = step(VPC, waiter, observed=live, mutations=[] if later else mutations)
    out = then(out, observed=live, mutations=mutations) if later else out
    assert (out.spec, out.warnings) == ({"key": "new"}, [])


def test_a_mutation_wins_over_the_list_that_a_later_one_keeps():
    mutations = [mutation(f"spec.a[*].{key}", value=value) for key, value in (("x", 2), ("y", ref("xr.status.y")))]
    out = step(res(spec={"a": [{}]}), observed={NAME: obj(spec={"a": [{"x": 1, "y": 1}]})}, mutations=mutations)
    assert out.spec == {"a": [{"x": 2, "y": 1}]}


@pytest.mark.parametrize("waiter", [res(spec={"allow": [ref(VPC_ID)]}), LOOP])
def test_a_later_step_changes_what_is_kept_but_does_not_grow_its_lists(waiter):
    live = {NAME: member(spec={"allow": ["vpc", "office"]})}
    appender = template(from_expression("{'allow': ['office'], 'size': 2}", "spec", policy=APPEND), base=None)
    out = then(step(VPC, waiter, observed=live), appender, observed=live)
    assert out.spec == {"allow": ["vpc", "office"], "size": 2}


def test_a_later_step_that_defines_a_kept_resource_wins():
    live = {"spare": obj(spec={"old": 1})}
    first = step(VPC, LOOP, observed=live)
    assert '"spare"' in said(first)[2]
    out = then(first, res("spare", {"new": 1}), observed=live)
    assert out.resources["spare"]["spec"] == {"new": 1} and '"spare"' not in said(out)[2]


def test_a_later_step_keeps_a_field_whose_part_of_the_environment_waits():
    environment = {"patches": [patch("kind", "id", {"type": "cel", "cel": VPC_ID})]}
    live = {NAME: obj(spec={"id": "old"})}
    reader = template(patch("id", "spec.id", type="FromEnvironmentFieldPath"))
    assert then(step(VPC, environment=environment, observed=live), reader, observed=live).spec == {"id": "old"}


def test_a_wrapped_resource_is_kept_unwrapped():
    wrapper = obj("Object", spec={"forProvider": {"manifest": member(spec={"id": 1})}})
    assert step(VPC, LOOP, observed={"bucket-a": wrapper}).resources["bucket-a"] == member(spec={"id": 1})


@pytest.mark.parametrize(("status", "ready"), [(READY, True), ({}, None)])
def test_a_kept_resource_has_a_readiness(status, ready):
    assert step(VPC, LOOP, observed={"bucket-a": member(status=status)}).ready["bucket-a"] is ready


def test_a_kept_resource_pauses_and_resumes():
    paused = composite(annotations={PAUSED_ANNOTATION: "true"})
    out = step(VPC, LOOP, observed={NAME: member(spec={"forProvider": {}})}, xr=paused)
    assert out.metadata["annotations"]["crossplane.io/paused"] == "true"
    assert step(VPC, LOOP, observed={NAME: out.resources[NAME]}).resources[NAME] == member(spec={"forProvider": {}})


@pytest.mark.parametrize(("spec", "is_kept"), [({"name": "id"}, True), ({}, False)])
def test_with_no_record_an_external_name_is_kept_only_if_a_patch_sets_it(spec, is_kept):
    loop = LOOP | {"patches": [patch("spec.name", "metadata.annotations[crossplane.io/external-name]")]}
    live = member()
    live["metadata"]["annotations"]["crossplane.io/external-name"] = "id"
    assert step(VPC, loop, observed={NAME: live}, spec=spec).resources[NAME] == (live if is_kept else member())


def test_the_xrs_status_outlasts_the_patches_of_a_kept_resource():
    loop = LOOP | {"patches": [patch("status.id", "status.id", type="ToCompositeFieldPath")]}
    assert step(VPC, loop, observed={NAME: member()}, xr=composite() | {"status": {"id": "a"}}).status == {"id": "a"}


@pytest.mark.parametrize(
    ("last", "host"),
    [({}, "b"), ({"bucket-b": member()}, "b"), ({"bucket-b": member(status=READY)}, "a")],
    ids=["absent", "no status", "has none"],
)
def test_a_connection_detail_does_not_switch_to_another_of_the_loops_resources(last, host):
    details = [{"name": "host", "type": "FromFieldPath", "fromFieldPath": "status.host"}]
    live = vpc() | {"bucket-a": member(status={"host": "a"})} | last
    out = step(each(["a", "b"], connectionDetails=details), observed=live, xr=entry(composite(), details={"host": "b"}))
    assert out.details == {"host": host}


@pytest.mark.parametrize("junk", [1, {"resources": 1, "environment": [1, {"path": [{}]}]}, {"resources": {NAME: {}}}])
def test_a_malformed_context_is_passed_over(junk):
    out = step(res(spec={"a": 1}), context={"patchwork.fn.crossplane.io/kept": junk}, observed={NAME: obj()})
    assert out.spec == {"a": 1}
