"""Generated pipelines come through mishaps and edits. For a longer run, set PATCHWORK_SEEDS=500."""

import copy
import os
import random
from collections import Counter

from tests.compose.harness import obj, patch
from tests.compose.language import from_expression, need, ref, stored
from tests.compose.runtime.waiting.cluster import PROTECTED, WRAPPED_KIND, wrap
from tests.compose.runtime.waiting.mishaps import ALLOW_DELETION, Player

SEEDS, TURNS = int(os.environ.get("PATCHWORK_SEEDS", "60")), 5
SPECS = [
    {"crossplane": {}, "id": identifier, "zones": zones, "on": on}
    for identifier, zones, on in [("x", ["a", "b"], True), ("y", ["b", "c"], True), ("x", ["a"], False)]
]
OBJECTS = [stored("config", {"id": "z", "zones": ["a", "c"]})]
APPEND = {"policy": {"toFieldPath": "ForceMergeObjectsAppendArrays"}}


class Pipeline:
    """Each template reads only what those drawn before it give, so a new XR comes up."""

    def __init__(self, rng):
        self.rng, self.count = rng, 0
        self.shared = ["xr.spec"]
        """Maps with `id` and `zones` that any later template can read."""
        self.patchable, self.leaves = [], []
        self.steps = [self.step() for _ in range(rng.randint(1, 3))]
        if rng.random() < 0.5:
            self.steps.append(wrap)
        if rng.random() < 0.3:
            protect = {"match": {"kind": "Disk"}, "fieldPath": f"metadata.annotations[{PROTECTED}]", "value": "true"}
            self.steps.append({"mutations": [protect]})

    def step(self):
        rng = self.rng
        self.fields, self.local, self.loops, self.templates = {"variables": []}, [], [], []
        if rng.random() < 0.4:
            self.fields["required"] = [need()]
            self.local.append("required.config.data")
        if rng.random() < 0.15 and not self.patchable:
            self.fields["condition"] = f"{self.read('id')} != ''"
        earlier = list(self.patchable)
        for _ in range(rng.randint(1, 3)):
            self.templates.append(self.template())
        for name in rng.sample(earlier, min(len(earlier), rng.randint(0, 2))):
            self.templates.append({"name": name, "patches": [self.appending()]})
        if rng.random() < 0.3:
            path = rng.choice([f"metadata.labels[m{self.count}]", f"metadata.annotations[m{self.count}]"])
            own = {"name": self.templates[0]["name"] + "*"}
            self.fields["mutations"] = [{"match": own, "fieldPath": path, "value": ref(self.read("id", self.before))}]
        return self.fields | {"resources": self.templates}

    def read(self, field, roots=None):
        expression = f"{self.rng.choice(roots or self.shared + self.local * 2)}.{field}"
        if self.rng.random() < 0.15 and not expression.startswith("environment"):
            name = f"v{len(self.fields['variables'])}"
            self.fields["variables"].append({"name": name, "expression": expression})
            return f"variables.{name}"
        return expression

    def appending(self):
        return from_expression(f"[{{'from': {self.read('id')}, 'by': {self.count}}}]", "spec.rules", **APPEND)

    def optional_reads(self):
        keys = [each.partition(".")[2] for each in self.shared if each.startswith("environment")]
        return [patch(f"{key}.id", f"spec.{key}", type="FromEnvironmentFieldPath") for key in keys]

    def template(self):
        rng, read, name = self.rng, self.read, f"r{self.count}"
        self.count += 1
        if not self.templates:
            self.before = self.shared + self.local
        made = {"name": name, "template": self.body(), "patches": []}
        shape = rng.choice(["plain", "plain", "loop", "loop", "conditional", "named", "optional loop"])
        if shape == "loop":
            made["forEach"] = {"items": rng.choice([read("zones"), *self.loops * 2])}
        elif shape == "optional loop":
            made["forEach"] = {"items": rng.choice(self.shared + self.local).replace(".", ".?") + ".?zones"}
        elif shape == "conditional":
            made["condition"] = rng.choice(["xr.spec.on", f"{read('id')} != 'y'"])
        elif shape == "named":
            made["resourceName"] = f"{name}-{ref(read('id'))}"
        if shape != "optional loop" and rng.random() < 0.6:
            made["allowDeletion"] = True
        extras = [{"protect": True}, {"connectionDetails": [{"name": name, "expression": "self.status.id"}]}]
        if self.templates:
            extras.append({"dependsOn": [rng.choice(self.templates)["name"]]})
        if "spec" in made["template"]:
            extras += [{"patches": [self.appending()]}, {"patches": self.optional_reads()}]
        for extra in rng.sample(extras, rng.randint(0, 2)):
            made |= extra
        if shape == "plain":
            self.publish(made)
        elif "forEach" in made and rng.random() < 0.7:
            self.loops.append(f"resources.{name}")
        else:
            self.leaves.append(name)
        return made

    def body(self):
        kind, value = self.rng.choice(["Disk", "Disk", "Host", WRAPPED_KIND, "Secret"]), ref(self.read("id"))
        if kind == "Secret":
            return obj(kind, "v1", stringData={"fixed": "a", "read": value})
        parts = [{"id": value}, {"rules": [{"from": value}]}, {"ports": [{"name": "http", "to": value}]}]
        return obj(kind, spec={"forProvider": {"size": 1}, **self.rng.choice(parts)})

    def publish(self, made):
        name = made["name"]
        self.local.append(f"resources.{name}.status")
        if "spec" in made["template"]:
            self.patchable.append(name)
        way = self.rng.choice(["environment", "status patch", "status", None])
        if way == "status":
            self.fields.setdefault("status", {})[name] = {
                field: ref(f"resources.{name}.status.{field}") for field in ("id", "zones")
            }
        elif way:
            kind, to = (
                ("ToEnvironmentFieldPath", name) if way == "environment" else ("ToCompositeFieldPath", f"status.{name}")
            )
            made["patches"] += [patch(f"status.{field}", f"{to}.{field}", type=kind) for field in ("id", "zones")]
        if way:
            self.shared.append(f"environment.{name}" if way == "environment" else f"xr.status.{name}")

    def remove_or_put_back(self, cluster):
        """Of the templates that nothing reads."""
        gone = {name for name in self.leaves if self.rng.random() < 0.5}
        cluster.pipeline = copy.deepcopy(self.steps)
        for step in cluster.pipeline:
            if not callable(step) and "resources" in step:
                step["resources"] = [each for each in step["resources"] if each["name"] not in gone]
                step.setdefault("mutations", [{"match": {"kind": "None"}, "fieldPath": "spec.a", "value": 1}])
                for each in step["resources"]:
                    each["dependsOn"] = [name for name in each.get("dependsOn", []) if name not in gone]
        return f"the Composition lacks {sorted(gone)}"

    def toggle_protect(self, cluster):
        cluster.pipeline = copy.deepcopy(cluster.pipeline)
        templates = [each for step in cluster.pipeline if not callable(step) for each in step.get("resources", [])]
        chosen = [each for each in templates if "template" in each and self.rng.random() < 0.5]
        for each in chosen:
            each["protect"] = not each.get("protect")
        return f"protect is toggled on {[each['name'] for each in chosen]}"


def release_or_stop(cluster):
    if cluster.annotations.pop(ALLOW_DELETION, None):
        return "nothing is released"
    cluster.annotations[ALLOW_DELETION] = "r*"
    return "all are released"


def play(seed):
    rng = random.Random(seed)
    drawn = Pipeline(rng)
    try:
        edits = [drawn.remove_or_put_back, drawn.toggle_protect, release_or_stop]
        player = Player(rng, drawn.steps, SPECS, OBJECTS, edits)
        player.play(TURNS)
    except AssertionError as error:
        error.add_note(f"seed {seed}: {drawn.steps}")
        raise
    return player.seen


def test_nothing_is_lost_and_the_xr_ends_as_a_new_one_would():
    seen = sum(map(play, range(SEEDS)), Counter())
    # The pipelines must reach each outcome, or the property holds for nothing.
    assert min(seen[each] for each in ("waits for", "as last applied", "is kept", "protected", "deleted")) >= 3, seen
