"""Patch types, paths and policies."""

import pytest

from tests.compose.harness import NAME, both_headers, combine, obj, patch, run, string, template

LIVE = {NAME: obj(status={"id": "live", "zone": "b"})}


@both_headers
@pytest.mark.parametrize(
    ("written", "side", "expected"),
    [
        (patch("spec.id", "spec.out"), "resource", "xr"),
        (patch("spec.id", "spec.out", type="FromCompositeFieldPath"), "resource", "xr"),
        (patch("id", "spec.out", type="FromEnvironmentFieldPath"), "resource", "env"),
        (patch("status.id", "spec.out", type="ToCompositeFieldPath"), "xr", "live"),
        (patch("status.id", "spec.out", type="ToEnvironmentFieldPath"), "env", "live"),
        (combine(["spec.id", "kind"], "%s-%s", "spec.out"), "resource", "xr-XApp"),
        (combine(["id", "id"], "%s-%s", "spec.out", type="CombineFromEnvironment"), "resource", "env-env"),
        (combine(["status.id", "status.zone"], "%s-%s", "spec.out", type="CombineToComposite"), "xr", "live-b"),
        (combine(["status.id", "status.zone"], "%s-%s", "spec.out", type="CombineToEnvironment"), "env", "live-b"),
    ],
)
def test_each_type_reads_its_source_and_writes_only_its_target(header, written, side, expected):
    out = run(template(written), spec={"id": "xr"}, env={"id": "env"}, observed=LIVE, header=header)
    specs = {"resource": out.spec, "xr": out.xr.get("spec"), "env": out.env.get("spec")}
    assert specs == dict.fromkeys(specs) | {side: {"out": expected}}


def test_a_patch_set_runs_where_it_is_named():
    sets = [{"name": "common", "patches": [patch("spec.set", "spec.a"), patch("spec.set", "spec.b")]}]
    patches = [patch("spec.own", "spec.a"), {"type": "PatchSet", "patchSetName": "common"}, patch("spec.own", "spec.b")]
    assert run(template(*patches), patchSets=sets, spec={"set": 1, "own": 2}).spec == {"a": 1, "b": 2}


def test_environment_patches_run_first_and_in_order():
    patches = [patch("spec.id", "id"), patch("id", "status.id", type="ToCompositeFieldPath")]
    reader = template(patch("id", "spec.id", type="FromEnvironmentFieldPath"))
    out = run(reader, environment={"patches": patches}, spec={"id": "a"})
    assert out.spec == out.status == out.env == {"id": "a"}


def test_a_later_template_reads_what_an_earlier_one_put_in_the_environment():
    writer = template(patch("status.id", "id", type="ToEnvironmentFieldPath"))
    reader = patch("id", "spec.id", type="FromEnvironmentFieldPath")
    out = run(template(reader, name="before"), writer, template(reader, name="after"), observed=LIVE)
    assert "spec" not in out.resources["before"]
    assert out.resources["after"]["spec"] == {"id": "live"}


@pytest.mark.parametrize(("writes", "expected"), [([], "%!d(float64=80)"), ([patch("kind", "other")], "80")])
def test_whole_numbers_in_the_environment_become_ints_once_it_is_written(writes, expected):
    reader = patch("port", "spec.port", string("Format", fmt="%d"), type="FromEnvironmentFieldPath")
    assert run(template(reader), env={"port": 80}, environment={"patches": writes}).spec == {"port": expected}


@pytest.mark.parametrize(
    ("env", "kind"),
    [
        ({}, "Environment"),
        ({"apiVersion": "/"}, "Environment"),
        ({"apiVersion": "a/b/c", "kind": "Own"}, "Environment"),
        ({"kind": "Own"}, "Own"),
    ],
)
def test_an_environment_without_a_readable_type_is_given_one(env, kind):
    reader = patch("kind", "spec.kind", type="FromEnvironmentFieldPath")
    assert run(template(reader), env=env).spec == {"kind": kind}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (None, {"in": 1}),
        ("spec.a.b", {"a": {"b": 1}}),
        ("spec.a[2].b", {"a": [None, None, {"b": 1}]}),
        ("spec.a.0", {"a": {"0": 1}}),
        ("spec[example.org/a]", {"example.org/a": 1}),
        ("spec['a.b']", {"a.b": 1}),
    ],
)
def test_a_write_creates_its_path(target, expected):
    assert run(template(patch("spec.in", target)), spec={"in": 1}).spec == expected


