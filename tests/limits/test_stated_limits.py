"""The limits of docs/reference/limits.md: just inside works, and past it is a fatal result that names the limit."""

import hashlib

import pytest

from function.values.limits import MIB
from tests.compose.harness import NAME, OURS, combine, convert, obj, patch, request, string, template
from tests.limits.shapes import chain, nested, nested_wire, with_fields

DIGEST = string("Convert", convert="ToSha256")
DOUBLE = string("Format", fmt="%[1]s%[1]s")


def test_a_request_of_31_mb_works(ask):
    assert ask(request(template(patch("spec.a")), spec={"a": 1, "b": "x" * 31 * MIB})).spec == {"a": 1}


def test_a_request_past_32_mb_is_refused(ask):
    fatal = ask(request(template(), spec={"b": "x" * 32 * MIB})).fatal
    assert "the limit is 32 MB" in fatal and "--max-recv-message-size" in fatal


def with_response_of(size):
    return request(template(patch("spec.a")), template(name="small"), spec={"a": "x" * size})


def test_a_response_just_under_4_mib_works(ask):
    assert 4 * MIB - 2048 < ask(with_response_of(4 * MIB - 2048)).response.ByteSize() <= 4 * MIB


def test_a_response_past_4_mib_names_the_largest_resource(ask):
    assert f'limit is 4 MiB. The largest parts: resource "{NAME}"' in ask(with_response_of(4 * MIB)).fatal


def test_a_response_past_4_mib_may_be_mostly_conditions(ask):
    conditions = [{"type": f"T{n}", "status": "true", "message": "${xr.spec.a}"} for n in range(2200)]
    fatal = ask(request(template(), header=OURS, statusConditions=conditions, spec={"a": "x" * 2000})).fatal
    assert "The largest parts: warnings and conditions (4," in fatal


def test_a_3_mb_string_goes_through_transforms(ask):
    steps = [string("Convert", convert=name) for name in ("ToUpper", "ToBase64", "FromBase64")]
    steps += [string("Replace", replace={"search": "É", "replace": "e"}), string("Format", fmt="<%s>")]
    steps += [string("Regexp", regexp={"match": "^<(.*)>$", "group": 1})]
    assert ask(chain("abcdefghé" * 300_000, *steps)).spec["out"] == "ABCDEFGHe" * 300_000


def test_a_string_of_4_mib_can_be_built(ask):
    assert ask(chain("x", *[DOUBLE] * 22, DIGEST)).spec["out"] == hashlib.sha256(b"x" * 4 * MIB).hexdigest()


@pytest.mark.parametrize(
    ("value", "transforms", "index"),
    [
        pytest.param("x", [DOUBLE] * 40, 22, id="doubling"),
        pytest.param("x", [string("Format", fmt="%9999999s")], 0, id="width"),
        pytest.param("x" * MIB, [string("Replace", replace={"search": "x", "replace": "y" * MIB})], 0, id="replace"),
        pytest.param([""] * 10_000, [string("Join", join={"separator": "y" * MIB})], 0, id="join"),
        pytest.param("x", [string("Convert", convert="ToBase64")] * 100, 46, id="base64"),
        pytest.param('"', [string("Convert", convert="ToJson")] * 40, 20, id="json"),
    ],
)
def test_a_string_past_4_mib_is_refused(ask, value, transforms, index):
    fatal = ask(chain(value, *transforms)).fatal
    assert fatal.startswith(f"resources[0].patches[0].transforms[{index}]") and "the limit is 4 MiB" in fatal


def test_a_combined_string_past_4_mib_is_refused(ask):
    fatal = ask(request(template(combine(["spec.a"] * 2000, "%s" * 2000, "spec.b")), spec={"a": "x" * MIB})).fatal
    assert fatal.startswith("resources[0].patches[0].combine") and "the limit is 4 MiB" in fatal


