"""Many XRs at once: matching, grouping, and going on after one fails."""

from tests.tools.diff.manifests import composition, live, template, xr

XRD = {
    "apiVersion": "apiextensions.crossplane.io/v1",
    "kind": "CompositeResourceDefinition",
    "spec": {
        "group": "example.org",
        "names": {"kind": "App"},
        "claimNames": {"kind": "AppClaim"},
        "versions": [{"name": "v1"}],
    },
}
STATUS = [composition(template(), status={"id": f"${{resources.db.status.{key}}}"}) for key in ("id", "arn")]


def test_the_same_change_with_other_values_is_shown_once(diff):
    old, new = (composition(template(spec={"size": f"${{xr.spec.size * {n}}}"})) for n in (1, 2))
    fleet = [xr(f"app-{n}", size=n) for n in range(8)] + [{"apiVersion": "v1", "kind": "Pod"}]
    printed = diff(old, new, xrs=[{"kind": "List", "items": fleet}]).stdout
    assert printed.startswith("7 XRs: app-1, app-2, app-3, app-4, app-5 and 2 more\n")
    assert printed.count("spec.size") == 1
    assert "spec.size: 1 → 2  (varies)" in printed
    assert "7 of 8 XRs affected: 7 resources changed" in printed


def test_a_fatal_result_is_one_xrs_outcome(diff):
    new = composition(template(spec={"size": "${xr.spec.size}"}))
    result = diff(composition(template()), new, "--fail-on=delete", xrs=[xr("good", size=1), xr("bad")])
    assert result.stdout.startswith("bad\n  x NEW fails, so nothing is applied\n      new:")
    assert "spec.size: + 1" in result.stdout
    assert result.exit_code == 1


def test_each_xr_gets_its_own_live_resources(diff):
    observed = [live("db", name, status={"id": name, "arn": "b"}) for name in ("a", "b", "stranger")]
    printed = diff(*STATUS, xrs=[xr("a"), xr("b")], observed_resources=observed).stdout
    assert printed.startswith('a\n  ~ the XR changed\n      status.id: "a" → "b"\n\n1 of 2 XRs affected')


def test_a_claim_gets_the_resources_of_its_xr(diff):
    claims = [{**xr(), "kind": "AppClaim", "metadata": {"name": "shop", "namespace": each}} for each in "ab"]
    observed = [
        live("db", f"shop-{each}", labels=labels, status={"id": each, "arn": "a"})
        for each in "ab"
        for labels in [{"crossplane.io/claim-name": "shop", "crossplane.io/claim-namespace": each}]
    ]
    printed = diff(*STATUS, xrs=claims, xrd=[XRD], observed_resources=observed).stdout
    assert printed.startswith('b/shop\n  ~ the XR changed\n      status.id: "b" → "a"\n\n1 of 2 XRs affected')


def test_a_paused_xr_is_compared_and_one_of_another_composition_is_not(diff):
    paused = xr() | {"metadata": {"name": "paused", "annotations": {"crossplane.io/paused": "true"}}}
    fleet = [paused, xr("other", compositionRef={"name": "gcp"})]
    printed = diff(composition(template()), composition(template("data")), xrs=fleet).stdout
    assert printed.startswith("paused\n  - db (Database) DELETED")
    assert 'Passed over 1 XR on the Composition "gcp".' in printed


def test_no_xr_is_an_error_rather_than_no_difference(diff):
    result = diff(*STATUS, xrs=[xr() | {"kind": "AppClaim"}])
    assert "pass their XRD with --xrd" in result.stderr
    assert result.exit_code == 2


def test_a_fleet_large_enough_for_workers_keeps_each_effect_with_its_xr(diff):
    new = composition(template(condition="xr.spec.size != 77"))
    printed = diff(composition(template()), new, xrs=[xr(f"app-{n}", size=n) for n in range(120)]).stdout
    assert printed.startswith("app-77\n  - db (Database) DELETED\n\n1 of 120 XRs affected")


def test_an_old_composition_that_fails_hides_no_deletion(diff):
    old, new = composition(template(spec={"size": "${xr.spec.size}"})), composition(template("data"))
    assert "? resources of the XR MAY BE DELETED" in diff(old, new).stdout
    assert diff(old, new, "--fail-on=delete").exit_code == 1
    assert "- db (Database) DELETED" in diff(old, new, observed_resources=[live("db", "shop")]).stdout
    assert "OLD fails in the same way" in diff(old, old).stdout


def named(name):
    return composition(template()) | {"metadata": {"name": name}}


def test_an_xr_whose_composition_is_dropped_fails(diff):
    old = {"kind": "List", "items": [named("aws"), named("gcp")]}
    fleet = [xr(name, compositionRef={"name": name}) for name in ("aws", "gcp")]
    result = diff(old, named("aws"), "--fail-on=delete", xrs=fleet)
    assert 'NEW has no Composition "gcp"' in result.stdout
    assert (result.exit_code, "1 of 2 XRs affected" in result.stdout) == (1, True)


def test_a_composition_is_not_paired_with_one_of_another_name_in_silence(diff):
    assert '"aws" is taken to become "gcp"' in diff(named("aws"), named("gcp")).stdout


def test_a_composition_for_another_version_is_a_difference(diff):
    old, new, version = composition(template()), composition(template()), {"apiVersion": "example.org/v2"}
    new["spec"]["compositeTypeRef"] = new["spec"]["compositeTypeRef"] | version
    result = diff(old, new, "--fail-on=delete")
    assert (result.exit_code, "NEW is for example.org/v2" in result.stdout) == (1, True)
    assert "? the XR not fully compared" in diff(old, new, xrs=[xr() | version]).stdout
    assert diff(new, new).exit_code == 0
