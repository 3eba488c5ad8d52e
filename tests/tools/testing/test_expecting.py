"""What a test is given, and what makes it pass or fail."""

from pathlib import Path

import pytest

CHAIN = "observed: {subnet: {status: {id: s-1}}, vpc: {status: {id: v-1}}}"
HUGE = "xr: [xr.yaml, {spec: {size: huge}}]"
SECRET = "connectionDetails: {vpc: {password: swordfish}}"


@pytest.mark.parametrize(
    "test",
    [
        "expect: {absent: [subnet, node-a, backup], ready: false}",
        "expect: {resources: {vpc: {spec: {size: 1.0, ports: [80, 443], region: null}}}}",
        f"{CHAIN}, expect: {{resources: {{node-a: {{spec: {{subnet: s-1}}}}}}, assert: ['size(resources) == 3']}}",
        "environment: {region: eu}, expect: {resources: {vpc: {spec: {region: eu}}}}",
        "xr: {apiVersion: example.org/v1, kind: App, metadata: {name: a}}, expect: {resources: {vpc: {}}}",
        "xr: [xr.yaml, {spec: {size: null}}], expect: {resources: {vpc: {spec: {size: null}}}}",
        f"{HUGE}, expect: {{fatal: is not in the map}}",
        "observed: {old: {apiVersion: v1, kind: Pod}}, expect: {absent: [old], assert: \"deleted == ['old']\"}",
        f"{SECRET}, expect: {{resources: {{shop-connection-secret: {{data: {{password: c3dvcmRmaXNo}}}}}}}}",
    ],
)
def test_passes(run, test):
    result = run(test)
    assert (result.exit_code, result.stdout) == (0, "✓ a.test.yaml  1 passed\n\n1 passed\n")


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("expect: {resources: {vpc: {spec: {size: true}}}}", "spec.size\n      - expected  true\n      + rendered  1"),
        ("expect: {resources: {vpc: {spec: {ports: [80]}}}}", "+ rendered  [80, 443]"),
        ("expect: {resources: {vpc: {spec: {size: null}}}}", "- expected  (absent)"),
        ("expect: {resources: {subnet: {}}}", 'is not rendered. "subnet" waits for resources.vpc'),
        ("expect: {absent: [vpc]}", "should be absent"),
        ("expect: {ready: true}", "the XR is not ready"),
        ("expect: {status: {id: 1}}", "+ rendered  (absent)"),
        ("expect: {assert: ['resources.vpc.spec.size == 2']}", "is false\n    resources.vpc.spec.size is 1"),
        ("expect: {assert: ['size(resources)']}", "is neither true nor false"),
        ("expect: {assert: ['resources.vpc.spec.sise == 1']}", 'Did you mean "size"?'),
        ("expect: {fatal: boom}", "and got none"),
        (f"{HUGE}, expect: {{fatal: boom}}", 'does not say "boom"'),
        (f"{HUGE}, expect: {{absent: [vpc]}}", "composition.yaml:19:13: fatal result:"),
        (f"{HUGE}, {CHAIN}, expect: {{fatal: not in the map}}", 'comes before resource "vpc" is ever observed'),
        ("observed: {subnet: {}}, expect: {ready: false}", "no reconcile renders it"),
    ],
)
def test_fails_alone(run, test, said):
    result = run(test, "expect: {ready: false}")
    assert result.exit_code == 1
    assert said in result.stdout
    assert result.stdout.endswith("\n1 failed, 1 passed\n")


def test_secrets_are_shown_only_when_asked(run):
    expect = "resources: {shop-connection-secret: {data: {password: b2xk}}}"
    assertion = "assert: \"resources['shop-connection-secret'].data.password == 'swordfish'\""
    test = f"{SECRET}, expect: {{{expect}, {assertion}}}"
    hidden = run(test, flags=["--junit", "out.xml"]).stdout + Path("out.xml").read_text()
    assert "(hidden)" in hidden
    assert "c3dvcmRmaXNo" not in hidden
    assert "b2xk" not in hidden
    assert "swordfish" not in hidden
    assert run(test, flags=["--show-secrets"]).stdout.count("c3dvcmRmaXNo") == 2


def test_tests_that_start_alike_do_not_affect_each_other(run):
    def test(given, vpc):
        expect = f"expect: {{resources: {{subnet: {{spec: {{vpc: {vpc}}}}}}}}}"
        return f"observed: {{vpc: {{status: {given}}}}}, {expect}"

    waiting = "observed: {vpc: {}}, expect: {absent: [subnet]}"
    assert run(test("{id: a}", "a"), test("{id: b}", "b"), waiting).stdout.endswith("\n3 passed\n")


def test_a_claim_is_taken_as_its_xr(run):
    Path("xrd.yaml").write_text("""
        apiVersion: apiextensions.crossplane.io/v1
        kind: CompositeResourceDefinition
        spec: {group: example.org, names: {kind: App}, claimNames: {kind: Claim}, versions: [{name: v1}]}""")
    test = "xr: [xr.yaml, {kind: Claim}], expect: {assert: \"xr.spec.claimRef.name == 'shop'\"}"
    assert "the test file's xrd" in run(test).stdout
    assert run(test, head="xrd: xrd.yaml").exit_code == 0


def test_another_functions_step_can_be_skipped(run):
    with Path("composition.yaml").open("a") as file:
        file.write("  - {step: other, functionRef: {name: function-kcl}}\n")
    assert "skipSteps: [other]" in run("expect: {ready: false}").stdout
    assert run("expect: {ready: false}", head="skipSteps: [other]").exit_code == 0
