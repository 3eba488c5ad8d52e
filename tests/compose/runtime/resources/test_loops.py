"""`forEach` and `dependsOn`."""

import pytest

from tests.compose.harness import NAME, obj
from tests.compose.language import READY, VPC, each, member, ref, res, said, step, vpc


def specs(out):
    return {name: resource.get("spec") for name, resource in out.resources.items()}


@pytest.mark.parametrize("items", ["xr.spec.items", "${xr.spec.items}", ["a", "${1 + 1}", True]])
def test_a_scalar_is_its_own_key(items):
    out = step(each(items, spec={"at": "${index}"}), spec={"items": ["a", 2, True]})
    assert specs(out) == {"bucket-a": {"at": 0}, "bucket-2": {"at": 1}, "bucket-true": {"at": 2}}


@pytest.mark.parametrize("items", ["{'b': 2, 'a': 1}", {"b": 2, "a": 1}])
def test_a_map_gives_keys_and_values_in_order(items):
    out = step(each(items, spec={"v": "${[index, item.key, item.value]}"}))
    assert specs(out) == {"bucket-a": {"v": [0, "a", 1]}, "bucket-b": {"v": [1, "b", 2]}}


def test_reordering_changes_nothing_and_removing_deletes_one():
    def rendered(*names):
        loop, live = each("xr.spec.items", "item.n", spec={"n": "${item.n}"}), {f"bucket-{n}": member() for n in "ab"}
        return step(loop, spec={"items": [{"n": name} for name in names]}, observed=live).resources

    assert rendered("a", "b") == rendered("b", "a")
    assert rendered("b") == {"bucket-b": rendered("a", "b")["bucket-b"]}


def test_an_empty_optional_has_no_items():
    assert step(each("xr.spec.?items")).resources == {}


def test_a_condition_chooses_among_items():
    assert list(step(each([1, 2], condition="item > 1"), observed={"bucket-1": member()}).resources) == ["bucket-2"]


@pytest.mark.parametrize(
    ("loop", "message"),
    [
        (each(["a", "b", "a"]), 'items 0 and 2 share the key "a"'),
        (each([{}]), "needs a key"),
        (each([1], "[item]"), "a key is a string"),
        (each("1"), "must be a list or a map"),
        (each("resources.bucket"), "depends on those resources themselves"),
        (each("lists.range(1001)"), "the limit is 1,000"),
    ],
)
def test_bad_items_are_fatal(loop, message):
    assert message in step(loop).fatal


def test_a_family_has_exactly_the_desired_keys():
    live = {f"bucket-{key}": member(status={"id": key}) for key in ("a", "b", "gone")}
    status = {
        "all": "${resources.bucket.map(k, resources.bucket[k].status.id)}",
        "a": "${resources.bucket.a.status.id}",
    }
    assert step(each(["b", "a"]), status=status, observed=live).status == {"all": ["a", "b"], "a": "a"}
    assert step(each(["a", "new"]), status=status, observed=live).status == {"a": "a"}


def test_a_thousand_items_work():
    names = [f"n{n}" for n in range(1000)]
    out = step(
        each("environment.names", spec={"name": "${environment.names[index]}"}, dependsOn=["vpc"]),
        VPC,
        environment={"defaultData": {"names": names}},
        observed={f"bucket-{name}": member(status={"id": name}) for name in names} | vpc(),
        status={"ids": "${resources.bucket.map(k, resources.bucket[k].status.id)}"},
    )
    assert (len(out.resources), out.status["ids"]) == (1001, sorted(names))


def test_a_step_makes_five_thousand_resources_at_most():
    loops = [each("lists.range(1000)", name=name) for name in "abcde"]
    assert len(step(*loops).response.desired.resources) == 5000
    assert "the limit is 5,000" in step(*loops, VPC).fatal


def test_a_chain_comes_up_in_order_however_it_is_written():
    chain, live = [res("c", dependsOn=["b"]), res("b", dependsOn=["a"]), res("a")], {}
    for name in "abc":
        assert set(step(*chain, observed=live).resources) == {*live, name}
        assert set(step(*chain, observed=live | {name: obj()}).resources) == {*live, name}
        live[name] = obj(status=READY)


def test_all_of_a_loop_must_be_ready():
    templates, ready = [each(["a", "b"]), res("last", dependsOn=[NAME])], member(status=READY)
    out = step(*templates, observed={"bucket-a": ready, "bucket-b": member()})
    assert said(out)[2] == '"last" waits for "bucket-b" to be ready'
    assert "last" in step(*templates, observed={"bucket-a": ready, "bucket-b": ready}).resources


def test_a_dependency_is_ready_by_its_own_checks():
    checked = VPC | {"readinessChecks": [{"type": "Expression", "expression": "self.status.up"}]}
    assert NAME in step(checked, res(dependsOn=["vpc"]), observed=vpc(up=True)).resources
    assert NAME not in step(checked, res(dependsOn=["vpc"]), observed=vpc(**READY)).resources


def test_a_dependency_that_is_switched_off_is_not_waited_for():
    assert list(step(VPC | {"condition": "false"}, res(dependsOn=["vpc"])).resources) == [NAME]


def test_depends_on_does_not_reorder_templates():
    writer = {"type": "ToEnvironmentFieldPath", "fromFieldPath": "kind", "toFieldPath": "seen"}
    reader = res(spec={"seen": ref("environment.?seen.orValue('')")}, dependsOn=["vpc"])
    source = VPC | {"patches": [writer]}
    assert step(reader, source, observed=vpc(**READY)).spec == {"seen": ""}
    assert step(source, reader, observed=vpc(**READY)).spec == {"seen": "VPC"}


def test_a_cycle_or_an_unknown_name_is_an_input_error():
    assert "is a cycle" in step(res("a", dependsOn=["b"]), res("b", dependsOn=["a"])).fatal
    assert "invalid input: resources[1].dependsOn[0]" in step(VPC, res(dependsOn=["vcp"])).fatal
