"""`--settle` in render, explain and diff, and `settle: true` in a test."""

import base64

import pytest
from click.testing import CliRunner

from function.cli import diff, explain
from function.cli import test as testing
from function.kube.applied import last_applied
from function.kube.health import health
from function.tools.pipeline.objects.composite import RESOURCE_NAME
from function.tools.schemas.catalog import Schemas
from function.tools.settling.stand_in.providers import Providers
from function.tools.settling.stand_in.storing import apply
from function.values.document import Document
from function.values.proto.structs import to_struct
from tests.tools.manifests import API_VERSION, live, parsed, xr
from tests.tools.planted import TEXT, crd, definition, document, in_a_template, in_our_language, resource

CHAIN = in_our_language(
    resource("vpc", {"region": "eu"}), resource("db", {"vpcId": "${resources.vpc.status.atProvider.id}"})
)


@pytest.fixture
def settle(save, render):
    def run(composition, *arguments):
        result = render(save("xr.yaml", xr()), save("composition.yaml", composition), "--settle", *arguments)
        result.resources = {each["metadata"]["annotations"][RESOURCE_NAME]: each for each in parsed(result.stdout)[1:]}
        return result

    return run


def values(result, name="db"):
    assert result.exit_code == 0, result.stderr
    return result.resources[name]["spec"]["forProvider"]


def test_it_prints_the_end_state_and_tells_what_waited_for_what(settle):
    result = settle(CHAIN)

    assert values(result) == {"vpcId": "<vpc.status.atProvider.id>"}
    assert result.stderr.splitlines() == [
        "reconcile 1: created vpc",
        "  db waits for resources.vpc",
        "reconcile 2: created db",
        "at rest after 4 reconciles, and ready",
    ]


def test_what_is_given_wins_in_either_form(settle, save, render):
    short = save("short.yaml", {"vpc": {"status": {"atProvider": {"id": "vpc-1"}}}})
    whole = save("whole.yaml", live("vpc") | {"status": {"atProvider": {"id": "vpc-2"}}})

    assert values(settle(CHAIN, "-o", short)) == {"vpcId": "vpc-1"}
    assert values(settle(CHAIN, "-o", whole)) == {"vpcId": "vpc-2"}
    assert "vpcId: vpc-1" in render("xr.yaml", "composition.yaml", "-o", short).stdout
    assert 'Did you mean "vpc"?' in render("xr.yaml", "composition.yaml", "-o", save("typo.yaml", {"vpcc": {}})).stderr


def test_an_xr_that_does_not_become_ready_exits_with_1_and_says_why(settle, save):
    result = settle(CHAIN, "-o", save("observed.yaml", live("db", ready="False")))

    assert result.exit_code == 1
    assert 'resource "db" never becomes ready with the status that it is given' in result.stderr


def test_a_crd_gives_the_status_its_types_and_echoes_for_provider(settle, save):
    reads = {key: f"${{resources.vpc.status.atProvider.{key}}}" for key in ("region", "port", "zones")}
    declared = {"region": TEXT, "port": {"type": "integer"}, "zones": {"type": "array", "items": TEXT}}
    planted = in_our_language(resource("vpc", {"region": "eu"}), resource("db", reads))

    result = settle(planted, "--schemas", save("crd.yaml", crd(declared, declared)))

    assert values(result) == {"region": "eu", "port": 1, "zones": ["<vpc.status.atProvider.zones.0>"]}


def test_with_no_crd_a_placeholder_takes_the_type_that_a_step_needs(settle):
    ranged = "ips: [{{ range $vpc.status.atProvider.hosts }}{{ .ip }}{{ end }}]"
    nested = "    host: {{ with $vpc.status.endpoint }}{{ .address }}{{ end }}"
    detail = "    password: {{ with .observed.resources.vpc.connectionDetails }}{{ b64dec .password }}{{ end }}"

    assert values(settle(in_a_template(document("vpc"), document("db", ranged), nested, detail))) == {
        "ips": ["<vpc.status.atProvider.hosts.0.ip>"],
        "host": "<vpc.status.endpoint.address>",
        "password": "<vpc.connection.password>",
    }
    computed = {"port": "${resources.vpc.status.port + 1}", "password": "${connections.vpc.password}"}
    assert values(settle(in_our_language(resource("vpc"), resource("db", computed)))) == {
        "port": 2,
        "password": "<vpc.connection.password>",
    }


