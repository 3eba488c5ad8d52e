"""A `Resources` step keeps a protected resource that a later step of another kind defines."""

import pytest

from tests.compose.harness import OURS, obj
from tests.compose.language import VPC, ref, res, step
from tests.compose.runtime.waiting.cluster import PROTECTED, WRAPPED_KIND, Cluster, wrap

FIRST = {"resources": [VPC]}
AUTO_READY = {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"}


def go_template(*names, more=""):
    documents = [
        f"apiVersion: example.org/v1\nkind: {WRAPPED_KIND}\nmetadata:\n  annotations:\n"
        f"    {PROTECTED}: 'true'\n    gotemplating.fn.crossplane.io/composition-resource-name: {name}\n"
        for name in names
    ]
    return {"kind": "GoTemplate", "source": "Inline", "inline": {"template": "---\n".join([*documents, more or "#"])}}


def another_function(*names):
    def define(desired):
        for name in names:
            desired.resources[name].resource.Clear()
            desired.resources[name].resource.update(obj(metadata={"annotations": {PROTECTED: "true"}}))

    return define


@pytest.mark.parametrize(
    "later",
    [
        lambda *names: [go_template(*names)],
        lambda *names: [go_template(*names), AUTO_READY],
        lambda *names: [go_template(*names), wrap, AUTO_READY],
        lambda *names: [go_template(*names), {"resources": [res("queue")]}],
        lambda *names: [another_function(*names), AUTO_READY],
    ],
    ids=["Go template", "auto-ready", "wrapped", "Resources", "another function"],
)
def test_composed_names_only_what_nothing_defines(later):
    cluster = Cluster([FIRST, *later("cache", "db")], {}).settle()
    before = cluster.applied()
    assert cluster.composed == ""
    cluster.pipeline = [FIRST, *later("cache")]
    assert cluster.settle().composed.startswith('"db" is protected') and cluster.applied() == before
    cluster.pipeline = [FIRST, *later("cache", "db")]
    assert cluster.settle().composed == ""


def test_what_waits_is_still_told():
    first = {"resources": [VPC, res("gate", {"id": ref("xr.status.id")})]}
    assert Cluster([first, go_template("db"), AUTO_READY], {}).settle().composed == '"gate" waits for xr.status.id'


def test_a_templates_own_composed_condition_stands():
    own = "apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ClaimConditions\n"
    own += "conditions: [{type: Composed, status: 'False', reason: Mine, message: mine}]"
    live = {"db": obj(WRAPPED_KIND, metadata={"annotations": {PROTECTED: "true"}})}
    first, later = step(VPC, observed=live), {"apiVersion": OURS, **go_template("db", more=own)}
    out = step(input=later, observed=live, desired=first.resources, context=first.context)
    assert [each.reason for each in out.response.conditions] == ["Mine"]


@pytest.mark.parametrize("junk", [1, {"resources": 1}, {"resources": {"db": 1}}])
def test_a_malformed_context_is_passed_over(junk):
    out = step(input=AUTO_READY, context={"patchwork.fn.crossplane.io/kept": junk}, desired={"db": obj()})
    assert (list(out.resources), out.conditions) == (["db"], {})
