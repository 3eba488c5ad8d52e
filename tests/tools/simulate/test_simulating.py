import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from function.cli import test as testing
from function.cli.simulate import command
from tests.paths import ROOT
from tests.tools.manifests import composition, function, scripted, step, thing, xr, xrd
from tests.tools.planted import AUTO_READY, TEXT, crd, definition, document, in_a_template, in_our_language, resource

VPC_ID = "resources.vpc.status.atProvider.id"
MAYBE_ID = "resources.?vpc.?status.?atProvider.?id"
THING = crd({"size": {**TEXT, "enum": ["small"]}, "region": TEXT, "vpcId": TEXT, "token": TEXT}, {"id": TEXT})

# By rule: the mistake, a part of the line to blame, and the same Composition mended.
OURS = {
    "fails-for-valid-xr": (
        in_our_language(resource("db", {"region": "${xr.spec.region}"})),
        "xr.spec.region",
        in_our_language(resource("db", {"region": "${xr.spec.?region}"})),
    ),
    "never-settles": (
        in_our_language(resource("vpc", condition="has(xr.spec.team)"), resource("db", {"vpcId": f"${{{VPC_ID}}}"})),
        VPC_ID,
        in_our_language(resource("vpc"), resource("db", {"vpcId": f"${{{VPC_ID}}}"})),
    ),
    "invalid-output": (
        in_our_language(resource("db", {"size": "${xr.spec.?tier}"})),
        "xr.spec.?tier",
        in_our_language(resource("db", {"size": "small"})),
    ),
    "deletes-on-mishap": (
        in_our_language(resource("vpc"), resource("db", condition=f"{MAYBE_ID}.hasValue()", allowDeletion=True)),
        "allowDeletion",
        in_our_language(resource("vpc"), resource("db", condition=f"{MAYBE_ID}.hasValue()")),
    ),
    "changes-on-mishap": (
        in_our_language(resource("vpc"), resource("db", {"vpcId": f"${{{MAYBE_ID}.orValue('none')}}"})),
        "orValue",
        in_our_language(resource("vpc"), resource("db", {"vpcId": f"${{{VPC_ID}}}"})),
    ),
}
KEEPING = "{{ $id := $vpc.status.atProvider.id | default .observed.resources.db.resource.spec.forProvider.vpcId }}"
MENDED = in_a_template(document("vpc"), KEEPING, "{{ if $id }}", document("db", "vpcId: {{ $id }}"), "{{ end }}")
TEMPLATES = {
    "fails-for-valid-xr": (
        in_a_template(document("db", "region: {{ lower $xr.spec.region }}")),
        "lower",
        in_a_template(
            '{{ if not $xr.spec.region }}{{ fail "give a region" }}{{ end }}',
            document("db", "region: {{ lower $xr.spec.region }}"),
        ),
    ),
    "never-settles": (in_a_template(document("db", "token: t{{ randAlpha 8 }}")), "randAlpha", MENDED),
    "invalid-output": (in_a_template(document("db", "region: {{ $xr.spec.region }}")), "$xr.spec.region", MENDED),
    "deletes-on-mishap": (
        in_a_template(document("vpc"), "{{ if $vpc.status.atProvider.id }}", document("db"), "{{ end }}"),
        "if $vpc.status",
        MENDED,
    ),
    "changes-on-mishap": (
        in_a_template(document("vpc"), document("db", 'vpcId: {{ $vpc.status.atProvider.id | default "none" }}')),
        "default",
        MENDED,
    ),
}
PLANTED = [
    pytest.param(rule, *case, id=f"{rule} in {language}")
    for language, cases in (("ours", OURS), ("a template", TEMPLATES))
    for rule, case in cases.items()
]


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def simulate(save):
    def found(planted, *arguments, others=(), xrd=None):
        save("apis/composition.yaml", planted)
        save("apis/xrd.yaml", xrd or definition(), *others)
        result = run("apis", "--tries", 6, "--format", "json", *arguments)
        findings = json.loads(result.stdout)
        assert result.exit_code == any(each["severity"] != "note" for each in findings), result.stderr
        return findings

    return found


