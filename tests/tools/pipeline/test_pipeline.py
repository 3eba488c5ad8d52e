"""What `render` does in Crossplane's stead, before and after the steps."""

import pytest

from tests.tools.manifests import (
    composition,
    live,
    ours,
    parsed,
    patch,
    secret,
    step,
    template,
    xr,
    xrd,
)


@pytest.fixture
def rendered(save, render):
    def run(composite, composed, *flags):
        result = render(save("xr.yaml", composite), save("composition.yaml", composed), *flags)
        assert result.exit_code == 0, result.stderr
        return parsed(result.stdout)

    return run


def ready(composite):
    return composite["status"]["conditions"][-1]


def test_resources_come_by_name_with_generated_names_and_an_owner(rendered):
    composite, first, second = rendered(xr(uid="u-1"), composition(ours(template("b"), template("a"))))
    assert first["metadata"]["name"] == "shop-befee9f8a203"
    assert second["metadata"]["annotations"] == {"crossplane.io/composition-resource-name": "b"}
    assert [owner["uid"] for owner in first["metadata"]["ownerReferences"]] == ["u-1"]
    assert len(composite["spec"]["crossplane"]["resourceRefs"]) == 2


def test_a_generated_name_is_cut_to_63_characters(rendered):
    _, resource = rendered(xr(name="x" * 60), composition(ours(template("a"))))
    assert resource["metadata"]["name"][:51] == "x" * 50 + "-"
    assert len(resource["metadata"]["name"]) == 63


def test_an_observed_resource_keeps_its_name_and_makes_the_xr_ready(save, rendered):
    composed = composition(ours(template("a", metadata={"name": "other"})))
    composite, resource = rendered(xr(), composed, "-o", save("o.yaml", live("a")))
    assert resource["metadata"]["name"] == "live-a"
    assert ready(composite)["status"] == "True"


@pytest.mark.parametrize(
    ("names", "listed"), [("ab", "a, b"), ("abc", "a, b, and c"), ("abcde", "a, b, c, and 2 more")]
)
def test_unready_resources_are_named(rendered, names, listed):
    composite, *_ = rendered(xr(), composition(ours(*map(template, names))))
    assert ready(composite)["message"] == f"Unready resources: {listed}"


def test_auto_ready_is_built_in(save, rendered):
    never = [{"type": "NonEmpty", "fieldPath": "status.absent"}]
    steps = ours(template("a", readinessChecks=never), template("b")), step("function-auto-ready")
    composite, *_ = rendered(xr(), composition(*steps), "-o", save("o.yaml", live("a"), live("b", ready="False")))
    assert ready(composite)["message"] == "Unready resources: b"


def test_a_namespaced_xr_keeps_its_resources_in_its_namespace(rendered):
    composed = composition(ours(template("a", metadata={"namespace": "elsewhere"})))
    _, resource, *results = rendered(xr(namespace="team"), composed, "-r")
    assert resource["metadata"]["namespace"] == "team"
    assert "NamespaceOverridden" in [result["reason"] for result in results]


def test_xrd_defaults_reach_into_objects_lists_and_maps(save, rendered):
    sized = {"type": "object", "properties": {"size": {"default": 1}}}
    schema = {
        "absent": sized,
        "made": sized | {"default": {}},
        "list": {"items": sized},
        "map": {"additionalProperties": sized},
        "nulled": {"default": "x"},
        "nullable": {"default": "x", "nullable": True},
        "falsy": {"default": True},
    }
    given = {"list": [{}, {"size": 2}], "map": {"k": {}}, "nulled": None, "nullable": None, "falsy": False}
    composite, _ = rendered(xr(given), composition(ours(template("a"))), "-x", "--xrd", save("xrd.yaml", xrd(schema)))
    del composite["spec"]["resourceRefs"]
    assert composite["spec"] == given | {
        "made": {"size": 1},
        "list": [{"size": 1}, {"size": 2}],
        "map": {"k": {"size": 1}},
        "nulled": "x",
    }


def test_a_claim_is_taken_as_its_xr(save, rendered):
    composed = composition(ours(template("a", patch("spec.claimRef.namespace", "spec.tenant"))))
    composite, resource = rendered(xr(kind="App", namespace="team"), composed, "--xrd", save("xrd.yaml", xrd()))
    assert (composite["kind"], composite["metadata"]) == ("XApp", {"name": "shop"})
    assert resource["spec"] == {"tenant": "team"}
    assert resource["metadata"]["labels"]["crossplane.io/claim-namespace"] == "team"


def test_connection_details_come_from_the_secret_of_an_observed_resource(save, rendered):
    details = [{"name": "password", "type": "FromConnectionSecretKey", "fromConnectionSecretKey": "pw"}]
    composed = composition(ours(template("a", connectionDetails=details), writeConnectionSecretToRef={"name": "out"}))
    observed = live("a", namespace="team") | {"spec": {"writeConnectionSecretToRef": {"name": "conn"}}}
    flags = "-o", save("o.yaml", observed), "-e", save("e.yaml", secret("conn", "team", data={"pw": "aGk="}))
    documents = rendered(xr({"crossplane": {}}, namespace="team"), composed, *flags)
    assert [each["data"] for each in documents if each["kind"] == "Secret"] == [{"password": "aGk="}]


def test_string_data_arrives_as_data(save, rendered):
    required = [{"name": "login", "apiVersion": "v1", "kind": "Secret", "matchName": "login"}]
    status = {"required": "${required.login.data}", "observed": "${resources.a.data}"}
    own = {"name": "a", "base": {"apiVersion": "v1", "kind": "Secret"}}
    given = secret("login", "team", data={"user": "YQ==", "pw": "YQ=="}, stringData={"pw": "hi"})
    observed = given | {"metadata": live("a", namespace="team")["metadata"]}
    flags = "-e", save("e.yaml", given), "-o", save("o.yaml", observed)
    written = rendered(xr(namespace="team"), composition(ours(own, required=required, status=status)), *flags)[0]
    assert written["status"]["required"] == written["status"]["observed"] == {"user": "YQ==", "pw": "aGk="}


def test_context_values_outweigh_context_files(save, rendered):
    flags = "--context-files", f"a={save('a.yaml', 'k: v')};b=a.yaml", "--context-values", 'b={"x": "1;c=2"}', "-c"
    fields = rendered(xr(), composition(ours(template("a"))), *flags)[-1]["fields"]
    assert (fields["a"], fields["b"]) == ({"k": "v"}, {"x": "1;c=2"})


def test_a_paused_xr_composes_nothing(rendered):
    [composite] = rendered(xr(annotations={"crossplane.io/paused": "true"}), composition(ours(template("a"))))
    assert composite["status"]["conditions"][-1]["reason"] == "ReconcilePaused"


def test_an_xr_nested_200_deep_is_copied(rendered):
    deep = "leaf"
    for _ in range(200):
        deep = {"a": deep}
    _, resource = rendered(xr({"deep": deep}), composition(ours(template("a", patch("spec.deep", "spec.deep")))))
    assert resource["spec"]["deep"] == deep
