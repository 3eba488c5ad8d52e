"""Which resources and fields a mutation reaches, and what it does about a conflict."""

import pytest

from function.compose.runtime.state import Run
from tests.compose.harness import OURS, both_headers, entry, obj, patch, request, run, template
from tests.compose.runtime.policy.building import mutation, on_spec, policy

POLICIES = ["Fail", "Override", "Keep"]


@pytest.mark.parametrize("on_conflict", POLICIES)
@pytest.mark.parametrize("spec", [{}, None, {"region": None}, {"region": "eu"}])
def test_an_unset_or_equal_field_is_no_conflict(spec, on_conflict):
    out = on_spec(spec, mutation(onConflict=on_conflict))
    assert (out.spec, out.warnings) == ({"region": "eu"}, [])


def test_override_replaces_with_a_warning():
    out = on_spec({"region": "us"}, mutation(onConflict="Override", reason="the law"))
    assert out.spec == {"region": "eu"}
    assert out.warnings == [
        'mutations[0]: resource "bucket": spec.region must be "eu" (the law), but it is "us". It is overridden.'
    ]


@pytest.mark.parametrize("value", ["us", "", 0, False, [], {}])
def test_keep_leaves_even_an_empty_value(value):
    out = on_spec({"region": value}, mutation(onConflict="Keep"))
    assert (out.spec, out.warnings) == ({"region": value}, [])


def test_fail_lists_every_conflict_and_changes_nothing():
    desired = {"a": obj(spec={"region": "us", "size": True}), "b": obj(spec={"region": "ap", "rules": 5}), "c": obj()}
    out = policy(mutation(reason="the law"), mutation("spec.size", 1), mutation("spec.rules[*].x"), desired=desired)
    summary, *conflicts = out.fatal.split("\n  ")
    assert summary.startswith("Incompatible: 4 conflicts")
    assert conflicts == [
        'mutations[0]: resource "a": spec.region must be "eu" (the law), but it is "us"',
        'mutations[0]: resource "b": spec.region must be "eu" (the law), but it is "ap"',
        'mutations[1]: resource "a": spec.size must be 1, but it is true',
        'mutations[2]: resource "b": spec.rules[*].x must be "eu", but spec.rules is a number, '
        "so there are no items to set, even with Override",
    ]
    assert len(out.response.results) == 1
    assert out.response.desired == request(desired=desired).desired


@both_headers
@pytest.mark.parametrize(("scope", "reached"), [("Pipeline", {"bucket", "earlier"}), ("Step", {"bucket"})])
def test_scope(header, scope, reached):
    out = run(template(), header=header, mutations=[mutation(scope=scope)], desired={"earlier": obj()})
    assert out.resources.keys() == {"bucket", "earlier"}
    assert {name for name, each in out.resources.items() if "spec" in each} == reached


def test_a_step_of_mutations_alone_passes_on_the_rest_of_another_functions_work():
    desired = {"bucket": entry(obj(spec={"size": 2}), ready=True, details={"key": "value"})}
    out = policy(mutation(), desired=desired, desired_xr=entry(obj(status={"a": 1}), ready=True), context={"k": "v"})
    assert out.resources == {"bucket": obj(spec={"size": 2, "region": "eu"})}
    assert (out.ready, out.xr_ready, out.status, out.context["k"]) == ({"bucket": True}, True, {"a": 1}, "v")
    assert out.response.desired.resources["bucket"].connection_details == {"key": b"value"}


def test_mutations_follow_patches_and_each_other():
    mutations = [mutation(onConflict="Keep"), mutation("spec.zone", "a"), mutation("spec.zone", "b", onConflict="Keep")]
    out = run(template(patch("spec.region")), spec={"region": "us"}, mutations=mutations)
    assert out.spec == {"region": "us", "zone": "a"}


@pytest.mark.parametrize(
    ("match", "reached"),
    [
        ({}, {"logs-a", "logs-b", "data"}),
        ({"name": "logs-*"}, {"logs-a", "logs-b"}),
        ({"kind": "Bucket", "name": "logs-?"}, {"logs-a"}),
        ({"apiVersion": "*.aws*.upbound.io/*"}, {"data"}),
        ({"kind": "bucket"}, set()),
    ],
)
def test_match(match, reached):
    desired = {"logs-a": obj(), "logs-b": obj("Queue"), "data": obj("Bucket", "s3.aws.m.upbound.io/v1beta1")}
    out = policy(mutation(match=match), desired=desired)
    assert {name for name, each in out.resources.items() if "spec" in each} == reached


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("spec.a[*].x", {"a": [{}, None, {"y": 2}]}, {"a": [{"x": 1}, {"x": 1}, {"x": 1, "y": 2}]}),
        ("spec.a[*].x", {"a": {"p.q": {}, "*": {}}}, {"a": {"p.q": {"x": 1}, "*": {"x": 1}}}),
        ("spec.a[*].b[*]", {"a": [{"b": [None]}, {}]}, {"a": [{"b": [1]}, {}]}),
        ("spec.a[*].x", {}, {}),
        ("spec.a[0][*]", {"a": None}, {"a": None}),
        ("spec.a[example.org/x]", {}, {"a": {"example.org/x": 1}}),
        ("spec.a[0].x", {"a": None}, {"a": [{"x": 1}]}),
        ("spec.a.b.x", {"a": None}, {"a": {"b": {"x": 1}}}),
    ],
)
def test_paths(path, before, after):
    assert on_spec(before, mutation(path, 1)).spec == after