@pytest.mark.parametrize(
    "check",
    [
        {"type": "MatchString", "fieldPath": "status.atProvider.state", "matchString": "up"},
        {"type": "MatchFalse", "fieldPath": "status.busy"},
        {"type": "MatchCondition", "matchCondition": {"type": "Healthy", "status": "True"}},
        {"type": "Expression", "expression": "self.status.phase == 'Running' && self.status.nodes == 3"},
    ],
    ids=lambda each: each["type"],
)
def test_a_readiness_check_gets_what_it_asks_for(settle, check):
    assert settle(in_our_language(resource("db", readinessChecks=[check]))).exit_code == 0


@pytest.mark.parametrize(
    "kind",
    [
        "v1/PersistentVolumeClaim",
        "v1/Pod",
        "v1/Service",
        "apps/v1/DaemonSet",
        "apps/v1/Deployment",
        "apps/v1/ReplicaSet",
        "apps/v1/StatefulSet",
        "autoscaling/v2/HorizontalPodAutoscaler",
        "batch/v1/CronJob",
        "batch/v1/Job",
        "networking.k8s.io/v1/Ingress",
    ],
)
def test_a_built_in_kind_gets_the_status_that_makes_it_healthy(kind):
    api_version, _, kind = kind.rpartition("/")
    made = {"apiVersion": api_version, "kind": kind, "spec": {"replicas": 3, "type": "LoadBalancer"}}

    assert health(Document(made)) is False
    assert health(Document(Providers(Schemas()).provide("it", made, {}))) is True


def test_an_object_mirrors_its_manifest(settle):
    secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"user": "app"}}
    wrapper = {
        "apiVersion": "kubernetes.crossplane.io/v1alpha2",
        "kind": "Object",
        "spec": {"forProvider": {"manifest": secret}},
    }
    reader = resource("db", {"user": "${resources.login.status.atProvider.manifest.data.user}"})

    result = settle(in_our_language({"name": "login", "template": wrapper}, reader))

    assert values(result) == {"user": base64.b64encode(b"app").decode()}


def test_what_was_applied_can_be_read_back_from_managed_fields():
    desired = {
        "apiVersion": API_VERSION,
        "kind": "Thing",
        "metadata": {"name": "a"},
        "spec": {"zones": ["a"], "size": 1},
    }
    stored = apply(desired, apply(desired | {"spec": {"old": True}}, None)).value
    stored["spec"]["filledIn"] = "by a provider"

    assert last_applied(to_struct(stored).SerializeToString()).data == desired


def test_a_generated_password_stays_hidden(settle):
    result = settle(
        in_our_language({"name": "login", "base": {"apiVersion": "v1", "kind": "Secret"}, "generate": {"password": {}}})
    )

    assert result.resources["login"]["data"] == {"password": "(hidden)"}


def test_nested_xrs_are_settled_too_to_a_stated_depth(settle, save):
    inner = {"name": "inner", "template": {"apiVersion": API_VERSION, "kind": "XNet", "spec": {"region": "eu"}}}
    outer = in_our_language(inner, resource("db", {"vpcId": "${resources.inner.status.id}"}))
    nested = in_our_language(
        resource("vpc", {"region": "${xr.spec.region}"}), status={"id": "${resources.vpc.status.id}"}
    )
    nested["spec"]["compositeTypeRef"]["kind"] = "XNet"

    result = settle(outer, "--recursive", save("apis/net.yaml", nested))

    assert values(result) == {"vpcId": "<vpc.status.id>"}
    assert values(result, "vpc") == {"region": "eu"}
    assert "nested XR inner:\n  reconcile 1: created vpc" in result.stderr

    nested["spec"]["pipeline"][0]["input"]["resources"].append(inner)
    endless = settle(outer, "--recursive", save("apis/net.yaml", nested))
    assert endless.exit_code == 2
    assert "the limit is 5 levels" in endless.stderr


