"""A Secret's `generate`."""

import base64
import re

import pytest

from function.fn import FunctionRunner
from tests.compose.harness import NAME, Outcome, composite, obj, template
from tests.compose.language import first_request, ref, res, step, stored

XR = composite(namespace="team")
LIVE = obj("Secret", "v1", metadata={"name": "login", "namespace": "team"}, data={"password": "b2xk"})


def login(generate=None, **fields):
    return template(base=obj("Secret", "v1", **fields), generate=generate or {"password": {}})


def values(out):
    return {key: base64.b64decode(value).decode() for key, value in out.resources[NAME]["data"].items()}


def test_new_values_follow_their_settings_and_differ():
    settings = {"a": None, "b": {}, "pin": {"length": 400, "alphabet": "0é0"}}
    wire = first_request(login(settings)).SerializeToString()
    first, second = (values(Outcome(FunctionRunner().answer_wire(wire).response)) for _ in range(2))
    assert re.fullmatch("[A-Za-z0-9]{32}", first["a"]) and len({first["a"], first["b"], second["a"]}) == 3
    assert (len(first["pin"]), set(first["pin"])) == (400, {"0", "é"})


def test_a_dash_that_is_no_range_is_a_character():
    assert set(values(step(login({"a": {"length": 400, "alphabet": "z-a_"}})))["a"]) == set("z-a_")


def test_in_the_tools_a_value_is_stable_whatever_else_is_generated():
    assert values(step(login()))["password"] == values(step(login({"other": {}, "password": {}})))["password"]


def test_a_stored_value_stands_and_a_new_key_is_added():
    out = step(login({"password": {"length": 9}, "token": {}}, data={"user": "YQ=="}), observed={NAME: LIVE}, xr=XR)
    assert (values(out)["password"], values(out)["user"], len(values(out)["token"]), len(out.calls)) == (
        "old",
        "a",
        32,
        1,
    )


def test_expressions_see_only_what_is_stored():
    reader = res("db", {"a": ref("resources.bucket.data.password")})
    assert "db" not in step(login(), reader).resources
    assert step(login(), reader, observed={NAME: LIVE}).resources["db"]["spec"] == {"a": "b2xk"}


def test_a_secret_with_a_fixed_name_is_looked_up_first():
    named = login(metadata={"name": "login"})
    out = step(named, cluster=[LIVE], xr=XR)
    assert (values(out), out.calls[0].resources, out.xr_ready) == ({"password": "old"}, {}, None)
    stranger = stored("login", {"password": "b2xk"}, "Secret", namespace="other")
    assert len(values(step(named, cluster=[stranger], xr=XR))["password"]) == 32


@pytest.mark.parametrize(
    "labels",
    [{"crossplane.io/composite": "app"}, {"crossplane.io/claim-name": "shop", "crossplane.io/claim-namespace": "team"}],
)
def test_crossplane_1_cannot_fetch_a_secret_by_name_so_it_is_found_by_its_labels(labels):
    def secret(name, namespace, value):
        return stored(name, {"password": value}, "Secret", namespace=namespace, labels=labels)

    named, xr = login(metadata={"name": "login", "namespace": "team"}), composite(labels=labels)
    others = [secret("a", "team", "bm8="), secret("login", "other", "bm8=")]
    out = step(named, cluster=[*others, secret("login", "team", "b2xk")], xr=xr, modern=False)
    [selector] = out.response.requirements.extra_resources.values()
    assert (values(out), dict(selector.match_labels.labels)) == ({"password": "old"}, labels)
    assert len(values(step(named, cluster=others, xr=xr, modern=False))["password"]) == 32


def test_a_secret_that_a_later_step_wraps_keeps_its_value_and_warns():
    out = step(login(), observed={NAME: obj("Object", spec={"forProvider": {"manifest": LIVE}})})
    assert values(out) == {"password": "old"} and "anyone can read" in out.warnings[0]


@pytest.mark.parametrize(
    ("mistaken", "words"),
    [
        (template(generate={"a": {}}), "kind: Secret"),
        (template(spec={"forProvider": {"manifest": LIVE}}, generate={"a": {}}), "anyone can read"),
        (login({"a": {"lenght": 1}}), 'Did you mean "length"?'),
        (login({"a b": {}}), "no key of a Secret"),
        (login(stringData={"password": "a"}), "already has"),
        (login({"a": {"length": 0}}), "from 1 to"),
        (login({"a": {"length": 10**9}}), "from 1 to"),
        (login({"a": {"alphabet": "aa"}}), "from two to"),
        (login({"a": {"alphabet": "a-z0-9"}}), '"a-z" would be only three characters'),
    ],
)
def test_mistakes(mistaken, words):
    assert words in step(mistaken).fatal
