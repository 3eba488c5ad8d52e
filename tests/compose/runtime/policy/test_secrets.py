"""No Secret's value is in a result or in the debug log."""

import base64
import re

import pytest

from function.step.secrets import HIDDEN
from tests.compose.harness import OURS, Outcome, convert, entry, obj, patch, request, run, template
from tests.compose.runtime.policy.building import mutation, on_spec, policy

PASSWORD = "hunter2hunter2"
ENCODED = base64.b64encode(PASSWORD.encode()).decode()
SECRET = obj("Secret", "v1", data={"password": ENCODED})
WRAPPED = obj("Object", spec={"forProvider": {"manifest": SECRET}})
either_result = pytest.mark.parametrize("on_conflict", ["Fail", "Override"])


def told(out):
    [result] = out.response.results
    assert HIDDEN in result.message
    return result.message


@either_result
@pytest.mark.parametrize(
    ("resource", "path"),
    [(SECRET, "data.password"), (SECRET, "data"), (SECRET, "data[*].below"), (WRAPPED, "spec.forProvider")],
)
def test_neither_side_of_a_conflict_in_a_secret_is_shown(resource, path, on_conflict):
    message = told(policy(mutation(path, "other-password", onConflict=on_conflict), desired={"secret": resource}))
    assert ENCODED not in message
    assert "other-password" not in message


@either_result
@pytest.mark.parametrize("copy", [PASSWORD, ENCODED, f"db://app:{PASSWORD}@host", {"a": [PASSWORD]}])
@pytest.mark.parametrize("source", [SECRET, WRAPPED, entry(details={"password": PASSWORD})])
def test_a_copy_in_another_resource_is_not_shown(source, copy, on_conflict):
    message = told(on_spec({"region": copy}, mutation(onConflict=on_conflict), observed={"source": source}))
    assert f'must be "eu", but it is {HIDDEN}' in message


def test_a_short_secret_is_hidden_only_as_a_whole_value():
    observed = {"source": entry(details={"pin": "4711"})}
    assert "4711" not in told(on_spec({"region": "4711"}, mutation(), observed=observed))
    assert '"zone-47110"' in on_spec({"region": "zone-47110"}, mutation(), observed=observed).fatal


def test_a_secret_that_this_step_renders_counts():
    secret = template(patch("spec.password", "stringData.password"), name="secret", base=obj("Secret", "v1"))
    mutations = [mutation(value="${xr.spec.password}", match={"kind": "Bucket"})]
    out = run(secret, template(spec={"region": "us"}), spec={"password": PASSWORD}, mutations=mutations)
    assert PASSWORD not in told(out)


@pytest.mark.parametrize("inside", ["", "spec.forProvider.manifest."], ids=["plain", "wrapped"])
def test_a_field_of_the_xr_that_feeds_a_secret_is_not_shown(inside):
    base = obj("Object", spec={"forProvider": {"manifest": obj("Secret", "v1")}}) if inside else obj("Secret", "v1")
    secret = template(patch("spec.pin", f"{inside}stringData.pin"), name="secret", base=base)
    out = run(template(patch("spec.pin", None, convert("int64"))), secret, spec={"pin": PASSWORD})
    assert HIDDEN in out.fatal and PASSWORD not in out.fatal


@either_result
def test_a_value_computed_from_a_secret_is_not_shown(on_conflict):
    value = "${resources.secret.data.password.upperAscii()}"
    mutations = [mutation(value=value, match={"kind": "Bucket"}, onConflict=on_conflict)]
    templates = template(name="secret", base=obj("Secret", "v1")), template(spec={"region": "us"})
    assert ENCODED.upper() not in told(run(*templates, mutations=mutations, observed={"secret": SECRET}))


@pytest.mark.parametrize("flags", [[], ["--debug"]], ids=["info", "debug"])
def test_each_mutation_made_is_logged_without_secrets(serve, flags):
    mutations = [
        mutation(match={"kind": "Bucket"}, reason="the law"),
        mutation("spec.size", 1, match={"kind": "Bucket"}),
        mutation("spec.password", "${xr.spec.password}", match={"kind": "Bucket"}),
        mutation("stringData.password", PASSWORD, match={"kind": "Secret"}),
    ]
    desired = {"bucket": obj(spec={"size": 1}), "secret": SECRET}
    function = serve(*flags)
    out = Outcome(function.run(request(header=OURS, mutations=mutations, desired=desired, spec={"password": PASSWORD})))
    function.stop()

    assert out.spec["password"] == PASSWORD
    lines = [line for line in re.sub(r"\x1b\[[0-9;]*m", "", function.log).splitlines() if "Mutated" in line]
    made = [
        ("resource=bucket", "path=spec.region", '"eu"', "the law"),
        ("resource=bucket", "path=spec.password", "(computed)"),
        ("resource=secret", "path=stringData.password", HIDDEN),
    ]
    for line, parts in zip(lines, made * len(flags), strict=True):
        assert all(part in line for part in parts), line
    assert PASSWORD not in function.log


@pytest.mark.parametrize("expression", ["int(%s)", "{'a': 1}[%s]", "duration(%s)"])
def test_a_failing_expression_does_not_show_a_secret(expression):
    value = "${" + expression % "resources.secret.data.password" + "}"
    secret = template(name="secret", base=obj("Secret", "v1"))
    out = run(secret, mutations=[mutation(value=value)], observed={"secret": SECRET})
    assert out.fatal.startswith("mutations[0].value: ")
    assert ENCODED not in out.fatal
