"""What is said of an expression that cannot compile, or that fails."""

import pytest

from tests.compose.harness import GO, NAME, composite, convert, entry, obj, template
from tests.compose.language import VPC, each, from_expression, need, ref, res, step, stored, variables

BAD = "1 + nope"


@pytest.mark.parametrize(
    ("resource", "fields", "place"),
    [
        (res(spec={"a": [f"x-{ref(BAD)}"]}), {}, "resources[0].template.spec.a[0]"),
        (res(condition=BAD), {}, "resources[0].condition"),
        (each(BAD), {}, "resources[0].forEach.items"),
        (each([1], BAD), {}, "resources[0].forEach.key"),
        (res(resourceName=ref(BAD)), {}, "resources[0].resourceName"),
        (template(from_expression(BAD)), {}, "resources[0].patches[0].expression"),
        (
            res(readinessChecks=[{"type": "Expression", "expression": BAD}]),
            {},
            "resources[0].readinessChecks[0].expression",
        ),
        (res(), {"condition": BAD}, "condition"),
        (res(), {"status": {"a": ref(BAD)}}, "status.a"),
        (res(), {"variables": variables(a=BAD)}, "variables[0].expression"),
        (res(), {"needs": [need(matchName=ref(BAD))]}, "required[0].matchName"),
    ],
)
def test_a_compile_error_has_a_place_and_a_caret(resource, fields, place):
    fatal = step(resource, **fields).fatal
    assert fatal.startswith(f"invalid input: {place}: ") and fatal.endswith(f"\n  {BAD}\n      ^")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("${1 +}", "^"),
        ("${}", "^"),
        ("a ${xr.kind", "never closed"),
        ("${resources.vcp}", "there is no resources.vcp"),
        ("${required.a}", "there is no required.a"),
        ("${variables.a}", "there is no variables.a"),
        ("${toJSON(1)}", "toJson"),
        ("${item}", "item"),
        ("${self}", "self"),
        ({"$if": 1}, "must be an expression"),
    ],
)
def test_mistakes_are_found_before_anything_runs(written, message):
    fatal = step(VPC, res(spec={"a": written}, condition="false")).fatal
    assert fatal.startswith("invalid input: resources[1].template.spec.a") and message in fatal


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"variables": variables(a="variables.b", b="1")}, "only those above it"),
        ({"ttl": "0s"}, "more than zero"),
        ({"ttl": "5"}, "ttl"),
        ({"needs": [need(matchName="a", matchLabels={})]}, "cannot go with matchName"),
    ],
)
def test_mistakes_in_the_inputs_own_fields(fields, message):
    fatal = step(res(), **fields).fatal
    assert fatal.startswith("invalid input") and message in fatal


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("${xr.spec.regoin}", "xr.spec.regoin is absent"),
        ("${variables.v}", "xr.spec.gone is absent"),
        ("${environment.gone}", "environment.gone is absent"),
        ("a${[1]}", "text can hold a string, number or boolean"),
        ("a${xr.spec.?gone}", "an empty optional"),
        ({"$if": "1"}, "must be true or false"),
        ({"a": 1, "${'a'}": 2}, "already has"),
    ],
)
def test_a_failure_names_the_resource_the_field_and_the_path(written, message):
    fatal = step(each(["a"], spec={"out": written}), variables=variables(v="xr.spec.gone")).fatal
    assert fatal.startswith("resources[0].template.spec.out") and '"bucket-a"' in fatal and message in fatal


PASSWORD = "required.secret.data.password"


@pytest.mark.parametrize(
    ("resource", "needs"),
    [
        (res(spec={"a": ref(f"int({PASSWORD})")}), []),
        (res(spec={"a": ref(f"fromJson({PASSWORD})")}), []),
        (res(spec={"a": ref(f"xr.spec[{PASSWORD}]")}), []),
        (res(spec={"a": ref(f"required.secret.data[{PASSWORD}]")}), []),
        (res(spec={"a": ref(f"resources.loop[{PASSWORD}]")}), []),
        (res(spec={ref(PASSWORD): 1, ref(f"({PASSWORD})"): 2}), []),
        (res(condition=PASSWORD), []),
        (each(f"[{PASSWORD}, {PASSWORD}]"), []),
        (each([1, 2], resourceName=ref(PASSWORD)), []),
        (template(from_expression(PASSWORD, transforms=[convert("int")])), []),
        (res(spec={"a": "${required.config.data}"}), [need(matchName=ref(PASSWORD))]),
        (res(), [need(namespace=ref(PASSWORD))]),
        (res("db", connectionDetails=[{"name": "a", "expression": "int(connection.password)"}]), []),
    ],
)
def test_no_message_quotes_a_secret(resource, needs):
    out = step(
        resource,
        each([], name="loop"),
        needs=[need("secret", "Secret"), *needs],
        cluster=[stored("secret", {"password": "hunter2"}, "Secret", namespace="team")],
        observed={"db": entry(details={"password": "hunter2"})},
        xr=composite(namespace="team"),
    )
    messages = [each.message for each in (*out.response.results, *out.response.conditions) if each.message]
    assert messages and "invalid input" not in str(messages) and "hunter2" not in str(messages)


def test_no_message_quotes_a_connection_detail_read_through_observed():
    source = from_expression("string(observed.resources.bucket.connection_details.pw)", transforms=[convert("int")])
    fatal = step(template(source), observed={NAME: entry(obj(), details={"pw": "hunter2"})}, header=GO).fatal
    assert "hunter2" not in fatal
