"""What a fatal result says, and what it must not."""

import copy
from typing import get_args, get_origin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from function.fn import FunctionRunner
from function.input.model import Model
from function.input.parse import parse
from function.input.resources import Resources
from function.values.work import Budget
from tests.compose.harness import (
    GO,
    NAME,
    OURS,
    Outcome,
    both_headers,
    combine,
    composite,
    convert,
    obj,
    patch,
    request,
    run,
    step_input,
    string,
    template,
    transform,
)
from tests.values.strategies import json_values


@both_headers
@pytest.mark.parametrize(
    ("written", "place", "said"),
    [
        (template(patchs=[]), "patchs", 'Did you mean "patches"?'),
        (template(patch("a", toFieldpath="b")), "patches[0].toFieldpath", 'Did you mean "toFieldPath"?'),
        (template(patch("a", type="ToComposite")), "patches[0].type", '"ToComposite". Did you mean'),
        (template(patch("a", merge="replace")), "patches[0].policy.toFieldPath", 'Did you mean "Replace"?'),
        (template(patch("a", "b", convert("strng"))), "patches[0].transforms[0].convert.toType", 'mean "string"?'),
        (template({"type": "PatchSet", "patchSetName": "tag"}), "patches[0].patchSetName", 'Did you mean "tags"?'),
        (template(patch(None, "b")), "patches[0].fromFieldPath", "is required"),
        (template(name=7), "name", "must be a string, not 7. Put it in quotes."),
        (template(patches={}), "patches", "must be a list, not a map"),
        (template(base={"apiVersion": "v1"}), "base", "has no kind"),
        (template(dependsOn=[{"name": "db"}]), "dependsOn[0]", "must be a string, not a map"),
        (template(dependsOn=[["db"]]), "dependsOn[0]", "must be a string, not a list"),
        (template(dependsOn=[None]), "dependsOn[0]", "must be a string, not null"),
    ],
)
def test_a_mistake_is_told_once_with_its_place(header, written, place, said):
    [line] = run(written, patchSets=[{"name": "tags"}], header=header).fatal.splitlines()
    assert line.startswith(f"invalid input: resources[0].{place}: ")
    assert said in line


def holding(annotation, value):
    """Inputs with the value at each field, list item and map entry in turn."""
    yield value
    if get_origin(annotation) is list:
        yield from ([each] for each in holding(get_args(annotation)[0], value))
    elif get_origin(annotation) is dict:
        yield {"key": value}
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        for field in annotation.model_fields.values():
            yield from ({field.alias: each} for each in holding(field.annotation, value))
    else:
        for choice in get_args(annotation):
            yield from holding(choice, value)


@pytest.mark.parametrize("value", [None, True, 1.5, "a", [], ["a"], {"a": 1}], ids=repr)
def test_a_value_of_any_type_can_be_read_at_any_place(value):
    for written in holding(Resources, value):
        if isinstance(written, dict):
            with Budget():
                assert isinstance(parse(copy.deepcopy(written))[0], Resources)


def test_all_mistakes_are_told_at_once_each_with_a_place():
    answer = FunctionRunner().answer(request(template(colour=1), template(patch("a", type="Nope"), name="b")))
    places = [notice.place for notice in answer.notices]
    assert places == [("resources", 0, "colour"), ("resources", 1, "patches", 0, "type")]
    assert len(Outcome(answer.response).fatal.splitlines()) == 2


def test_a_long_list_of_mistakes_is_cut_short():
    assert run(template(*[patch("a", type="Nope")] * 25)).fatal.endswith("\nand 5 more")


def test_the_inputs_own_metadata_is_that_of_a_kubernetes_object():
    assert run(template(), metadata={"name": "a", "creationTimestamp": None}).fatal is None
    assert 'metadata.patchSets: unknown field "patchSets"' in run(template(), metadata={"patchSets": []}).fatal
    assert "metadata.labels: must be a map" in run(template(), metadata={"labels": True}).fatal


def test_an_empty_input_says_what_it_needs():
    assert "resources: is required" in run(input={}).fatal


def test_a_failed_patch_names_the_resource_both_paths_and_the_value():
    fatal = run(template(patch("spec.size", "spec.gb", transform("map", small=1))), spec={"size": "huge"}).fatal
    assert fatal.startswith(
        'resources[0].patches[0].transforms[0]: resource "bucket", patch from the XR\'s spec.size to spec.gb: '
        'the value "huge" is not in the map'
    )


def test_a_template_without_a_base_suggests_an_earlier_resource():
    assert 'Did you mean "buckets"?' in run(template(base=None), desired={"buckets": obj()}).fatal


SECRET = obj("Secret", "v1", data={"key": "hunter2"})
WRAPPER = obj("Object", spec={"forProvider": {"manifest": SECRET}})
TO_INT = convert("int")


