"""The waiting table, and the `Composed` condition."""

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from tests.compose.harness import GO, NAME, OURS, both_headers, entry, obj, patch, template
from tests.compose.language import (
    READY,
    SECRET,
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
def test_waiting_names_keep_the_resources_that_exist(waiter, allowed):
    out = step(VPC, waiter | {"allowDeletion": allowed}, observed={"bucket-a": member()})
    assert (out.resources["bucket-a"], out.warnings) == (member(), [])
    assert said(out)[2] == '"bucket" waits for resources.vpc, and keeps "bucket-a" as last applied'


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


@pytest.mark.parametrize("header", [GO, OURS])
def test_a_plain_read_of_the_xrs_status_waits_until_it_is_there(header):
    reader = res(spec={"id": ref("xr.status.id")})
    out = step(reader, header=header)
    assert (out.resources, said(out)[2]) == ({}, '"bucket" waits for xr.status')
    waited = [{"type": "Composed", "status": "False", "reason": "Waiting"}]
    out = step(reader, xr=with_status({"id": "a", "conditions": waited}), header=header)
    assert (out.spec, said(out)[0]) == ({"id": "a"}, True)
    assert step(reader, xr=with_status({"id": "a"}), header=header).conditions == {}


@pytest.mark.parametrize(
    "read",
    [
        "merge({'port': 1}, resources.vpc.status).host",
        "variables.merged.host",
        "fromJson(resources.vpc.status.text).host",
        "[resources.vpc.status].map(s, merge({}, s).host)",
        "resources.vpc.status.text.split(',')[3]",
        "merge({}, xr.status).host",
    ],
)
def test_a_wait_passes_through_functions(read):
    declared = variables(merged="merge({}, resources.vpc.status)")
    out = step(VPC, res(spec={"a": ref(read)}), observed=vpc(text="{}"), variables=declared, xr=with_status({"a": 1}))
    assert (list(out.resources), said(out)[1]) == (["vpc"], "Waiting")


@pytest.mark.parametrize("read", ["merge({}, xr.spec).typo + resources.vpc.status.id", f"{{'b': 1}}[{VPC_ID}]"])
def test_what_is_absent_from_a_result_that_read_nothing_transient_is_fatal(read):
    assert "is not there" in step(VPC, res(spec={"a": ref(read)}), observed=vpc(id="a")).fatal


EXPORTER = VPC | {"patches": [patch("status.id", "net.id", type="ToEnvironmentFieldPath")]}


@pytest.mark.parametrize("observed", [{}, vpc()], ids=["no resource", "no field"])
@pytest.mark.parametrize("later_step", [False, True])
def test_a_read_of_the_environment_waits_only_where_a_patch_has_yet_to_write(observed, later_step):
    def out(read):
        reader = res(spec={"a": ref(read)})
        if later_step:
            return step(reader, observed=observed, context=step(EXPORTER, observed=observed).context)
        return step(EXPORTER, reader, observed=observed)

    assert said(out("environment.net.id"))[2] == '"bucket" waits for environment.net'
    assert out("environment.?net.id.orValue('none')").spec == {"a": "none"}
    assert "environment.nett is absent" in out("environment.nett.id").fatal


def test_a_typo_below_what_a_patch_wrote_is_fatal():
    out = step(EXPORTER, res(spec={"a": ref("environment.net.idd")}), observed=vpc(id="a"))
    assert "environment.net.idd is absent" in out.fatal


def test_reading_the_environment_above_the_patch_that_writes_it_warns():
    [warning] = step(res(spec={"a": ref("environment.net.id")}), EXPORTER, observed=vpc(id="a")).warnings
    assert "the patch that writes it runs later" in warning


def test_a_required_environment_patch_waits_for_the_xrs_status_under_our_header():
    environment = {"patches": [patch("status.id", "id", required=True)]}
    out = step(VPC, res(spec={"a": ref("environment.id")}), environment=environment)
    assert (list(out.resources), said(out)[2]) == (["vpc"], '"bucket" waits for the XR\'s status.id')
    assert "status.id is absent" in step(VPC, environment=environment, header=GO).fatal


@pytest.mark.parametrize(
    ("awaited", "read"),
    [
        (VPC | {"condition": "false"}, VPC_ID),
        (each(["a", "b"], name="vpc", condition="item == 'b'"), "resources.vpc.a.status.id"),
        (each(["a"], name="vpc", condition="false"), "resources.vpc.a.status.id"),
    ],
)
def test_waiting_for_what_is_switched_off_says_so(awaited, read):
    assert said(step(res(spec={"a": ref(read)}), awaited))[2].endswith("which its condition switches off")


@pytest.mark.parametrize("header", [GO, OURS])
def test_a_condition_that_a_fatal_result_left_unknown_is_cleared(header):
    left = {"conditions": [{"type": "Composed", "status": "Unknown", "reason": "FatalError"}]}
    assert said(step(template(), xr=with_status(left), header=header))[0]


def test_the_connection_secrets_name_can_wait():
    source = template(connectionDetails=[{"name": "a", "type": "FromValue", "value": "b"}])
    naming = {"patches": [patch("kind", "name", {"type": "cel", "cel": VPC_ID})]}
    options = {"spec": {"crossplane": {}}, "writeConnectionSecretToRef": naming}
    assert step(VPC, source, observed={NAME: obj()}, **options).resources.keys() == {"vpc", NAME}
    live = {NAME: obj(), SECRET: obj("Secret", "v1", metadata={"name": "old"})}
    assert step(VPC, source, observed=live, **options).resources[SECRET]["metadata"] == {"name": "old"}
