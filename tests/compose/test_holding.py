"""Live resources and fields that are easy to lose while something is absent."""

import pytest

from tests.compose.harness import NAME, obj, patch, template
from tests.compose.language import VPC, VPC_ID, each, member, need, ref, res, step, vpc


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
    assert next(iter(live)) in step(res(**naming), needs=[need()], observed=live).fatal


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


def test_held_annotations_do_not_keep_a_resource_paused():
    held = {"name": NAME, "template": obj(metadata={"annotations": ref("resources.vpc.status.notes")})}
    notes = {"team": "a", "crossplane.io/paused": "true", "crossplane.io/external-create-pending": "then"}
    out = step(VPC, held, observed=vpc() | {NAME: obj(metadata={"annotations": notes})}, composedMetadata=False)
    assert out.metadata["annotations"] == {"team": "a"}


def test_a_resource_that_is_kept_and_cannot_render_says_why():
    guarded = res(spec={"size": ref("environment.db.size")}, condition="has(environment.db)")
    assert "Its condition is false" in step(guarded, observed={NAME: obj()}).fatal
