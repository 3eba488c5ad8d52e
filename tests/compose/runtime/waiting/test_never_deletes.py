"""Whatever is absent for a moment, a resource that exists is desired, or the result is fatal.

Each seed draws an input, brings it up with all data present, and then takes data away at random.
"""

import random
from collections import Counter

from function.fn import FunctionRunner
from function.kube.objects import TEMPLATE_ANNOTATION
from tests.compose.harness import GO, OURS, obj, patch, template
from tests.compose.language import (
    READY,
    SECRET,
    config,
    each,
    from_expression,
    need,
    ref,
    res,
    step,
    stored,
    variables,
    with_status,
)

SEEDS, ABSENCES = 100, 5
DATA = {"on": True, "id": "x", "zones": ["a", "b"], "items": [{"name": "a", "on": True}, {"name": "b", "on": True}]}
SPEC = {"crossplane": {}, **DATA}
FALLBACKS = {"on": "false", "id": "'other'", "zones": "[]", "items": "[]"}
ROOTS = ["xr.spec", "xr.status", "environment.data", "context.data", "required.config.data", "required.many[0].data"]


class Input:
    def __init__(self, rng):
        self.rng, self.roots, self.variables = rng, list(ROOTS), {}
        self.header = rng.choice([GO, OURS])
        if self.header == GO:
            self.roots.append("observed.composite.resource.status")
        self.fields = {"condition": self.read("on")} if rng.random() < 0.25 else {}
        self.templates = [res("root", kind="Root")]
        self.roots += ["resources.root.status"] * 3
        for number in range(rng.randint(1, 4)):
            self.templates.append(self.resource(f"r{number}"))
        if rng.random() < 0.3:
            self.templates.append(template(name="earlier", base=None, condition=self.read("on"), **self.details("e")))
        self.fields["status"] = {"id": ref(self.read("id"))}
        self.fields["needs"] = [
            need(matchName=rng.choice(["x", ref("environment.?data.id.orValue('other')")])),
            need("many", matchLabels={"k": "v"}),
        ]
        self.fields["environment"] = {
            "environmentConfigs": [{"ref": {"name": "env"}}],
            "policy": {"resolution": "Optional"},
        }
        self.fields["variables"] = variables(**self.variables)
        rng.shuffle(self.templates)

    def read(self, field):
        root = self.rng.choice(self.roots)
        # A strict read of what cannot wait is mostly just fatal, which shows little.
        strict = self.rng.random() < (0.6 if root.startswith("re") else 0.1)
        optional = root.replace(".", ".?").replace("[", "[?")
        expression = f"{root}.{field}" if strict else f"{optional}.?{field}.orValue({FALLBACKS[field]})"
        while self.rng.random() < 0.3:
            name = f"v{len(self.variables)}"
            self.variables[name], expression = expression, f"variables.{name}"
        return expression

    def details(self, name):
        # Under the Go header only an expression keeps its published value.
        by_path = self.header == OURS and self.rng.random() < 0.5
        source = {"fromFieldPath": "status.id"} if by_path else {"expression": "self.status.id"}
        return {"connectionDetails": [{"name": name, **source}]}

    def resource(self, name):
        rng, read = self.rng, self.read
        shape = rng.choice(["plain", "plain", "renamed", "zones", "items"])
        if shape == "zones":
            made = each(read("zones"), name=name, **rng.choice([{}, {"resourceName": name + "-old-${item}"}]))
        elif shape == "items":
            made = each(read("items"), "item.name", name=name, condition=rng.choice(["item.on", "has(item.on)"]))
        else:
            made = res(name, **({"resourceName": f"{name}-{ref(read('id'))}"} if shape == "renamed" else {}))
        made["template"]["spec"] = {"id": ref(read("id")), "list": [{"$if": read("on"), "id": "a" + ref(read("id"))}]}
        extras = [
            {"condition": read("on")},
            {"dependsOn": [rng.choice(self.templates)["name"]]},
            {"allowDeletion": True},
            {"patches": [from_expression(read("id"), "spec.more[0]", condition=read("on"))]},
            {"patches": [patch("status.id", "spec.copy", required=True)]},
            {"patches": [patch("status.id", "data.id", type="ToEnvironmentFieldPath")]},
            {"readinessChecks": [{"type": "Expression", "expression": "self.status.on"}]},
            self.details(name),
        ]
        for extra in rng.sample(extras, rng.randint(0, 4)):
            made |= extra
        self.roots.append(f"resources.{name}.status" if shape in ("plain", "renamed") else f"resources.{name}.a.status")
        return made

    def run(self, runner, live, thin):
        """`thin` gives what is left of some data."""
        objects = [stored("x", thin(DATA), labels={"k": "v"}), config("env", thin({"data": DATA}))]
        return step(
            *self.templates,
            **self.fields,
            header=self.header,
            runner=runner,
            modern=self.rng.random() < 0.5,
            xr=with_status(thin(DATA), SPEC),
            context=thin({"data": DATA}),
            cluster=[found for found in objects if thin({"exists": True})],
            desired={"earlier": obj("Earlier")},
            observed={name: resource | thin({"status": DATA | READY}) for name, resource in live.items()},
        )

    def protected(self, live):
        allowed = {made["name"] for made in self.templates if made.get("allowDeletion")}
        annotations = {name: resource.get("metadata", {}).get("annotations", {}) for name, resource in live.items()}
        names = {name for name in live if annotations[name].get(TEMPLATE_ANNOTATION, name) not in allowed}
        # Each key is named after its template. The Secret may go with the last resource that it has a key from.
        if SECRET in live and live[SECRET]["data"].keys() <= allowed:
            names.discard(SECRET)
        return names


def thinned(rng, value, chance):
    if type(value) is dict:
        return {key: thinned(rng, inner, chance) for key, inner in value.items() if rng.random() > chance}
    return [thinned(rng, item, chance) for item in value if rng.random() > chance] if type(value) is list else value


def test_no_absence_deletes_a_resource():
    seen, runner = Counter(), FunctionRunner()
    for seed in range(SEEDS):
        rng = random.Random(seed)
        drawn, live = Input(rng), {}
        while not (out := drawn.run(runner, live, dict)).fatal and out.resources.keys() - live.keys():
            live = out.resources
        assert "invalid input" not in (out.fatal or ""), f"seed {seed}"
        for _ in range(ABSENCES):
            chance = rng.choice([0.05, 0.2, 0.5, 1])
            out = drawn.run(runner, live, lambda value, rng=rng, chance=chance: thinned(rng, value, chance))
            if out.fatal:
                assert "waits for" not in out.fatal, f"seed {seed}"
                continue
            assert drawn.protected(live) <= out.resources.keys(), f"seed {seed}"
            seen["loop kept"] += any("as last applied" in each.message for each in out.conditions.values())
            seen["kept"] += any("is kept" in warning for warning in out.warnings)
            seen["secret"] += SECRET in live
            seen["deleted"] += bool(live.keys() - out.resources.keys())
    # The inputs must reach each way out, or the property holds for nothing.
    assert min(seen[way] for way in ("loop kept", "kept", "secret", "deleted")) >= 10, seen
