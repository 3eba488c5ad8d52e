"""Live resources and fields that are easy to lose while something is absent."""

import pytest

from tests.compose.harness import NAME, obj, patch, template
from tests.compose.language import VPC, VPC_ID, each, from_expression, member, need, ref, res, step, vpc


@pytest.mark.parametrize(
    ("naming", "live"),
    [
        ({"forEach": {"items": "required.config.data.all"}, "resourceName": "db-${item}"}, {"db-a": member("renamed")}),
        ({"resourceName": "${environment.?name.orValue('other')}"}, {"old": obj()}),
        ({"forEach": {"items": "environment.?all.orValue([])"}}, {f"{NAME}-a": obj()}),
    ],
    ids=["renamed", "resourceName", "forEach"],
)
def test_a_takeover_does_not_delete_on_an_absence(naming, live):
    assert next(iter(live)) in step(res(**naming), needs=[need()], observed=live).resources


@pytest.mark.parametrize(
    "live", [{NAME: obj()}, {"old-a": member("old"), "old-b": member("old")}], ids=["plain", "moved"]
)
def test_a_waiting_loop_does_not_lose_what_it_is_handed(live):
    loop = each("required.config.data.all", **({} if NAME in live else {"resourceName": "old-${item}"}))
    assert max(live) in step(each(["a"], name="old"), loop, needs=[need()], observed=live).resources


def test_a_loop_that_does_not_wait_leaves_alone_a_name_that_it_could_not_produce():
    assert step(each("environment.?all.orValue([])"), observed={"other": obj()}).resources == {}


def test_a_waiting_loop_does_not_claim_what_another_template_switched_off():
    out = step(VPC, res("old", condition="false"), each("resources.vpc.status.ports"), observed={"old": obj()})
    assert list(out.resources) == ["vpc"]


@pytest.mark.parametrize("written", [{"password": ref(VPC_ID)}, ref("resources.vpc.status.all")])
def test_waiting_string_data_keeps_the_live_data(written):
    secret = {"name": NAME, "template": obj("Secret", "v1", stringData=written)}
    out = step(VPC, secret, observed=vpc() | {NAME: obj("Secret", "v1", data={"password": "djE="})})
    assert out.resources[NAME]["data"] == {"password": "djE="}


def test_a_wrapped_resource_keeps_the_value_in_its_wrapper():
    wrapper = obj("Object", spec={"forProvider": {"manifest": obj(spec={"id": "v1"})}})
    assert step(VPC, res(spec={"id": ref(VPC_ID)}), observed=vpc() | {NAME: wrapper}).spec == {"id": "v1"}


def test_a_wait_passes_through_the_environment():
    environment = {"patches": [patch("kind", "id", {"type": "cel", "cel": VPC_ID})]}
    reader = template(patch("id", "spec.id", type="FromEnvironmentFieldPath"))
    assert list(step(VPC, reader, environment=environment, observed=vpc()).resources) == ["vpc"]
    assert step(VPC, reader, environment=environment, observed=vpc() | {NAME: obj(spec={"id": "v1"})}).spec == {
        "id": "v1"
    }


@pytest.mark.parametrize("defaults", [{}, {"net": {"id": "default"}}])
@pytest.mark.parametrize("read", ["environment.net.id", "environment.net", "size(environment)"])
def test_an_expression_waits_for_what_a_waiting_patch_would_put_in_the_environment(defaults, read):
    patches = [patch("kind", "net.id", {"type": "cel", "cel": VPC_ID}), patch("kind", "net.cidr")]
    out = step(
        res("vpc", {"cidr": ref("environment.net.cidr")}, "VPC"),
        res(spec={"id": ref(read)}),
        environment={"defaultData": defaults, "patches": patches},
        observed={NAME: obj(spec={"id": "v1"})},
    )
    assert (out.spec, list(out.resources["vpc"]["spec"])) == ({"id": "v1"}, ["cidr"])


def test_an_optional_read_waits_rather_than_take_an_older_value_of_the_environment():
    environment = {"defaultData": {"id": "default"}, "patches": [patch("kind", "id", {"type": "cel", "cel": VPC_ID})]}
    reader = res(spec={"id": ref("environment.?id")})
    assert step(VPC, reader, environment=environment, observed={NAME: obj(spec={"id": "v1"})}).spec == {"id": "v1"}


def test_a_waiting_patch_to_the_environment_stops_only_what_needs_it():
    patches = [patch("kind", key, {"type": "cel", "cel": VPC_ID}) for key in ("id", "size")] + [
        patch("spec.size", "size")
    ]
    reader = res(spec={"id": ref("environment.?id.orValue('none')"), "size": ref("environment.size")})
    assert step(VPC, reader, environment={"patches": patches}, spec={"size": 2}).spec == {"id": "none", "size": 2}


def test_kept_metadata_leaves_out_what_the_server_writes():
    held = {"name": NAME, "template": obj(metadata=ref("resources.vpc.status.metadata"))}
    own = {"name": "a", "labels": {"b": "c"}}
    live = obj(metadata=own | {"uid": "1", "resourceVersion": "2", "managedFields": [{}]})
    assert step(VPC, held, observed={NAME: live}, composedMetadata=False).metadata == own


@pytest.mark.parametrize(
    ("written", "live"),
    [({}, {"serviceoperator.azure.com/reconcile-policy": "skip"}), ({"crossplane.io/paused": "true"},) * 2],
)
def test_kept_annotations_keep_what_may_be_the_authors_switch(written, live):
    held = template(from_expression(VPC_ID, "metadata.annotations"), base=obj(metadata={"annotations": written}))
    out = step(VPC, held, observed={NAME: obj(metadata={"annotations": live})}, composedMetadata=False)
    assert out.metadata["annotations"] == live


def test_kept_annotations_do_not_keep_a_resource_paused():
    held = {"name": NAME, "template": obj(metadata={"annotations": ref("resources.vpc.status.notes")})}
    notes = {"team": "a", "crossplane.io/paused": "true", "crossplane.io/external-create-pending": "then"}
    out = step(VPC, held, observed=vpc() | {NAME: obj(metadata={"annotations": notes})}, composedMetadata=False)
    assert out.metadata["annotations"] == {"team": "a"}


def test_a_resource_that_is_kept_and_cannot_render_stays_as_last_applied():
    guarded = res(spec={"size": ref("environment.db.size")}, condition="has(environment.db)")
    out = step(guarded, observed={NAME: obj(spec={"size": 1})})
    assert out.spec == {"size": 1}
    assert "allowDeletion" in out.warnings[-1] and "environment.db is absent" in out.warnings[-1]


@pytest.mark.parametrize(
    "reader",
    [res(spec={"a": ref(VPC_ID)}), res(connectionDetails=[{"name": "a", "fromFieldPath": "spec"}])],
    ids=["held", "published"],
)
def test_a_live_number_that_json_cannot_hold_is_a_damaged_request(reader):
    assert step(VPC, reader, observed={NAME: obj(spec={"a": float("inf")})}).fatal.startswith("the request is damaged")
