"""Required resources on the wire, and the environment that is built from them."""

import pytest

from tests.compose.harness import ask, composite, obj
from tests.compose.language import (
    VPC,
    VPC_ID,
    config,
    first_request,
    need,
    ref,
    res,
    said,
    step,
    stored,
    vpc,
)

READER = res(spec={"a": ref("required.config.data.a")})
LISTER = res(spec={"found": ref("required.config.map(c, c.metadata.?namespace.orValue('') + '/' + c.metadata.name)")})
both_versions = pytest.mark.parametrize("modern", [True, False], ids=["resources", "extra_resources"])


@both_versions
def test_the_first_answer_holds_the_requirements_alone(modern):
    out = step(
        READER,
        needs=[need()],
        cluster=[stored(data={"a": 1})],
        modern=modern,
        status={"a": 1},
        desired={"earlier": obj()},
        context={"k": 1},
    )
    first, last = out.calls
    assert (first.resources, first.context, first.xr) == ({"earlier": obj()}, {"k": 1}, {})
    assert not first.response.results and not first.conditions
    asked = last.response.requirements
    assert (len(asked.resources), len(asked.extra_resources)) == (int(modern), int(not modern))
    assert (asked, last.spec) == (first.response.requirements, {"a": 1})


def test_another_selector_has_another_key():
    def asking(team):
        return first_request(READER, needs=[need(matchName="${xr.spec.team}")], spec={"team": team})

    [old] = ask(asking("a")).response.requirements.resources
    prefilled = asking("b")
    prefilled.required_resources[old].items.add().resource.update(stored("a", {"a": 1}))
    out = ask(prefilled)
    [new] = out.response.requirements.resources
    assert new != old and new.startswith("config-") and out.resources == {}


def test_one_that_is_not_found_can_be_optional():
    out = step(res(spec={"a": ref("required.?config.data.a.orValue(0)")}), needs=[need()])
    assert (out.spec, out.warnings) == ({"a": 0}, [])


@both_versions
def test_a_selector_may_read_another_requirement_and_the_environment(modern):
    needs = [need(matchName="${required.first.data.next}"), need("first", matchName="${environment.first}")]
    cluster = [config("env", {"first": "one"}), stored("one", {"next": "two"}), stored("two", {"a": 1})]
    environment = {"environmentConfigs": [{"ref": {"name": "env"}}]}
    assert step(READER, needs=needs, cluster=cluster, environment=environment, modern=modern).spec == {"a": 1}


def test_a_selector_that_waits_asks_for_nothing():
    options = {"needs": [need(matchName=ref(VPC_ID))], "cluster": [stored("x", {"a": 1})]}
    out = step(VPC, READER, observed=vpc(), **options)
    assert (len(out.calls), said(out)[2]) == (1, f'"bucket" waits for {VPC_ID}')
    assert step(VPC, READER, observed=vpc(id="x"), **options).spec == {"a": 1}


def test_a_selector_is_settled_before_the_environment_is_patched():
    needs = [need(matchName=ref(f"has(environment.x) ? 'x' : {VPC_ID}"))]
    environment = {"patches": [{"fromFieldPath": "kind", "toFieldPath": "x"}]}
    assert list(step(VPC, READER, needs=needs, environment=environment).resources) == ["vpc"]


def test_a_selector_that_reads_itself_is_fatal():
    assert "depends on itself" in step(READER, needs=[need(matchName="${required.config.data.a}")]).fatal


@both_versions
@pytest.mark.parametrize(
    ("own", "written", "found"),
    [
        ({}, {}, ["x/b", "y/a", "y/c"]),
        ({}, {"namespace": "${'x'}"}, ["x/b"]),
        ({"namespace": "y"}, {}, ["y/a", "y/c"]),
        ({"namespace": "y"}, {"namespace": "x"}, ["x/b"]),
        ({"namespace": "y"}, {"namespace": "${xr.metadata.namespace}"}, ["y/a", "y/c"]),
        ({"namespace": "y"}, {"namespace": ""}, []),
    ],
)
def test_labels_select_a_sorted_list_within_a_namespace(own, written, found, modern):
    cluster = [stored(name, namespace=space, labels={"k": "v"}) for space, name in ("yc", "xb", "ya")]
    needs = [need(matchLabels={"k": "${'v'}"}, **written)]
    assert step(LISTER, needs=needs, cluster=cluster, xr=composite(**own), modern=modern).spec == {"found": found}


def test_a_namespaced_xr_reads_a_cluster_scoped_kind_with_an_empty_namespace():
    out = step(READER, needs=[need(namespace="")], cluster=[stored(data={"a": 1})], xr=composite(namespace="y"))
    assert out.spec == {"a": 1}


@pytest.mark.parametrize("namespace", ["x", ""])
def test_a_namespaced_xr_cannot_choose_another_namespace(namespace):
    out = step(READER, needs=[need(namespace="${xr.spec.ns}")], xr=composite({"ns": namespace}, namespace="y"))
    assert "required[0].namespace" in out.fatal and not out.response.requirements.resources


CONFIGS = [config("b", {"v": "b", "rank": 1}, tier="x"), config("a", {"v": "a", "rank": 2, "m": {"a": 1}}, tier="x")]
TIER = {"key": "tier", "valueFromFieldPath": "spec.tier"}


def environment(*sources, spec=None, env=None, **settings):
    return step(
        res(), environment={"environmentConfigs": list(sources), **settings}, cluster=CONFIGS, spec=spec, env=env
    )


def selector(*labels, **settings):
    return {"type": "Selector", "selector": {"matchLabels": list(labels), **settings}}


def test_configs_win_over_earlier_steps_and_those_over_defaults():
    out = environment(
        {"ref": {"name": "a"}},
        {"ref": {"name": "b"}},
        env={"v": "env", "e": "env"},
        defaultData={"e": "default", "m": {"d": 1}},
    )
    assert out.env == {"v": "b", "rank": 1, "e": "env", "m": {"a": 1, "d": 1}}


def test_a_missing_config_is_fatal_unless_optional():
    assert 'EnvironmentConfig "c": not found' in environment({"ref": {"name": "c"}}).fatal
    out = environment({"ref": {"name": "c"}}, policy={"resolution": "Optional"}, defaultData={"v": 1})
    assert (out.fatal, out.env) == (None, {"v": 1})


@pytest.mark.parametrize(
    ("settings", "last"), [({}, "b"), ({"maxMatch": 1}, "a"), ({"sortByFieldPath": "data.rank"}, "a")]
)
def test_many_configs_merge_in_order(settings, last):
    assert environment(selector(TIER, mode="Multiple", **settings), spec={"tier": "x"}).env["v"] == last


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (selector(TIER), "all match"),
        (selector(TIER, mode="Multiple", minMatch=3), "2 found, and 3 needed"),
        (selector({"key": "tier", "type": "Value", "value": "y"}), "not found"),
        (selector(TIER | {"valueFromFieldPath": "spec.gone"}), "spec.gone is absent"),
    ],
)
def test_a_selector_that_cannot_be_met_is_fatal(source, message):
    assert message in environment(source, spec={"tier": "x"}).fatal


@pytest.mark.parametrize("mode", ["Single", "Multiple"])
def test_a_selector_with_no_labels_left_matches_nothing(mode):
    out = environment(selector(TIER | {"fromFieldPathPolicy": "Optional"}, mode=mode))
    assert (out.fatal, out.env, len(out.calls)) == (None, {}, 1)
