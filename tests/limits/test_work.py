"""Requests that would be slow or large if their work were not counted. Each ends within the server's cap."""

import pytest

from function.values.limits import MIB
from tests.compose.harness import OURS, convert, patch, request, string, template
from tests.limits.shapes import LIST, chain, field_wire, repeated, with_fields

CHINESE = "".join(map(chr, range(0x4E00, 0x8E00)))
NULL = b"\x0a\x02\x08\x00"


def conversion(name):
    return string("Convert", convert=name)


def regexp(pattern):
    return string("Regexp", regexp={"match": pattern})


def with_patches(each, count):
    return request(template(*[each] * count))


def unknown_patch_sets():
    names = [f"{index**40:0100b}"[:100] for index in range(3, 403, 2)]
    uses = [{"type": "PatchSet", "patchSetName": "01" * 50}] * 200
    return request(template(*uses), patchSets=[{"name": name} for name in names])


def wildcard_under_a_huge_key():
    patches = patch("spec.map"), patch("spec.a", "spec.map[*][*]")
    return request(template(*patches), spec={"a": 1, "map": {"k" * MIB: dict.fromkeys(map(str, range(5000)), 1)}})


TOO_MUCH_WORK = {
    "patch sets": lambda: repeated("x", times=1_000_000),
    "wildcards": lambda: repeated("x", times=10_000, to="spec.list[*]", base={"list": [0] * 1000}),
    "a wildcard under a huge key": wildcard_under_a_huge_key,
    "appends": lambda: repeated({"a": [1] * 100}, times=100_000, merge="ForceMergeObjectsAppendArrays"),
    "quantities": lambda: repeated("1.5Gi", *[convert("float64", "quantity"), convert("string")] * 10, times=60_000),
    "hashes": lambda: repeated("x", *[conversion("ToSha512")] * 20, times=60_000),
    "regexp groups": lambda: repeated("", regexp("()" * 250), times=100_000),
    "upper case": lambda: repeated("ß" + CHINESE[:250], conversion("ToUpper"), times=300_000),
    "quoting": lambda: repeated(CHINESE * 60, string("Format", fmt="%+.500000q"), times=1000),
    "text that is not ASCII": lambda: repeated("é" * MIB, times=100_000),
    "bytes that are not UTF-8": lambda: repeated("/" * MIB, conversion("FromBase64"), times=1000),
    "JSON strings": lambda: chain('"ab"' * 7 * MIB + "[" * 300, convert("array", "json")),
    "a list of 30 MB": lambda: with_fields(request(template(patch("a"))), "xr", field_wire("a", LIST, NULL * 7 * MIB)),
    "unknown fields": lambda: with_patches(dict.fromkeys("abcdefghij", "x"), 30_000),
    "suggestions": unknown_patch_sets,
    "broken paths": lambda: with_patches(patch("a." * 250 + ".b"), 20_000),
    "broken regexps": lambda: with_patches(patch("a", "b", regexp("a" * 60_000 + "(")), 400),
    "huge regexps": lambda: with_patches(patch("a", "b", regexp(r"\pL{1000}")), 400),
    "Unicode classes": lambda: with_patches(patch("a", "b", regexp("(?i)[" + r"\pL" * 250 + "]")), 400),
}


@pytest.mark.parametrize("shape", TOO_MUCH_WORK)
def test_too_much_work_is_refused(ask, shape):
    assert "too much work: the limit is 1,500,000 units" in ask(TOO_MUCH_WORK[shape]()).fatal


def test_too_many_parts_are_refused(ask):
    assert "the limit is 150,000 outside the bases" in ask(request(template(readinessChecks=[{}] * 150_000))).fatal


def test_the_parts_of_a_base_are_not_counted(ask):
    assert ask(request(template(spec={"list": ["x"] * 160_000}))).spec == {"list": ["x"] * 160_000}


def test_thousands_of_mistakes_are_summarised(ask):
    fatal = ask(request(template(*[patch("a..b", "c")] * 5000), header=OURS)).fatal
    assert fatal.startswith("invalid input: resources[0].patches[0].fromFieldPath") and fatal.endswith("4980 more")


def test_a_huge_key_is_cut_short_in_its_message(ask):
    fatal = ask(request(template(**{"\x7f" * 20 * MIB: 1}))).fatal
    assert "unknown field" in fatal and len(fatal) < 2000


def test_a_large_value_copied_to_every_resource_is_refused(ask):
    templates = [template(patch("spec.a"), name=f"r{index}") for index in range(5000)]
    assert "limit is 4 MiB" in ask(request(*templates, spec={"a": "x" * 3 * MIB})).fatal
