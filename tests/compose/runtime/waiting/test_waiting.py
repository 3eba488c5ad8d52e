"""The waiting table, and the `Composed` condition."""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.compose.harness import GO, NAME, OURS, both_headers, entry, obj, patch, template
from tests.compose.language import (
    READY,
    VPC,
    VPC_ID,
    each,
    from_expression,
    member,
    need,
    ref,
    res,
    said,
    step,
    stored,
    variables,
    vpc,
    with_status,
)

FIELDS = {
    "template": res(spec={"out": ref(VPC_ID), "size": 2}),
    "text": res(spec={"out": "id-" + ref(VPC_ID), "size": 2}),
    "macro": res(spec={"out": ref(f"[1].map(n, {VPC_ID})[0]"), "size": 2}),
    "$if": res(spec={"out": {"$if": f"{VPC_ID} != ''"}, "size": 2}),
    "key": res(spec={"out": {ref(VPC_ID): 1}, "size": 2}),
    "patch": template(from_expression(VPC_ID), spec={"out": "default", "size": 2}),
    "patch condition": template(patch("kind", "spec.out", condition=f"{VPC_ID} != ''"), spec={"size": 2}),
    "filter": res(spec={"out": ref("resources.vpc.status.filter(key, key == 'id')[0]"), "size": 2}),
    "transform": template(patch("kind", "spec.out", {"type": "cel", "cel": VPC_ID}), spec={"size": 2}),
}
GATES = {"condition": res(condition=f"{VPC_ID} != ''"), "dependsOn": res(dependsOn=["vpc"])}
NAMES = {"forEach": each(f"[{VPC_ID}]"), "resourceName": res(resourceName=f"{NAME}-" + ref(VPC_ID))}


def cases(table):
    return pytest.mark.parametrize("waiter", table.values(), ids=table)


@both_headers
@cases(FIELDS | GATES | NAMES)
@pytest.mark.parametrize("observed", [{}, vpc()], ids=["no resource", "no field"])
def test_a_new_resource_is_held_back(waiter, observed, header):
    out = step(VPC, waiter, observed=observed, header=header)
    assert list(out.resources) == ["vpc"]
    assert (out.xr_ready, out.warnings, said(out)[:2]) == (False, [], (False, "Waiting"))
    assert said(out)[2].startswith('"bucket" waits for ') and "vpc" in said(out)[2]


@cases(FIELDS | GATES | NAMES)
def test_it_is_created_when_the_wait_ends(waiter):
    out = step(VPC, waiter, observed=vpc(id="a", **READY))
    assert (len(out.resources), out.xr_ready, said(out)[0]) == (2, None, True)


@both_headers
@cases(FIELDS)
@pytest.mark.parametrize("live", [{"out": "live"}, {}], ids=["live value", "none"])
def test_a_waiting_field_stays_as_it_is_live(waiter, live, header):
    out = step(VPC, waiter, observed={NAME: obj(spec={"size": 1, **live})}, header=header)
    assert out.spec == {"size": 2, **live}
    assert (said(out)[0], out.xr_ready, out.warnings) == (False, None, [])


@pytest.mark.parametrize(
    "waiter",
    [
        res(spec={"rules": [{"port": 1}, {"id": ref(VPC_ID)}]}),
        template(from_expression(VPC_ID, "spec.rules[0].id"), spec={"rules": [{"port": 1}]}),
        template(from_expression(VPC_ID, "spec.rules[*].id"), spec={"rules": [{"id": 1}]}),
        template(
            from_expression(VPC_ID, "spec.rules[0].id"),
            from_expression("[3]", "spec.rules", policy={"toFieldPath": "ForceMergeObjectsAppendArrays"}),
        ),
    ],
)
def test_inside_a_list_the_whole_live_list_is_kept(waiter):
    live = {"rules": [{"id": "live"}, {"port": 9}]}
    assert step(VPC, waiter, observed={NAME: obj(spec=live)}).spec == live


@pytest.mark.parametrize(("target", "spec"), [("spec.out", {"out": 1}), ("spec.ou", {"out": "live", "ou": 1})])
def test_only_a_later_patch_to_that_field_ends_its_hold(target, spec):
    waiter = res(spec={"out": ref(VPC_ID)}, patches=[from_expression("1", target)])
    assert step(VPC, waiter, observed={NAME: obj(spec={"out": "live"})}).spec == spec


@cases(GATES)
@pytest.mark.parametrize("allowed", [False, True])
def test_a_waiting_gate_does_not_remove_what_exists(waiter, allowed):
    out = step(VPC, waiter | {"allowDeletion": allowed}, observed={NAME: obj()})
    assert NAME in out.resources and out.xr_ready is None


@cases(NAMES)
@pytest.mark.parametrize("allowed", [False, True])
def test_waiting_names_are_fatal_once_a_resource_exists(waiter, allowed):
    out = step(VPC, waiter | {"allowDeletion": allowed}, observed={"bucket-a": member()})
    assert "waits for resources.vpc" in out.fatal and "bucket-a" in out.fatal


