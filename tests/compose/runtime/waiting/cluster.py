"""A model of Crossplane, the API server's server-side apply, and a provider, around the real engine."""

import base64
import json

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.fn import FunctionRunner
from function.values.proto.structs import from_struct, to_struct
from tests.compose.harness import OURS, obj
from tests.compose.language import READY

CROSSPLANE, PROVIDER = "apiextensions.crossplane.io/composed/0a1b", "provider"
PROTECTED = "patchwork.fn.crossplane.io/protected"
WRAPPED_KIND = "Widget"
_KEYED_LIST = "f:ports"
_MOST_RECONCILES = 30
_RUNNER = FunctionRunner()


def flatten(value, at=()):
    """The leaves by their paths in a `fieldsV1`. A list is one leaf, but for `ports`, which is keyed by name."""
    if type(value) is dict and value:
        inner = {f"f:{key}": each for key, each in value.items()}
    elif at[-1:] == (_KEYED_LIST,) and value:
        inner = {"k:" + json.dumps({"name": each["name"]}): each for each in value}
    else:
        return {at: value}
    return {path: leaf for key, each in inner.items() for path, leaf in flatten(each, (*at, key)).items()}


def _tree(leaves):
    root = {}
    for path, leaf in sorted(leaves.items()):
        holder = root
        for key in path[:-1]:
            holder = holder.setdefault(key, {})
        holder[path[-1]] = {} if leaf == {} else leaf
    return root


def _object(tree):
    if type(tree) is not dict:
        return tree
    if any(key.startswith("k:") for key in tree):
        return [_object(each) for each in tree.values()]
    return {key[2:]: _object(each) for key, each in tree.items()}


def _stored(path, value=""):
    """The API server lists a Secret's `stringData` as owned, but stores it in `data`."""
    if path[0] == "f:stringData":
        return ("f:data", *path[1:]), base64.b64encode(value.encode()).decode()
    return path, value


class Live:
    """One object. A field goes when its last owner stops applying it, and one with no owner stays."""

    def __init__(self, name):
        self.name, self.fields, self.status = name, {}, None
        self.owned = {CROSSPLANE: set(), PROVIDER: set()}
        self.applied, self._entry = None, None

    def apply(self, resource):
        metadata = {"name": f"app-{self.name}"} | resource.get("metadata", {})
        metadata["annotations"] = metadata.get("annotations", {}) | {
            "crossplane.io/composition-resource-name": self.name
        }
        metadata["labels"] = metadata.get("labels", {}) | {"crossplane.io/composite": "app"}
        metadata["ownerReferences"] = [obj("XApp", name="app", uid="u-1", controller=True)]
        metadata.pop("generateName", None)
        applied = flatten(resource | {"metadata": metadata})
        if applied == self.applied:
            return
        for path in self.owned[CROSSPLANE] - applied.keys() - self.owned[PROVIDER]:
            self.fields.pop(_stored(path)[0], None)
        self.fields |= dict(_stored(path, value) for path, value in applied.items())
        self.applied, self.owned[CROSSPLANE], self._entry = applied, set(applied), None

    def provide(self):
        """What a provider writes. `defaults` it would write again, but the rest must never be lost."""
        missing = {path: value for path, value in (self.defaults | self.records).items() if path not in self.fields}
        if missing or not self.status:
            self.fields |= missing
            self.owned[PROVIDER] |= missing.keys()
            self.status, self._entry = {"id": f"id-{self.name}", "zones": ["a", "b"], **READY}, None

    defaults = flatten({"spec": {"lateInitialised": True, "ports": [{"name": "injected", "port": 1}]}})
    records = flatten(
        {
            "metadata": {
                "finalizers": ["provider"],
                "annotations": {
                    "crossplane.io/external-name": "chosen",
                    "crossplane.io/external-create-succeeded": "t",
                },
            }
        }
    )

    def lose_status(self):
        self.status, self._entry = None, None

    def lose_managed_fields(self):
        self.owned, self.applied, self._entry = {CROSSPLANE: set(), PROVIDER: set()}, None, None

    def authored(self):
        """The live fields that are not the provider's."""
        return {path: value for path, value in self.fields.items() if path not in self.defaults | self.records}

    def is_protected(self):
        return any(path[-1] == f"f:{PROTECTED}" for path in self.applied or self.fields)

    def entry(self):
        if self._entry is None:
            live = _object(_tree(self.fields))
            live["metadata"]["uid"] = f"u-{self.name}"
            live["metadata"]["managedFields"] = [
                {"manager": manager, "fieldsV1": _tree({path: {} for path in paths if len(path) > 1})}
                for manager, paths in self.owned.items()
                if paths
            ]
            self._entry = fnv1.Resource(resource=to_struct(live | ({"status": self.status} if self.status else {})))
        return self._entry