def kinds(findings):
    return [(each["rule"], each["severity"]) for each in findings]


@pytest.mark.parametrize(("rule", "planted", "blamed", "mended"), PLANTED)
def test_a_planted_mistake_is_told_once_at_its_line_and_saved_as_a_test(simulate, save, rule, planted, blamed, mended):
    (finding,) = simulate(planted, "--save", "saved", others=[THING])

    assert (finding["rule"], finding["severity"]) == (rule, "warning" if rule == "changes-on-mishap" else "error")
    assert blamed in Path("apis/composition.yaml").read_text().splitlines()[finding["line"] - 1]
    failing = CliRunner().invoke(testing.command, ["saved"])
    assert failing.exit_code == 1, failing.output
    assert f"[{rule}]" in failing.output

    assert simulate(mended, others=[THING]) == []
    passing = CliRunner().invoke(testing.command, ["saved"])
    assert passing.exit_code == 0, passing.output


@pytest.mark.parametrize(
    "folder", sorted(each.parent for each in ROOT.glob("example/*/composition.yaml")), ids=lambda each: each.name
)
def test_every_example_simulates_clean(folder):
    required = ["-e", folder / "required.yaml"] if (folder / "required.yaml").exists() else []

    result = run(folder, "--tries", 8, *required)

    assert result.exit_code == 0, result.output
    assert "simulated 1 Composition with 9 XRs" in result.stderr
    assert all("Pass it with -e" in each for each in result.stdout.split(": note: ")[1:])


def test_a_finding_has_the_smallest_xr_and_mishap(simulate):
    large = '{{ if and (eq ($xr.spec.tier | default "") "large") $vpc.status.atProvider.id }}'

    (finding,) = simulate(in_a_template(document("vpc"), large, document("db"), "{{ end }}"))

    assert finding["message"] == (
        'when "vpc" loses its status, Crossplane DELETES resource "db".\n  XR: {"spec": {"tier": "large"}}'
    )


def test_a_failure_that_only_a_mishap_brings_about_is_found(simulate):
    later = "{{ if .observed.resources }}{{ $_ := upper $vpc.kind }}{{ end }}"

    (finding,) = simulate(in_a_template(document("vpc"), document("db"), later))

    assert finding["message"].startswith('after "vpc" is deleted by hand: upper needs')


@pytest.mark.parametrize(
    ("planted", "message"),
    [
        (in_a_template(document("db"), document("vpc"), then=()), "no step passes its Ready condition on"),
        (
            in_our_language(resource("vpc"), resource("db", {"vpcId": "${resources.vpc.status.atProvider.idd}"})),
            "a Thing has no such field",
        ),
        (
            in_our_language(
                resource("vpc", {"vpcId": "${resources.db.status.atProvider.id}"}),
                resource("db", {"vpcId": f"${{{VPC_ID}}}"}),
            ),
            "which waits too",
        ),
        (in_a_template("{{ if not $vpc }}", document("vpc"), "{{ end }}"), "created and deleted again and again"),
    ],
)
def test_the_cause_of_never_settling_is_told_and_not_what_follows(simulate, planted, message):
    (finding,) = simulate(planted, others=[THING])

    assert kinds([finding]) == [("never-settles", "error")]
    assert message in finding["message"]


@pytest.mark.parametrize(
    ("planted", "advice"),
    [
        (
            in_our_language(
                resource("vpc"), resource("db", {"cidr": "${cidrSubnet(resources.vpc.status.range, 4, 1)}"})
            ),
            "made up",
        ),
        (
            in_our_language(resource("vpc"), resource("db", {"zone": "${resources.vpc.spec.forProvider.zone}"})),
            "A provider may write",
        ),
        (
            in_our_language(resource("db"), environment={"environmentConfigs": [{"ref": {"name": "shared"}}]}),
            "Pass it with -e",
        ),
        (
            in_a_template(
                document("db", 'region: {{ index .context "apiextensions.crossplane.io/environment" "region" }}')
            ),
            "was not given",
        ),
    ],
)
def test_what_rests_on_made_up_or_missing_data_is_a_note_that_says_what_to_supply(simulate, planted, advice):
    (finding,) = simulate(planted)

    assert finding["severity"] == "note"
    assert advice in finding["message"]


