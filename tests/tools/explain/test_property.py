"""Over drawn Compositions: a trace changes nothing, and every leaf of every resource is accounted for."""

import random
from collections import Counter

from function.input.resources import HEADERS
from function.tools.explain.as_graph import as_graph
from function.tools.explain.as_json import as_json
from function.tools.explain.as_text import as_text
from function.tools.explain.question import explain
from function.tools.files.documents import Source
from function.tools.files.writer import to_yaml
from function.tools.pipeline.composition import load_composition
from function.tools.pipeline.functions import Functions
from function.tools.pipeline.runner import Pipeline
from function.tools.provenance.redaction import Redactor
from function.tools.report.problems import FatalError
from tests.tools.manifests import API_VERSION, composition, patch, step, xr

SEEDS = 80
SPEC = {"crossplane": {}, "yes": True, "no": False, "id": "x", "size": 2, "zones": ["a", "b"], "tags": {"k": "v"}}
FORMAT = {"transforms": [{"type": "string", "string": {"type": "Format", "fmt": "%v!"}}]}
READS = ["xr.spec.id", "xr.spec.?absent", "xr.spec.tags", "xr.spec.size + 1", "resources.r0.status.id"]
CONDITIONS = ["xr.spec.yes", "xr.spec.yes", "xr.spec.no"]


def draw_patch(rng):
    target = rng.choice(["spec.a", "spec.b", "spec.map", "spec.new.deep[2]"])
    return rng.choice(
        [
            patch(rng.choice(["spec.id", "spec.tags", "spec.zones", "spec.absent"]), target),
            patch("spec.size", target, condition=rng.choice(CONDITIONS), **FORMAT),
            patch("spec.tags", "spec.tags", policy={"toFieldPath": "MergeObjects"}),
            patch("spec.zones", "spec.zones", policy={"toFieldPath": "ForceMergeObjectsAppendArrays"}),
            patch("spec.id", "spec.rules[*].id"),
            patch("status.id", "status.id", type="ToCompositeFieldPath"),
            patch("status.id", "id", type="ToEnvironmentFieldPath"),
            patch("id", target, type="FromEnvironmentFieldPath"),
            {"type": "FromExpression", "expression": rng.choice(READS), "toFieldPath": target},
            {"type": "PatchSet", "patchSetName": "shared"},
        ]
    )


def draw_template(rng, name):
    spec = {
        "a": 1,
        "map": {"x": None},
        "tags": {"own": "o"},
        "zones": ["z"],
        "rules": [{"id": 1}, {"id": "x"}],
        "e": {},
    }
    made = {"name": name, "patches": [draw_patch(rng) for _ in range(rng.randint(0, 5))]}
    body = "base" if name == "r0" else rng.choice(["base", "template"])
    if body == "template":
        spec |= {"b": f"${{{rng.choice(READS)}}}", "c": [{"$if": rng.choice(CONDITIONS), "v": "-${xr.spec.id}"}, 2]}
    extras = [
        {"condition": rng.choice(CONDITIONS)},
        {"forEach": {"items": "xr.spec.zones"}},
        {"dependsOn": ["r0"]},
        {"connectionDetails": [{"name": name, "fromFieldPath": "status.id"}]},
    ]
    for extra in rng.sample(extras, rng.randint(0, 2)) if name != "r0" else ():
        made |= extra
    return made | {body: {"apiVersion": API_VERSION, "kind": "Thing", "spec": spec}}


def draw_composition(rng):
    header = {"apiVersion": rng.choice(sorted(HEADERS)), "kind": "Resources"}
    first = {
        "patchSets": [{"name": "shared", "patches": [patch("spec.id", "spec.a", **FORMAT)]}],
        "resources": [draw_template(rng, f"r{number}") for number in range(rng.randint(1, 4))],
        "status": {"value": f"${{{rng.choice(READS)}}}"},
    }
    mutation = {"fieldPath": rng.choice(["spec.a", "spec.rules[*].id"]), "value": "${xr.spec.size}"}
    second = {
        "resources": [{"name": "r0", "patches": [patch("spec.id", "spec.later")]}],
        "mutations": [mutation | {"onConflict": rng.choice(["Keep", "Override"])}],
    }
    steps = [step("function-patchwork", input=header | first), step("policy", input=header | second)]
    return composition(*steps[: rng.randint(1, 2)])


def documents(*values):
    return Source("drawn.yaml", to_yaml(values)).documents()


def flattened(value, path=()):
    if not value or not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf: found for key, each in items for leaf, found in flattened(each, (*path, key)).items()}


def run(drawn, live, *, tracing):
    pipeline = Pipeline(load_composition(drawn), functions=Functions(tracing=tracing))
    try:
        return pipeline.run(documents(xr(SPEC))[0], documents(*live))
    except FatalError as error:
        return str(error)


def check(drawn, outcome, seen):
    subjects = explain(outcome, Redactor([outcome], show=True))
    for name, obj in (outcome.resources | {"xr": {"status": outcome.composite["status"]}}).items():
        (subject,) = (each for each in subjects if each.name == name)
        assert {field.path: field.origin.value for field in subject.fields} == flattened(obj)
        for field in subject.fields:
            origin = field.origin
            seen[origin.cause] += 1
            # Both are what is left when nothing else accounts for a leaf.
            assert origin.cause != "function"
            assert origin.cause not in ("Crossplane", "composed metadata") or field.path[0] in ("metadata", "status")
            if origin.cause == "base" and field.path[-1] == "a":
                assert drawn.source.text.splitlines()[origin.location.line - 1].strip() == "a: 1"
    hidden = explain(outcome, Redactor([outcome]))
    assert all(each.fields or each.notes for each in hidden)
    assert all([as_json(hidden), as_graph(hidden), as_text(hidden, width=60, everything=True)])


def test_a_trace_changes_nothing_and_accounts_for_every_leaf():
    seen = Counter()
    for seed in range(SEEDS):
        rng = random.Random(seed)
        (drawn,), live = documents(draw_composition(rng)), []
        for chance in (1, 0.4, 0):
            plain, traced = (run(drawn, live, tracing=tracing) for tracing in (False, True))
            if isinstance(plain, str):
                assert traced == plain, f"seed {seed}"
                break
            assert vars(traced) | {"steps": []} == vars(plain) | {"steps": []}, f"seed {seed}"
            assert [each.response for _, each in traced.steps] == [each.response for _, each in plain.steps]
            check(drawn, traced, seen)
            status = {"status": {"id": "i-1", "conditions": [{"type": "Ready", "status": "True"}]}}
            live = [each | (status if rng.random() < chance else {}) for each in plain.resources.values()]
    causes = ("base", "template", "patch", "live value", "mutation", "status", "connection detail", "Crossplane")
    assert min(seen[cause] for cause in causes) >= 10, seen