@pytest.mark.parametrize("value", [None, False, 0, "", [], {}])
def test_an_empty_value_is_still_a_value(value):
    assert run(template(patch("spec.a", required=True), spec={"a": "base"}), spec={"a": value}).spec == {"a": value}


def test_a_path_through_a_scalar_is_fatal():
    assert "spec.a is a string" in run(template(patch("spec.a.b")), spec={"a": "text"}).fatal
    assert "spec.a is a string" in run(template(patch("kind", "spec.a.b"), spec={"a": "text"})).fatal


@pytest.mark.parametrize(
    ("target", "base", "expected"),
    [
        ("spec.a[*].b", [{"b": 0}, {"c": 0}, {"b": 0}], [{"b": 1}, {"c": 0}, {"b": 1}]),
        ("spec.a[*]", {"x": 0, "y": 0}, {"x": 1, "y": 1}),
        ("spec.a[*][*]", [[0], [0, 0]], [[1], [1, 1]]),
    ],
)
def test_a_wildcard_writes_to_the_fields_that_exist(target, base, expected):
    assert run(template(patch("spec.in", target), spec={"a": base}), spec={"in": 1}).spec == {"a": expected}


def test_of_a_null_and_a_scalar_under_a_wildcard_the_first_decides():
    written = patch("kind", "spec.a[*][*]")
    assert run(template(written, spec={"a": [[0], None, 1]})).spec == {"a": [[0], None, 1]}
    assert "spec.a[1] is a number" in run(template(written, spec={"a": [[0], 1, None]})).fatal


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ({"toFieldPath": "Replace"}, {"both": "new", "list": [2]}),
        ({"toFieldPath": "MergeObjects"}, {"old": 1, "both": "old", "list": [1]}),
        ({"toFieldPath": "MergeObject"}, {"old": 1, "both": "old", "list": [1]}),
        ({"toFieldPath": "MergeObjectsAppendArrays"}, {"old": 1, "both": "old", "list": [1, 2]}),
        ({"toFieldPath": "ForceMergeObjects"}, {"old": 1, "both": "new", "list": [2]}),
        ({"toFieldPath": "ForceMergeObjectsAppendArrays"}, {"old": 1, "both": "new", "list": [1, 2]}),
        ({"toFieldPath": "AppendArray"}, {"old": 1, "both": "new", "list": [1, 2]}),
        ({"mergeOptions": {"keepMapValues": True}}, {"old": 1, "both": "old", "list": [1]}),
        ({"mergeOptions": {"appendSlice": True}}, {"old": 1, "both": "new", "list": [1, 2]}),
    ],
)
def test_merge_policies(policy, expected):
    merging = template(patch("spec", policy=policy), spec={"old": 1, "both": "old", "list": [1]})
    assert run(merging, spec={"both": "new", "list": [2]}).spec == expected


@pytest.mark.parametrize("written", [patch("spec.no"), combine(["kind", "spec.no"], "%s%s", "spec.no")])
def test_an_absent_source_is_skipped_quietly(written):
    out = run(template(written, spec={"no": "base"}))
    assert (out.spec, out.warnings) == ({"no": "base"}, [])


def test_a_required_source_holds_back_only_its_own_new_resource():
    out = run(template(patch("spec.no", required=True)), template(name="other"))
    assert (list(out.resources), out.xr_ready) == (["other"], False)
    assert "spec.no is absent" in out.warnings[0]


def test_a_required_source_never_drops_a_live_resource():
    out = run(template(patch("spec.no", required=True), patch("kind", "spec.of")), observed=LIVE)
    assert (out.spec, out.xr_ready) == ({"of": "XApp"}, None)
    assert "spec.no is absent" in out.warnings[0]


def test_a_patch_from_a_resource_waits_quietly_until_it_exists():
    out = run(template(patch("status.id", type="ToCompositeFieldPath", required=True)))
    assert (list(out.resources), out.status, out.warnings) == ([NAME], None, [])


def test_a_required_source_of_an_environment_patch_is_fatal():
    assert "spec.no is absent" in run(environment={"patches": [patch("spec.no", required=True)]}).fatal


@both_headers
def test_the_environment_combine_types_work_in_environment_patches(header):
    patches = [
        combine(["kind"], "<%s>", "id", type="CombineToEnvironment"),
        combine(["id"], "<%s>", "status.id", type="CombineFromEnvironment"),
    ]
    assert run(environment={"patches": patches}, header=header).status == {"id": "<<XApp>>"}
