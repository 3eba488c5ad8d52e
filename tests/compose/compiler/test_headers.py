"""Where the two headers differ outside transforms."""

import pytest

from tests.compose.harness import GO, NAME, OURS, combine, convert, entry, obj, patch, run, string, template


@pytest.mark.parametrize("base", [{"a": []}, {}])
def test_a_wildcard_over_nothing(base):
    written = template(patch("kind", "spec.a[*].b"), spec=base)
    assert "[*] has nothing to stand for" in run(written, header=GO).fatal
    assert run(written, header=OURS).spec == base


@pytest.mark.parametrize(
    ("written", "place"),
    [
        (patch("spec.in", "spec..out"), "toFieldPath"),
        (patch("spec.in", "spec.out[1025]"), "toFieldPath"),
        (patch("spec.in", None, string("Convert", convert="ToTitle")), "transforms[0].string.convert"),
        (patch("spec.in", None, convert("object")), "transforms[0].convert"),
        (combine(["spec.in"], "%s", "spec.out", {"type": "nope"}), "transforms[0].type"),
    ],
)
def test_a_bad_path_or_transform(written, place):
    place = f"resources[0].patches[0].{place}: "
    assert run(template(written), header=GO).fatal is None
    assert run(template(written), header=GO, spec={"in": "a"}).fatal.startswith(place)
    assert run(template(written), header=OURS).fatal.startswith(f"invalid input: {place}")


def test_a_format_with_too_many_verbs_is_refused_before_it_has_a_value():
    written = template(combine(["spec.in"], "%s-%s", "spec.out"))
    assert run(written, header=GO).fatal is None
    assert "combine.string.fmt" in run(written, header=OURS).fatal


def test_two_templates_with_one_name():
    twins = template(spec={"first": 1}), template(spec={"last": 1})
    assert run(*twins, header=GO).spec == {"last": 1}
    assert 'resources[1].name: the name "bucket" is used twice' in run(*twins, header=OURS).fatal


def test_a_template_without_a_base_and_earlier_readiness():
    earlier = {"desired": {NAME: entry(ready=True)}, "observed": {NAME: obj()}}
    checked = template(base=None, readinessChecks=[{"type": "NonEmpty", "fieldPath": "status.id"}])
    assert run(template(base=None), header=GO, **earlier).ready == {NAME: None}
    assert run(template(base=None), header=OURS, **earlier).ready == {NAME: True}
    assert run(checked, header=OURS, **earlier).ready == {NAME: None}


def test_the_readiness_that_an_earlier_step_gave_the_xr():
    assert run(template(), desired_xr=entry(ready=False), header=GO).xr_ready is None
    assert run(template(), desired_xr=entry(ready=False), header=OURS).xr_ready is False


def test_under_the_go_header_a_field_whose_required_source_is_gone_is_removed():
    out = run(template(patch("spec.a", required=True), spec={}), observed={NAME: obj(spec={"a": 1})}, header=GO)
    assert (out.spec, len(out.warnings)) == ({}, 1)


def test_under_the_go_header_a_resource_is_held_back_with_a_warning():
    out = run(template(patch("spec.a", required=True)), header=GO)
    assert (out.resources, len(out.warnings), out.conditions) == ({}, 1, {})