def wrap(desired):
    """Another function's step, which puts each Widget in a provider-kubernetes Object."""
    for each in desired.resources.values():
        if each.resource["kind"] == WRAPPED_KIND:
            wrapper = obj("Object", spec={"forProvider": {"manifest": from_struct(each.resource)}})
            each.resource.CopyFrom(to_struct(wrapper))


class Cluster:
    """One XR. Each step of `pipeline` is an input less its header, or a function that edits the desired state."""

    def __init__(self, pipeline, spec, objects=(), annotations=None):
        self.pipeline, self.spec, self.objects = pipeline, spec, list(objects)
        self.annotations, self.status, self.live = dict(annotations or {}), {}, {}
        self.stalled = set()
        """The resources that their provider does not get to."""
        self.composed = self.said = ""
        """The `Composed` message of the last reconcile, and the same with its warnings."""

    def applied(self):
        return {name: each.applied for name, each in self.live.items()}

    def reconcile(self):
        for name in self.live.keys() - self.stalled:
            self.live[name].provide()
        metadata = {"name": "app", "uid": "u-1", "annotations": self.annotations}
        request = fnv1.RunFunctionRequest()
        request.observed.composite.resource.update(obj("XApp", metadata=metadata, spec=self.spec, status=self.status))
        for name, each in self.live.items():
            request.observed.resources[name].CopyFrom(each.entry())
        warnings, composed = [], ""
        for step in self.pipeline:
            if callable(step):
                step(request.desired)
                continue
            response = self._call(step, request)
            warnings += [each.message for each in response.results]
            composed = next((each.message for each in response.conditions), composed)
            request.desired.CopyFrom(response.desired)
            request.context.CopyFrom(response.context)
        self.composed, self.said = composed, "\n".join([*warnings, composed])
        self.live = {name: self.live.get(name) or Live(name) for name in sorted(request.desired.resources)}
        for name, each in self.live.items():
            each.apply(from_struct(request.desired.resources[name].resource))
        self.status = from_struct(request.desired.composite.resource).get("status", {})

    def _call(self, step, request):
        request.input.Clear()
        request.input.update({"apiVersion": OURS, "kind": "Resources", **step})
        request.ClearField("extra_resources")
        while True:
            answer = _RUNNER.answer(request)
            if answer.crash:
                raise answer.crash
            response = answer.response
            fatal = [each.message for each in response.results if each.severity == fnv1.SEVERITY_FATAL]
            assert not fatal, fatal
            asked = response.requirements.extra_resources
            if set(asked) <= set(request.extra_resources):
                return response
            request.context.CopyFrom(response.context)
            for key, selector in asked.items():
                request.extra_resources[key].Clear()
                for each in self.objects:
                    if (each["kind"], each["metadata"]["name"]) == (selector.kind, selector.match_name):
                        request.extra_resources[key].items.add().resource.update(each)

    def settle(self, after_each=lambda: None):
        for _ in range(_MOST_RECONCILES):
            before = self.applied(), self.status
            self.reconcile()
            after_each()
            if before == (self.applied(), self.status):
                return self
        raise AssertionError("it never stops changing")