def test_a_nested_xrs_invented_status_has_the_type_that_its_xrd_says(settle, save):
    inner = {"name": "inner", "template": {"apiVersion": API_VERSION, "kind": "XNet", "spec": {"region": "eu"}}}
    reads = {"port": "${resources.inner.status.port + 1}", "vpcId": "${resources.inner.status.id}"}
    nested = in_our_language(
        resource("vpc"), status={key: f"${{resources.vpc.status.{key}}}" for key in ("id", "port")}
    )
    nested["spec"]["compositeTypeRef"]["kind"] = "XNet"
    xrd = definition()
    xrd["spec"]["names"] = {"kind": "XNet", "plural": "xnets"}
    status = xrd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]
    status["properties"]["port"] = {"type": "integer"}
    save("apis/net.yaml", nested)
    save("apis/xrd.yaml", xrd)

    result = settle(in_our_language(inner, resource("db", reads)), "--recursive", "apis")

    assert values(result) == {"port": 2, "vpcId": "<vpc.status.id>"}


def test_explain_tells_of_the_end_state(save):
    arguments = [save("xr.yaml", xr()), save("composition.yaml", CHAIN), "--settle", "--resource", "db"]

    result = CliRunner().invoke(explain.command, arguments)

    assert result.exit_code == 0
    assert "<vpc.status.atProvider.id>" in result.stdout


def test_diff_takes_the_short_form_only_when_it_settles(save):
    new = in_our_language(resource("vpc", {"region": "eu"}), resource("db", {"vpcId": "${resources.vpc.status.name}"}))
    short = save("short.yaml", {"vpc": {"status": {"name": "main-vpc"}}})
    arguments = [save("old.yaml", CHAIN), save("new.yaml", new), save("xr.yaml", xr()), "-o", short]

    assert "main-vpc" in CliRunner().invoke(diff.command, [*arguments, "--settle"]).stdout
    assert "only with --settle" in CliRunner().invoke(diff.command, arguments).stderr


def test_diff_compares_end_states(save):
    def after(field):
        db = document("db", f"vpcId: {{{{ $vpc.status.atProvider.{field} }}}}")
        return save(
            f"{field}.yaml", in_a_template(document("vpc"), "{{ if $vpc.status.atProvider.id }}", db, "{{ end }}")
        )

    def compare(new):
        return CliRunner().invoke(
            diff.command, [after("id"), new, save("xr.yaml", xr()), "--settle"], catch_exceptions=False
        )

    assert compare(after("id")).exit_code == 0
    assert "<vpc.status.atProvider.arn>" in compare(after("arn")).stdout
    assert "DELETE" in compare(save("new.yaml", in_a_template(document("vpc")))).stdout.upper()


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"settle": True}, 0, "1 passed"),
        ({}, 1, "not ready"),
        ({"mishap": {"deleted": "vpc"}}, 0, "1 passed"),
        ({"mishap": {"restored": True}}, 0, "1 passed"),
        ({"mishap": {"deleted": "vpcc"}}, 2, 'Did you mean "vpc"?'),
        ({"mishap": "flood"}, 2, "a mishap is one of"),
        ({"settle": "yes please"}, 2, "settle must be true or false"),
        ({"expect": {"noFindings": ["never-settle"]}}, 2, 'Did you mean "never-settles"?'),
    ],
)
def test_a_test_can_settle_and_name_a_mishap(save, fields, status, said):
    case = {"name": "ready", "xr": xr(), "expect": {"ready": True}} | fields
    suite = {"composition": save("composition.yaml", CHAIN), "xrd": save("xrd.yaml", definition()), "tests": [case]}

    result = CliRunner().invoke(testing.command, [save("a.test.yaml", suite)], catch_exceptions=False)

    assert (result.exit_code, said in result.output) == (status, True), result.output
