"""Which XRs get NEW."""

import pytest

from tests.tools.diff.manifests import composition, template, xr, xrd

MANUAL = {"compositionUpdatePolicy": "Manual"}
REVISION = {"compositionRevisionRef": {"name": "apps-1a2b3c4"}}
STABLE = {"matchLabels": {"channel": "stable"}}


def labelled(size, channel="beta", name="apps"):
    return composition(template(spec={"size": size})) | {"metadata": {"name": name, "labels": {"channel": channel}}}


def selecting(**labels):
    return {"compositionRevisionSelector": {"matchLabels": labels}}


@pytest.mark.parametrize("scope", ["Cluster", "LegacyCluster"])
@pytest.mark.parametrize(
    ("own", "defaults", "is_compared"),
    [
        (MANUAL | REVISION, {}, False),
        (MANUAL | REVISION | selecting(channel="beta"), {}, False),
        (MANUAL, {}, True),
        (MANUAL | selecting(channel="stable"), {}, True),
        (REVISION, {}, True),
        (REVISION, {"defaultCompositionUpdatePolicy": "Manual"}, False),
        (REVISION | {"compositionUpdatePolicy": "Automatic"}, {"defaultCompositionUpdatePolicy": "Manual"}, True),
        (selecting(channel="stable"), {}, False),
        (selecting(channel="beta"), {"defaultCompositionRevisionSelector": STABLE}, True),
        (selecting(**{"crossplane.io/composition-name": "any"}), {}, True),
        ({}, {"defaultCompositionRevisionSelector": STABLE}, False),
        (REVISION, {"defaultCompositionRevisionSelector": STABLE}, True),
    ],
)
def test_an_xr_that_stays_on_its_revision_is_passed_over(diff, scope, own, defaults, is_compared):
    following = selecting(channel="beta") | {"compositionUpdatePolicy": "Automatic"}
    specs = [each if scope == "LegacyCluster" else {"crossplane": each} for each in (following, own)]
    xrs = [xr("shop", **specs[0]), xr("till", **specs[1])]
    result = diff(labelled(1), labelled(2), xrs=xrs, xrd=[xrd(scope, **defaults)])
    assert ("2 of 2 XRs affected" if is_compared else "1 of 1 XR affected") in result.stdout
    assert ("Passed over 1 XR" in result.stdout) != is_compared


def test_pinned_xrs_alone_are_compared_as_if_moved(diff):
    result = diff(labelled(1), labelled(2), xrs=[xr(**MANUAL, **REVISION)])
    assert result.exit_code == 1
    assert "Applying NEW does not change 1 XR with compositionUpdatePolicy: Manual" in result.stdout


def test_a_promotion_says_that_old_is_not_what_runs(diff):
    result = diff(labelled(1), labelled(1, "stable"), xrs=[xr(crossplane=selecting(channel="stable"))])
    assert "matches NEW and not OLD" in result.stdout


def test_revisions_go_with_a_renamed_composition(diff):
    result = diff(labelled(1), labelled(2, name="other"), xrs=[xr(), xr("till", crossplane=MANUAL | REVISION)])
    assert "2 of 2 XRs affected" in result.stdout


def test_an_enforced_composition_wins_over_the_reference(diff):
    definition = xrd("Cluster", enforcedCompositionRef={"name": "apps"})
    result = diff(labelled(1), labelled(2), xrs=[xr(crossplane={"compositionRef": {"name": "b"}})], xrd=[definition])
    assert "1 of 1 XR affected" in result.stdout