def test_200_levels_work_in_a_base_an_xr_and_an_observed_resource(ask):
    deep = nested(200)
    patches = patch("spec.xr"), patch("status" + ".a" * 200, "status.end", type="ToCompositeFieldPath")
    out = ask(request(template(*patches, spec={"base": deep}), spec={"xr": deep}, observed={NAME: obj(status=deep)}))
    assert (out.spec, out.status) == ({"base": deep, "xr": deep}, {"end": "end"})


@pytest.mark.parametrize("levels", [300, 10_000, 100_000])
@pytest.mark.parametrize("where", ["input", "xr", "observed"])
def test_deeper_nesting_is_refused(ask, where, levels):
    kind = "ToCompositeFieldPath" if where == "observed" else "FromCompositeFieldPath"
    fatal = ask(with_fields(request(template(patch("a", type=kind))), where, nested_wire(levels))).fatal
    assert "the limit is 256 levels" in fatal
    # At the greatest depth protobuf's own parser gives up, and does not say where.
    assert levels == 100_000 or fatal.startswith("invalid input" if where == "input" else "resources[0].patches[0]")


def test_nesting_that_a_patch_builds_is_refused(ask):
    fatal = ask(request(template(patch("spec.a", "spec" + ".a" * 200)), spec=nested(200))).fatal
    assert fatal.startswith("resources[0]") and "the limit is 256 levels" in fatal


def test_deep_json_is_refused(ask):
    fatal = ask(chain("[" * 100_000 + "]" * 100_000, convert("array", "json"))).fatal
    assert fatal.startswith("resources[0].patches[0].transforms[0]") and "the limit is 256 levels" in fatal


def test_index_1024_works(ask):
    assert ask(request(template(patch("spec.a", "spec.b[1024]")), spec={"a": 1})).spec["b"] == [None] * 1024 + [1]


@pytest.mark.parametrize(
    ("path", "limit"),
    [("b[1025]", "1,024"), ("b[4294967295]", "1,024"), ("b" * 4097, "4,096 characters"), ("b" + ".b" * 256, "256")],
    ids=["index", "huge index", "length", "depth"],
)
def test_a_path_past_a_limit_is_refused(ask, path, limit):
    fatal = ask(request(template(patch("spec.a", path)), spec={"a": 1})).fatal
    assert "resources[0].patches[0].toFieldPath" in fatal and f"the limit is {limit}" in fatal


@pytest.mark.parametrize(
    ("pattern", "limit"),
    [("a" * 65_537, "65,536"), ("(a)" * 256, "255"), (r"\pL" * 257, "256"), (r"\pL{1000}", "8 MiB")],
    ids=["length", "groups", "classes", "program"],
)
def test_a_regexp_past_a_limit_is_refused(ask, pattern, limit):
    fatal = ask(chain("a", string("Regexp", regexp={"match": pattern}))).fatal
    assert "transforms[0].string.regexp.match" in fatal and f"the limit is {limit}" in fatal


def test_5000_resources_work_with_patches_and_observed(ask):
    names = [f"r{index}" for index in range(5000)]
    templates = [
        template(
            patch("spec.region", "spec.forProvider.region"),
            patch("spec.size", "spec.forProvider.size", convert("string")),
            patch("metadata.name", "spec.forProvider.name", string("Format", fmt=f"%s-{name}")),
            patch("status.id", f"status.ids.{name}", type="ToCompositeFieldPath"),
            name=name,
        )
        for name in names
    ]
    ready = [{"type": "Ready", "status": "True"}]
    observed = {name: obj(metadata={"name": name}, status={"id": name, "conditions": ready}) for name in names}
    out = ask(request(*templates, spec={"region": "eu", "size": 5}, observed=observed))
    assert out.resources["r4999"]["spec"] == {"forProvider": {"region": "eu", "size": "5", "name": "app-r4999"}}
    assert out.ready == dict.fromkeys(names, True)
    assert list(out.status["ids"].values()) == list(out.status["ids"]) and len(out.status["ids"]) == 5000


def test_5001_resources_are_refused(ask):
    fatal = ask(request(*(template(name=f"r{index}") for index in range(5001)))).fatal
    assert "resources: there are 5,001, and the limit is 5,000" in fatal