@pytest.mark.parametrize(
    ("written", "live"),
    [
        (template(patch("spec.key", "data.key", TO_INT), base=SECRET), None),
        (template(patch("data.key", "status.a", TO_INT, type="ToCompositeFieldPath")), SECRET),
        (template(patch("spec.forProvider.manifest.data", "status.a", TO_INT, type="ToCompositeFieldPath")), WRAPPER),
        (
            template(
                patch("data.key", "key", type="ToEnvironmentFieldPath"),
                patch("key", "spec.a", TO_INT, type="FromEnvironmentFieldPath"),
            ),
            SECRET,
        ),
        (template(connectionDetails=["hunter2"]), None),
        (template(base=[SECRET]), None),
    ],
)
def test_no_secret_is_quoted(written, live):
    fatal = run(written, spec={"key": "hunter2"}, observed=live and {NAME: live}).fatal
    assert "resources[0]" in fatal
    assert "hunter2" not in fatal


def test_a_fault_of_ours_is_a_fatal_result_without_the_exceptions_text(monkeypatch):
    monkeypatch.setattr("function.compose.runtime.run.respond", lambda _: {}["hunter2"])
    answer = FunctionRunner().answer(request(template()))
    assert isinstance(answer.crash, KeyError)
    assert Outcome(answer.response).fatal.startswith("internal error (KeyError)")
    assert "hunter2" not in str(answer.response)


def sound_options(header):
    match = transform("match", patterns=[{"type": "regexp", "regexp": "a", "result": 2}], fallbackTo="Input")
    written = template(
        patch("spec.a", "spec.l[*].a", match, transform("math", multiply=2), convert("string"), required=True),
        patch("spec.l", "spec.l", merge="AppendArray"),
        combine(["spec.a"], "%s", "spec.b", string("Regexp", regexp={"match": "(a)", "group": 1})),
        patch("status.conditions", "status.a", type="ToCompositeFieldPath"),
        {"type": "PatchSet", "patchSetName": "set"},
        base=obj(metadata={"labels": {}, "ownerReferences": [{"uid": "2"}]}, spec={"l": [{"a": 1}]}),
        readinessChecks=[{"type": "MatchCondition", "matchCondition": {"type": "Ready", "status": "True"}}],
        connectionDetails=[{"name": "a", "fromFieldPath": "kind"}],
    )
    return {
        "input": step_input(
            written,
            header=header,
            patchSets=[{"name": "set", "patches": [patch("spec.l", "spec.c", string("Join", join={}))]}],
            environment={"patches": [patch("spec.a", "a")]},
            writeConnectionSecretToRef={"patches": [patch("spec.a", "name")]},
        ),
        "xr": composite({"a": "a", "l": [1], "crossplane": {}}, uid="1"),
        "observed": obj(metadata={"name": "live"}, status={"conditions": [{"type": "Ready", "status": "True"}]}),
    }


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


@settings(max_examples=200)
@given(st.sampled_from([GO, OURS]), st.lists(st.tuples(st.integers(0, 9999), json_values), max_size=3))
def test_no_mangled_request_gives_an_internal_error(header, changes):
    options = sound_options(header)
    for position, value in changes:
        places = [slot for part in options.values() for slot in slots(part)]
        holder, key = places[position % len(places)]
        holder[key] = copy.deepcopy(value)
    out = run(**options | {"observed": {NAME: options["observed"]}})
    assert "internal error" not in (out.fatal or "")
    assert changes or out.ready[NAME]


def test_a_base_written_as_text_is_not_quoted():
    fatal = run(template(base="kind: Secret\nstringData: {password: hunter2}\n")).fatal
    assert 'must be a map, not a string. Remove the "|".' in fatal
    assert "hunter2" not in fatal


def test_a_near_miss_of_our_header_is_a_warning():
    (warning,) = run(template(), header="patchwork.fn.crossplane.io/v1").warnings
    assert f"Write {OURS}" in warning


def test_our_header_wants_an_api_version_in_a_base():
    assert "has no apiVersion" in run(template(base={"kind": "Bucket"}), header=OURS).fatal


@pytest.mark.parametrize(
    ("header", "message"), [(GO, "cannot change the kind"), (OURS, "that of the connection Secret")]
)
def test_the_connection_secret_never_silently_replaces_a_live_resource(header, message):
    clashing = template(name="app-connection-secret", connectionDetails=[{"name": "port", "value": "80"}])
    out = run(clashing, spec={"crossplane": {}}, observed={"app-connection-secret": obj()}, header=header)
    assert message in out.fatal


def test_a_field_that_goes_into_a_secret_is_not_quoted_by_another_patch():
    failing = template(patch("spec.password", "spec.pin", {"type": "convert", "convert": {"toType": "int"}}))
    secret = template(patch("spec.password", "stringData.password"), name="secret", base=obj("Secret", "v1"))
    assert "hunter2" in run(failing, spec={"password": "hunter2"}).fatal
    assert "hunter2" not in run(failing, secret, spec={"password": "hunter2"}).fatal