@pytest.mark.parametrize("observed", [{"id": "old"}, {}])
def test_a_waiting_status_field_stays_as_observed(observed):
    out = step(VPC, status={"id": ref(VPC_ID), "n": 1}, xr=with_status(observed))
    assert (out.status, said(out)[0], out.xr_ready) == ({"n": 1, **observed}, True, None)


def test_a_wait_passes_through_variables_and_items():
    out = step(
        VPC,
        res(spec={"id": ref("variables.b.id")}),
        observed=vpc(),
        variables=variables(a="resources.vpc", b="variables.a.status"),
    )
    assert said(out)[2] == '"bucket" waits for resources.vpc.status.id'
    loop = each("resources.vpc.status.zones", "item.name", spec={"id": ref("item.id")})
    out = step(VPC, loop, observed=vpc(zones=[{"name": "a", "id": 1}, {"name": "b"}]))
    assert set(out.resources) == {"vpc", "bucket-a"}


@pytest.mark.parametrize(
    "spec",
    [
        {"a": ref(VPC_ID), "b": ref("xr.spec.typo")},
        {"a": [ref(VPC_ID), ref("xr.spec.typo")]},
        {"a": ref(VPC_ID) + ref("xr.spec.typo")},
        {"a": ref(f"{VPC_ID} + xr.spec.typo")},
    ],
)
def test_a_mistyped_path_never_hides_behind_a_wait(spec):
    assert "xr.spec.typo is absent" in step(VPC, res(spec=spec)).fatal


def test_a_mistyped_field_of_the_xrs_item_does_not_hide_behind_what_picks_it():
    loop = each(f"xr.spec.users.filter(u, u.name != {VPC_ID})", "item.name", spec={"role": ref("item.rol")})
    out = step(VPC, loop, spec={"users": [{"name": "a", "role": "b"}]}, observed=vpc(id="c"))
    assert 'item.rol is absent. Did you mean "role"?' in out.fatal


def test_a_transform_waits_as_its_source_would():
    def out(source):
        reader = template(from_expression(source, transforms=[{"type": "cel", "cel": "value.id"}]))
        return step(VPC, reader, spec={"a": 1}, observed=vpc(a=1))

    assert said(out("resources.vpc.status"))[2] == '"bucket" waits for value.id'
    assert "value.id is absent" in out("has(resources.vpc.status) ? xr.spec : {}").fatal


def test_a_mistyped_patch_does_not_hide_behind_a_waiting_template():
    assert "xr.spec.typo" in step(VPC, FIELDS["template"] | {"patches": [from_expression("xr.spec.typo")]}).fatal


def test_waiting_on_a_ready_resource_warns():
    [warning] = step(VPC, FIELDS["template"], observed=vpc(**READY)).warnings
    assert VPC_ID in warning and "already ready" in warning


def test_a_required_resource_warns_only_if_it_is_not_found():
    reader = res(spec={"a": ref("required.config.data.a")})
    [warning] = step(reader, needs=[need()]).warnings
    assert 'ConfigMap "config" is not found' in warning
    out = step(reader, needs=[need()], cluster=[stored()])
    assert (out.resources, out.warnings) == ({}, [])


def test_only_an_input_that_can_wait_sets_the_condition():
    assert step(res(spec={"a": ref("xr.kind")})).conditions == {}
    assert step(VPC, GATES["dependsOn"]).conditions["Composed"].target == fnv1.TARGET_COMPOSITE_AND_CLAIM


def test_a_stale_false_condition_is_cleared():
    assert said(step(res(), xr=with_status({"conditions": [{"type": "Composed", "status": "False"}]})))[0]


@both_headers
def test_steps_merge_their_conditions(header):
    first = step(VPC, FIELDS["template"])
    after = {"context": first.context, "desired": first.resources, "desired_xr": entry(ready=False), "header": header}
    content = step(res("other", {"a": ref("resources.?other.hasValue()")}), **after)
    assert (said(content), content.xr_ready) == (said(first), False)
    waiting = step(res("one"), res("two", dependsOn=["one"]), **after)
    assert '"bucket" waits' in said(waiting)[2] and '"two" waits' in said(waiting)[2]


def test_a_step_forgets_its_own_earlier_wait():
    context = step(VPC, FIELDS["template"]).context
    assert said(step(VPC, FIELDS["template"], context=context, observed=vpc(id="a")))[0]


REQUIRED = template(patch("spec.gone", "spec.out", required=True))


@pytest.mark.parametrize(("header", "spec"), [(GO, None), (OURS, {"out": "live"})])
def test_a_required_source_that_is_gone(header, spec):
    out = step(REQUIRED, observed={NAME: obj(spec={"out": "live"})}, header=header)
    assert (out.spec, len(out.warnings)) == (spec, 1)


def test_a_required_source_that_is_absent_holds_a_new_resource_back():
    go, ours = step(REQUIRED, header=GO), step(REQUIRED)
    assert (go.resources, len(go.warnings), go.conditions) == ({}, 1, {})
    assert (ours.resources, ours.warnings, said(ours)[2]) == ({}, [], '"bucket" waits for the XR\'s spec.gone')
