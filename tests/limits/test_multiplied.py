"""Small requests in which a long name or text is repeated for each of many things. Each is refused within the cap."""

import json

import pytest

from function.gotemplate.library import FUNCTIONS
from function.gotemplate.run import Run
from function.kube.objects import ALLOW_DELETION, PROTECTED
from tests.compose.harness import OURS, composite, obj, request, step_input
from tests.fuzz.scaling import EMOJI, go_template, thing


def ours(*templates, **fields):
    return request(*templates, header=OURS, **fields)


def loop(name, count, **fields):
    return thing(name, forEach={"items": f"lists.range({count})"}, **fields)


def protected(spec=None, owned=()):
    managers = [{"manager": "apiextensions.crossplane.io/composed/x", "fieldsV1": {"f:spec": each}} for each in owned]
    return obj(metadata={"name": "a", "annotations": {PROTECTED.last: "true"}, "managedFields": managers}, spec=spec)


def releasing(globs, names):
    xr = composite(annotations={ALLOW_DELETION.last: ",".join(globs)})
    return ours(thing(), xr=xr, observed=dict.fromkeys(names, protected()))


def many_managers():
    keys = [f"k{n}" for n in range(8000)]
    return ours(thing(), observed={"p": protected(dict.fromkeys(keys, 1), [{f"f:{key}": {}} for key in keys])})


def many_list_keys():
    keys = {"k:" + json.dumps({f"n{m}": 1 for m in range(n, n + 300)}): {} for n in range(200)}
    return ours(thing(), observed={"p": protected({"l": [{"a": 1}] * 5000}, [{"f:l": keys}])})


def crd_with_long_paths(leaf):
    schema = {"type": "object", "properties": {f"p{n}": {"type": leaf} for n in range(5000)}}
    for _ in range(50):
        schema = {"type": "object", "properties": {"k" * 2000: schema}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {"group": "b.c", "scope": "Cluster", "names": {"kind": "A", "plural": "a"}, "versions": [version]}
    return obj("CustomResourceDefinition", "apiextensions.k8s.io/v1", metadata={"name": "a.b.c"}, spec=spec)


def long_labels():
    source = {"type": "Selector", "selector": {"matchLabels": [{"key": "a", "valueFromFieldPath": "spec.a"}]}}
    step = obj("Input", "environmentconfigs.fn.crossplane.io/v1beta1", spec={"environmentConfigs": [source] * 1000})
    return request(input=step, spec={"a": "x" * 500_000})


LONG = "a" * 30_000
WIDE = {"a": EMOJI * 20_000}
REFUSED = {
    "globs and names": lambda: releasing(
        [f"*{'a' * 100}b{n}*" for n in range(300)], [f"{'a' * 240}{n}" for n in range(1500)]
    ),
    "globs with wide ranges": lambda: releasing(["*[a-\uffff]" * 40 + str(n) for n in range(700)], ["a"]),
    "globs of defaults": lambda: ours(
        loop("a" * 200, 1000), defaults=[{"match": {"name": f"*{'?' * 100}b*"}, "template": {"spec": {"a": 1}}}] * 350
    ),
    "names in a loop": lambda: ours(loop("a" * 500_000, 1000)),
    "names of Usages": lambda: ours(loop(LONG, 130), loop("b", 130, dependsOn=[LONG]), usages=True),
    "reasons of conflicts": lambda: ours(
        loop("r", 1000), mutations=[{"fieldPath": "spec.a", "value": n, "reason": "x" * 100_000} for n in range(20)]
    ),
    "field managers": many_managers,
    "keys of a list": many_list_keys,
    "paths in a CRD": lambda: ours(
        {"name": "r", "base": crd_with_long_paths("integer")}, observed={"r": crd_with_long_paths("string")}
    ),
    "labels of selectors": long_labels,
    "pieces": lambda: ours(thing(spec={"a": "${lists.range(100).map(i, xr.spec.a.split('')).size()}"}), spec=WIDE),
    "pieces in a Go template": lambda: request(
        input=go_template('{{ range 100 }}{{ $a := splitList "" $.observed.composite.resource.spec.a }}{{ end }}'),
        spec=WIDE,
    ),
}


@pytest.mark.parametrize("shape", REFUSED)
def test_it_is_too_much_work(ask, shape):
    assert "too much work" in ask(REFUSED[shape]()).fatal


def test_validations_that_wait_pay_for_the_resources_that_they_look_at(ask):
    required, validations = [{"name": "q", **obj(), "matchName": "a"}], [{"expression": "required.q.spec.ok"}] * 5000
    live = {f"r{n}": obj() for n in range(4000)}
    step = step_input(header=OURS, required=required, validations=validations)
    message = request(input=step, observed=live, desired=live)
    for key in ask(message).response.requirements.extra_resources:
        message.extra_resources[key].SetInParent()
    assert "too much work" in ask(message).fatal


def test_a_go_template_lets_go_of_its_regexps():
    run = Run({}, None, "default")
    for number in range(1000):
        assert FUNCTIONS["regexMatch"].call(run, f"^a{number}$", f"a{number}")
    assert len(run.regexps) <= 256


def test_a_go_template_compiles_the_largest_regexp_once(monkeypatch):
    def matches():
        return FUNCTIONS["regexMatch"].call(Run({}, None, "default"), r"^[\pL\pN_.:/=+@ -]{1,128}$", "team a")

    # A full cache makes room the second time.
    assert matches() and matches()
    monkeypatch.delattr("re2.compile")
    assert matches()
