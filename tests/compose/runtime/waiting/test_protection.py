"""`protect`, the ways out of it, and the guard on external names."""

import pytest

from function.kube.pausing import AZURE_SWITCH, PAUSED_ANNOTATION
from tests.compose.harness import GO, NAME, OURS, both_headers, composite, obj, template
from tests.compose.language import SECRET, each, res, said, step
from tests.compose.runtime.policy.building import mutation

PROTECTED = {"patchwork.fn.crossplane.io/protected": "true"}
EXTERNAL_NAME = "crossplane.io/external-name"
OTHER = template(name="other", base=obj("Queue"))


def database(api_version="example.org/v1", name="shop", **annotations):
    return obj("Database", api_version, metadata={"name": name, "annotations": annotations}, spec={"forProvider": {}})


LIVE = database(**PROTECTED)


def releasing(globs):
    return composite(annotations={"patchwork.fn.crossplane.io/allow-deletion": globs})


@pytest.mark.parametrize("protect", [True, False])
def test_protect_annotates_and_applying_without_it_releases(protect):
    out = step(res(kind="Database", protect=protect), observed={NAME: LIVE})
    assert (PROTECTED.items() <= out.metadata["annotations"].items(), out.conditions) == (protect, {})


@both_headers
@pytest.mark.parametrize(
    "options",
    [
        {"resources": [OTHER]},
        {"resources": [res("db-a", condition="false")]},
        {"resources": [each([], name="db", allowDeletion=True)]},
        {"resources": [OTHER], "condition": "false"},
    ],
    ids=["template gone", "condition", "item gone", "step off"],
)
def test_a_protected_resource_is_kept_whatever_the_cause(options, header):
    out = step(observed={"db-a": LIVE | {"status": {"id": 1}}}, header=header, **options)
    assert (out.resources["db-a"], out.xr_ready, said(out)[:2]) == (LIVE, None, (False, "Protected"))
    assert all(words in said(out)[2] for words in ('"db-a"', "without protect", "allow-deletion"))


@pytest.mark.parametrize(("globs", "kept"), [("db-a", ["db-b"]), (" x, db-* ", []), ("db", ["db-a", "db-b"])])
def test_the_xrs_annotation_releases(globs, kept):
    out = step(OTHER, observed={"db-a": LIVE, "db-b": LIVE}, xr=releasing(globs))
    assert sorted(out.resources) == [*kept, "other"]


def test_a_bad_glob_releases_nothing_and_warns():
    out = step(OTHER, observed={"db": LIVE}, xr=releasing("{db}"))
    assert "db" in out.resources and "releases nothing" in out.warnings[0]


def test_keep_protected_leaves_it_to_a_later_step():
    assert "db" not in step(OTHER, observed={"db": LIVE}, keepProtected=False).resources


@pytest.mark.parametrize("by", ["ours", "another function", None])
def test_a_later_step_that_defines_it_wins(by):
    first = step(OTHER, observed={"db": LIVE}, mutations=[mutation("spec.a", value=1)])
    desired = first.resources | ({"db": database()} if by == "another function" else {})
    templates = [res("db", kind="Database")] if by == "ours" else [template(name="other", base=None)]
    out = step(*templates, observed={"db": LIVE}, desired=desired, context=first.context)
    assert said(out)[1] == ("Complete" if by else "Protected")


def test_the_object_inside_a_wrapper_is_kept():
    assert step(OTHER, observed={"db": obj("Object", spec={"forProvider": {"manifest": LIVE}})}).resources["db"] == LIVE


def test_a_wrapper_that_the_template_makes_itself_is_kept_whole():
    wrapper = obj("Object", spec={"forProvider": {"manifest": LIVE}})
    assert step(template(base=wrapper, condition="false"), observed={NAME: wrapper}).resources[NAME] == wrapper


def test_a_resource_that_is_held_back_for_a_later_steps_is_told_the_way_out():
    def first(**options):
        return step(template(base=database()), observed={"db": LIVE}, **options)

    assert '"keepProtected: false"' in said(first())[2] and NAME in first(keepProtected=False).resources


@pytest.mark.parametrize(
    ("new", "is_held_back"),
    [
        (database(), True),
        (database(name="new", **{EXTERNAL_NAME: "id-1"}), True),
        (database("example.m.org/v1", name="id-1"), True),
        (database(name="new"), False),
        (database(**{EXTERNAL_NAME: "id-1"}) | {"kind": "Policy"}, False),
    ],
    ids=["name", "external name", "default external name", "another name", "another kind"],
)
def test_a_new_resource_that_would_manage_the_same_thing_is_held_back(new, is_held_back):
    out = step(template(base=new), observed={"db": database(**PROTECTED, **{EXTERNAL_NAME: "id-1"})})
    assert (NAME not in out.resources, 'resourceName: "db"' in said(out)[2]) == (is_held_back, is_held_back)


def test_resource_name_takes_a_protected_resource_over():
    out = step(template(base=database(), resourceName="db", protect=True), observed={"db": LIVE})
    assert (list(out.resources), out.conditions) == (["db"], {})


def test_a_switched_off_resource_keeps_its_connection_details_while_it_is_protected():
    details = [{"name": "host", "type": "FromValue", "value": "db"}]
    live = {NAME: LIVE, SECRET: obj("Secret", "v1", data={"host": "ZGI="})}
    out = step(res(condition="false", protect=True, connectionDetails=details), observed=live, spec={"crossplane": {}})
    assert out.resources[SECRET]["data"] == {"host": "ZGI="}


@pytest.mark.parametrize("authors", [{}, {AZURE_SWITCH.path.last: "skip"}], ids=["ours", "the author's"])
@pytest.mark.parametrize("condition", ["true", "false"])
def test_resuming_removes_only_our_azure_switch(authors, condition):
    live = database("storage.azure.com/v1", **PROTECTED, **authors)
    paused = step(
        OTHER, observed={NAME: live}, xr=composite(annotations={PAUSED_ANNOTATION: "true"}), condition=condition
    )
    assert paused.metadata["annotations"][AZURE_SWITCH.path.last] == "skip"
    assert step(OTHER, observed={NAME: paused.resources[NAME]}).resources[NAME] == live


def renamed(new, old="old", **options):
    return step(template(base=database(**new)), observed={NAME: database(**{EXTERNAL_NAME: old})}, **options)


@pytest.mark.parametrize(
    ("header", "level", "outcome"),
    [
        (OURS, None, "warning"),
        (GO, None, None),
        (GO, "Warn", "warning"),
        (OURS, "Fail", "fatal"),
        (OURS, "Ignore", None),
    ],
)
def test_a_new_external_name_is_guarded(header, level, outcome):
    out = renamed({EXTERNAL_NAME: "new"}, header=header, guards={"externalNameChange": level})
    told = {"fatal": out.fatal, "warning": "".join(out.warnings)}
    assert [key for key, text in told.items() if text and 'from "old" to "new"' in text] == [outcome] * bool(outcome)


@pytest.mark.parametrize(("new", "old"), [({}, "chosen"), ({EXTERNAL_NAME: "a"}, "a"), ({EXTERNAL_NAME: "a"}, "")])
def test_what_is_no_change_of_external_name(new, old):
    assert NAME in renamed(new, old, guards={"externalNameChange": "Fail"}).resources
