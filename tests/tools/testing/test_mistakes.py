"""A mistake in a test file is told with its line, and stops nothing else."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("expcet: {ready: true}", 'Did you mean "expect"?'),
        ("expect: {absnet: [vpc]}", 'Did you mean "absent"?'),
        ("ready: true", "Move it under expect"),
        ("environment: {}", "expects nothing"),
        ("expect: {resources: {}, absent: [], assert: [], status: {}}", "expects nothing"),
        ("expect: {ready: false, status: null}", "status has no value"),
        ("expect: {resources: {vpc: null}}", "write {}"),
        ("expect: {fatal: ' '}", "fatal is empty"),
        ("expect: {fatal: x, ready: false}", "cannot go with fatal"),
        ("expect: {ready: 'false'}", "true or false"),
        ("expect: {absent: vpc}", "must be a list"),
        ("expect: {absent: [subnte]}", 'can never render a resource called "subnte". Did you mean "subnet"?'),
        ("expect: {absent: [node]}", "can never render"),
        ("""expect: {assert: ["!('vcp' in deleted)"]}""", "can never render"),
        ("observed: {vcp: {}}, expect: {ready: false}", "can never render"),
        ("expect: {assert: ['size(resorces) == 1']}", 'Did you mean "resources"?'),
        ("expect: {assert: [true]}", "an expression in quotes"),
        ('expect: {assert: ["!has(resources.bakcup)"]}', 'Did you mean "backup"?'),
        ("xr: xt.yaml, expect: {ready: false}", 'Did you mean "xr.yaml"?'),
        ("xr: null, expect: {ready: false}", "has no xr"),
        ("name: t0, expect: {ready: false}", "at line 3 has this name too"),
    ],
)
def test_in_one_test(run, test, said):
    result = run("expect: {ready: false}", test)
    assert result.exit_code == 2
    assert "  a.test.yaml:4:" in result.stdout
    assert said in result.stdout
    assert result.stdout.endswith("\n1 error, 1 passed\n")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "1:1: this is empty"),
        ("tests: [", "0.test.yaml:"),
        ("- a", "must be a map"),
        ("composition: composition.yaml\ntest: []", '2:1: a test file has no field "test". Did you mean "tests"?'),
        ("composition: composition.yaml\ntests: []", "there are no tests"),
        ("composition: xr.yaml\ntests: [{}]", "expected the Composition here"),
        ("composition: composition.yaml\nskipSteps: [compoze]\ntests: [{}]", 'Did you mean "compose"?'),
        ("composition: composition.yaml\ntests:\n- expect: {}\n  expect: 1", '4:3: the key "expect" is already'),
    ],
)
def test_in_a_file(run, text, said):
    Path("0.test.yaml").write_text(text)
    result = run("expect: {ready: false}")
    assert result.exit_code == 2
    assert said in result.stdout
    assert "✓ a.test.yaml  1 passed" in result.stdout


def test_finding_no_tests_is_a_wrong_call(invoke):
    result = invoke()
    assert result.exit_code == 2
    assert "no *.test.yaml file" in result.stderr


def test_paths_are_relative_to_the_test_file_which_runs_once(invoke):
    Path("sub").mkdir()
    test = "{name: a, xr: ../xr.yaml, expect: {ready: false}}"
    Path("sub/b.test.yml").write_text(f"composition: ../composition.yaml\ntests: [{test}]")
    assert invoke(".", "sub").stdout.endswith("\n1 passed\n")