def test_an_environment_config_among_the_paths_is_used(simulate):
    config = {
        "apiVersion": "apiextensions.crossplane.io/v1beta1",
        "kind": "EnvironmentConfig",
        "metadata": {"name": "shared"},
    }
    planted = in_our_language(
        resource("db", {"size": "${environment.size}"}),
        environment={"environmentConfigs": [{"ref": {"name": "shared"}}]},
    )

    found = simulate(planted, "--save", "saved", others=[THING, config | {"data": {"size": "huge"}}])

    assert kinds(found) == [("invalid-output", "error")]
    assert "[invalid-output]" in CliRunner().invoke(testing.command, ["saved"]).output


def test_a_template_that_counts_on_a_claim_gets_one(simulate):
    assert simulate(in_a_template(document("db", "team: {{ $xr.spec.claimRef.namespace }}")), xrd=xrd()) == []


def test_a_password_that_a_template_keeps_is_no_finding(simulate):
    secret = """apiVersion: v1
kind: Secret
metadata: {annotations: { {{ setResourceNameAnnotation "login" }} }}
data: {password: {{ .observed.resources.login.resource.data.password | default (randAlpha 9 | b64enc) }} }"""

    assert simulate(in_a_template(secret)) == []


def line_of(finding):
    return Path(finding["file"]).read_text().splitlines()[finding["line"] - 1]


@pytest.mark.parametrize(
    "gate",
    [
        "if $vpc.status.atProvider.id",
        "range $vpc.status.atProvider.zones",
        'if eq ($vpc.status.atProvider.state | default "") "available"',
        'if eq (dig "status" "atProvider" "status" "" ($vpc | default dict)) "ACTIVE"',
    ],
)
def test_resources_behind_one_gate_are_one_finding_at_the_gate(simulate, gate):
    behind = (f"{{{{ {gate} }}}}", "{{ if $xr }}", document("db"), document("cache"), "{{ end }}{{ end }}")

    (finding,) = simulate(in_a_template(document("vpc"), "{{ if true }}", *behind, "{{ end }}"))

    assert finding["message"].startswith('when "vpc" loses its status, Crossplane DELETES resources "cache", "db".')
    assert gate in line_of(finding)


@pytest.mark.parametrize("others", [[], [crd({"size": TEXT}, {"state": TEXT})]], ids=["no CRD", "a CRD"])
def test_what_waits_for_a_good_state_is_tried(simulate, others):
    db = resource("db", {"size": "${xr.spec.tier}"}, condition="resources.vpc.status.atProvider.state == 'Available'")

    (finding,) = simulate(in_our_language(resource("vpc"), db), others=others)

    assert "xr.spec.tier is absent" in finding["message"]


@pytest.mark.parametrize("use", ["subnets.map(each, each.id)", "arn.split(':')[4]", "cidrBlock.split('/')[1]"])
def test_a_status_takes_the_shape_that_a_step_needs(simulate, use):
    db = resource("db", {"ids": f"${{resources.vpc.status.atProvider.{use}}}"})

    assert simulate(in_our_language(resource("vpc"), db)) == []


def test_an_invalid_name_is_told_at_the_line_that_wrote_it(simulate):
    named = document("db").replace("metadata:", "metadata:\n  name: {{ $xr.spec.team }}-db")

    (finding,) = simulate(in_a_template(named))

    assert "has the invalid name" in finding["message"]
    assert "$xr.spec.team" in line_of(finding)