def test_a_conflict_names_the_item_and_brackets_a_dotted_key():
    out = on_spec({"a": [{"p.q": 2}]}, mutation("spec.a[*][*]", 1))
    assert "spec.a[0][p.q] must be 1, but it is 2" in out.fatal


@pytest.mark.parametrize(("found", "shown"), [("text", '"text"'), ([1], "[1]"), (False, "false")])
def test_a_wrong_shape_on_the_way_is_a_conflict(found, shown):
    fail, override, keep = (on_spec({"a": found}, mutation("spec.a.b.c", 1, onConflict=each)) for each in POLICIES)
    assert fail.fatal.endswith(f"spec.a.b.c must be 1, but spec.a is {shown}")
    assert override.spec == {"a": {"b": {"c": 1}}}
    assert keep.spec == {"a": found}


def test_a_wildcard_over_a_wrong_shape_is_only_passed_over_by_keep():
    spec = {"a": [{"b": "text"}, {"b": [{}]}]}
    fail, override, keep = (on_spec(spec, mutation("spec.a[*].b[*].c", 1, onConflict=each)) for each in POLICIES)
    assert "spec.a[0].b is a string" in fail.fatal
    assert override.fatal == fail.fatal
    assert keep.spec == {"a": [{"b": "text"}, {"b": [{"c": 1}]}]}


def test_values_and_conditions_are_computed():
    mutations = [
        mutation("spec.tags", {"app": "${xr.metadata.name}"}, condition="true"),
        mutation("spec.off", condition="false"),
        mutation("spec.absent", "${xr.spec.?absent}"),
    ]
    assert on_spec({}, *mutations).spec == {"tags": {"app": "app"}}


def test_resources_do_not_share_a_value():
    mutations = mutation("spec.tags", {"a": "1"}), mutation("spec.tags.b", "2", match={"name": "one"})
    out = policy(*mutations, desired={"one": obj(), "two": obj()})
    assert [out.resources[name]["spec"]["tags"] for name in ("one", "two")] == [{"a": "1", "b": "2"}, {"a": "1"}]


def test_the_kind_guard_sees_a_mutation():
    out = on_spec({}, mutation("kind", "Vault", onConflict="Override"), observed={"bucket": obj()})
    assert "cannot change the kind of a composed resource" in out.fatal


@pytest.mark.parametrize("observed", [{}, {"bucket": obj()}], ids=["new", "live"])
@pytest.mark.parametrize("field", ["kind", "apiVersion"])
@pytest.mark.parametrize("value", ["", 5, {}, "${null}"])
def test_a_mutation_cannot_take_away_the_type(observed, field, value):
    out = on_spec({}, mutation(field, value, onConflict="Override"), observed=observed, guards={"kindChange": "Ignore"})
    assert out.fatal == f'mutations[0]: after this mutation, resource "bucket" has no {field}.'


@both_headers
@pytest.mark.parametrize(
    ("fields", "place", "problem"),
    [
        ({"match": {"kind": "[a"}}, "match.kind", "bracket"),
        ({"match": {"name": ""}}, "match.name", "is empty"),
        ({"match": {"apiVersion": "{a,b}"}}, "match.apiVersion", "each alternative"),
        ({"fieldPath": "spec..a"}, "fieldPath", "unexpected"),
        ({"fieldPath": ""}, "fieldPath", "is required"),
        ({"fieldPath": "[0].a"}, "fieldPath", "starts with a list index"),
        ({"fieldPath": "a[99999999]"}, "fieldPath", "too large"),
        ({"onConflict": "Overide"}, "onConflict", 'Did you mean "Override"?'),
        ({"scope": "All"}, "scope", "unknown scope"),
        ({"value": None}, "value", "is required"),
        ({"value": "${1 +}"}, "value", "1 +"),
        ({"condition": "1 +"}, "condition", "1 +"),
    ],
)
def test_a_mistake_is_an_input_error_with_its_place(header, fields, place, problem):
    out = run(header=header, mutations=[mutation(), mutation() | fields])
    assert out.fatal.startswith(f"invalid input: mutations[1].{place}: ")
    assert problem in out.fatal


@pytest.mark.parametrize("value", ["${xr.spec.typo}", "${1.0 / 0.0}"])
def test_a_value_that_fails_is_fatal(value):
    assert on_spec({}, mutation(value=value)).fatal.startswith("mutations[0].value: ")


def test_without_mutations_or_a_pause_no_earlier_resource_is_decoded(monkeypatch):
    monkeypatch.delattr(Run, "desired")
    out = run(template(), header=OURS, desired={"earlier": obj()})
    assert out.resources["earlier"] == obj()


def test_the_kind_guard_does_not_print_a_secret():
    observed = {"bucket": obj(), "login": {"apiVersion": "v1", "kind": "Secret", "stringData": {"a": "plum-otter"}}}
    fatal = on_spec({}, mutation("kind", "plum-otter", onConflict="Override"), observed=observed).fatal
    assert "Kind=Bucket to (hidden" in fatal
    assert "plum-otter" not in fatal