def linked_by(path, policy, *, legacy):
    """One resource hands its id to another, through that field of the XR."""
    base = resource("")["template"]
    give = {"type": "ToCompositeFieldPath", "fromFieldPath": "status.atProvider.id", "toFieldPath": path}
    take = {"fromFieldPath": path, "toFieldPath": "spec.forProvider.vpcId", "policy": {"fromFieldPath": policy}}
    resources = [{"name": "vpc", "base": base, "patches": [give]}, {"name": "db", "base": base, "patches": [take]}]
    given = {"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources", "resources": resources}
    found = composition(step("function-patch-and-transform", input=given))
    if legacy:
        found["spec"] = {"compositeTypeRef": found["spec"]["compositeTypeRef"], "resources": resources}
    return found


@pytest.mark.parametrize(
    ("path", "policy", "told", "severity"),
    [
        ("status.id", "Optional", '"db" loses spec.forProvider', "warning"),
        ("spec.team", "Required", "XR's spec.team", "error"),
    ],
)
def test_what_holds_only_once_a_legacy_composition_is_migrated_is_a_note(simulate, path, policy, told, severity):
    (pipeline,) = simulate(linked_by(path, policy, legacy=False))
    (legacy,) = simulate(linked_by(path, policy, legacy=True))

    assert (pipeline["severity"], legacy["severity"]) == (severity, "note")
    assert told in pipeline["message"]
    assert "patchwork migrate" in legacy["message"]


def test_it_says_why_nothing_was_tried_or_skipped(save):
    save("apis/all.yaml", MENDED, definition())

    said = run("apis", "--tries", 0, "--skip-step", "typo").stderr

    assert "the paths have no example for" in said
    assert 'no step is called "typo"' in said


def test_a_comment_silences_a_rule(simulate):
    planted = in_a_template(document("db", "region: {{ $xr.spec.region }} {{/* patchwork: ignore invalid-output */}}"))

    assert simulate(planted) == []


def test_another_function_is_simulated_too(simulate, save):
    def answer(request, response):
        response.desired.resources["vpc"].resource.update(thing("vpc"))
        if "vpc" in request.observed.resources and "status" in request.observed.resources["vpc"].resource:
            response.desired.resources["db"].resource.update(thing("db"))

    with scripted(answer) as (address, _):
        found = simulate(
            composition(step("function-kcl"), AUTO_READY),
            "--functions",
            save("functions.yaml", function("function-kcl", address)),
        )

    assert kinds(found) == [("deletes-on-mishap", "error")]


def test_a_step_that_cannot_run_is_an_error_and_the_rest_is_tried(save):
    save("apis/a.yaml", composition(step("function-kcl")), definition())
    save("apis/b.yaml", OURS["fails-for-valid-xr"][0])

    result = run("apis", "--tries", 2)

    assert result.exit_code == 2
    assert "--functions" in result.stderr
    assert "[fails-for-valid-xr]" in result.stdout


def test_without_an_xrd_a_failure_is_a_note_and_an_invalid_example_is_not_tried(save):
    save("apis/all.yaml", OURS["fails-for-valid-xr"][0], xr({"tier": "huge"}))
    assert "The XRD may have defaults" in run("apis").stdout

    save("apis/xrd.yaml", definition())
    result = run("apis", "--tries", 0)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "this XR is not tried" in result.stderr


def test_saving_again_changes_no_file(simulate):
    simulate(OURS["fails-for-valid-xr"][0], "--save", "saved")
    (first,) = Path("saved").iterdir()
    simulate(OURS["fails-for-valid-xr"][0], "--save", "saved")
    assert list(Path("saved").iterdir()) == [first]

    first.write_text(edited := f"# mine\n{first.read_text()}")
    simulate(OURS["fails-for-valid-xr"][0], "--save", "saved")
    assert first.read_text() == edited


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(save, monkeypatch):
    fails = "{{ if gt (int $xr.spec.size) 3 }}{{ $_ := lower $xr.spec.team }}{{ end }}"
    save(
        "apis/all.yaml",
        in_a_template(fails, document("vpc"), document("db", "vpcId: {{ $vpc.status.atProvider.id }}")),
        definition(size={"type": "integer"}),
    )

    def on(cores):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
        return run("apis", "--tries", 20, "--seed", 7).output

    assert on(1) == on(3)
    assert "2 errors, 1 warning" in on(2)
