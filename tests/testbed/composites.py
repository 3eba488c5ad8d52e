"""Fresh API types for one test, so that tests can share a control plane without meeting."""

import itertools

from tests.testbed.kubernetes import manifest

FUNCTION_NAME = "function-patchwork"
RESOURCE_NAME = "crossplane.io/composition-resource-name"

OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
# Crossplane closes an XR's status to all but the fields named, so tests write under status.outputs.
STATUS = {**OPEN, "properties": {"outputs": OPEN}}
SCHEMA = {"openAPIV3Schema": {"type": "object", "properties": {"spec": OPEN, "status": STATUS}}}

# What a provider writes in the status of a resource that is ready.
AVAILABLE = {
    "conditions": [
        {"type": "Ready", "status": "True", "reason": "Available", "lastTransitionTime": "2024-01-01T00:00:00Z"}
    ]
}

_numbers = itertools.count(1)


def definition(api_version, definition_kind, kind, **version):
    """A CRD or XRD of a namespaced kind that takes any spec, in a group of its own."""
    group = f"test-{next(_numbers)}.example.org"
    plural = f"{kind.lower()}s"
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": kind, "plural": plural},
        "versions": [{"name": "v1", "served": True, "schema": SCHEMA, **version}],
    }
    defined = {"apiVersion": f"{group}/v1", "kind": kind}
    return manifest(api_version, definition_kind, f"{plural}.{group}", spec=spec), defined


def define_managed(client, kind):
    crd, defined = definition(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", kind, storage=True, subresources={"status": {}}
    )
    client.wait_condition(client.apply(crd), "Established")
    return defined


class CompositeType:
    """An XRD, its Composition, and a namespace for its XRs. `type` is their apiVersion and kind."""

    def __init__(self, client, inputs, *, claimed=False):
        self._client = client
        self.xrd, self.type = definition(
            "apiextensions.crossplane.io/v2", "CompositeResourceDefinition", "App", referenceable=True
        )
        self._created_kind = "AppClaim" if claimed else "App"
        if claimed:
            self.xrd["apiVersion"] = "apiextensions.crossplane.io/v1"
            self.xrd["spec"] |= {"scope": "LegacyCluster", "claimNames": {"kind": "AppClaim", "plural": "appclaims"}}
        self.namespace = self.xrd["spec"]["group"].partition(".")[0]
        client.apply(manifest("v1", "Namespace", self.namespace))
        client.apply(self.xrd)
        self.compose_with(*inputs)
        client.wait_condition(self.xrd, "Established")

    def compose_with(self, *inputs):
        """Replace the Composition's pipeline. Existing XRs follow."""
        pipeline = [
            {"step": f"step-{number}", "functionRef": {"name": FUNCTION_NAME}, "input": step_input}
            for number, step_input in enumerate(inputs, 1)
        ]
        spec = {"compositeTypeRef": self.type, "mode": "Pipeline", "pipeline": pipeline}
        composition = manifest("apiextensions.crossplane.io/v1", "Composition", self.namespace, spec=spec)
        generation = self._client.apply(composition)["metadata"]["generation"]
        # An XR that finds no revision backs off before it looks again.
        self._client.wait_until(
            f"revision {generation} of the Composition",
            lambda: self._client.list(
                composition["apiVersion"],
                "CompositionRevision",
                labels=f"crossplane.io/composition-name={self.namespace}",
            ),
            lambda revisions: any(revision["spec"]["revision"] >= generation for revision in revisions),
        )

    def create(self, name, spec=None):
        """A new XR, or claim."""
        xr = manifest(self.type["apiVersion"], self._created_kind, name, self.namespace, spec=spec or {})
        return self._client.apply(xr)

    def xr_of(self, claim):
        bound = self._client.wait_for(claim, "to have an XR", lambda live: live["spec"]["resourceRef"])
        return manifest(self.type["apiVersion"], self.type["kind"], bound["spec"]["resourceRef"]["name"])

    def resources(self, xr):
        """The live objects that the XR refers to now, by their names in the Composition."""
        spec = self._client.get(xr)["spec"]
        references = spec.get("crossplane", spec).get("resourceRefs", [])
        objects = [
            self._client.get(manifest(each["apiVersion"], each["kind"], each["name"], self.namespace))
            for each in references
        ]
        return {obj["metadata"]["annotations"][RESOURCE_NAME]: obj for obj in objects if obj}

    def wait_resources(self, xr, *names):
        """Return `resources(xr)` once it has exactly these names."""
        __tracebackhide__ = True
        what = f"{xr['metadata']['name']} to compose {', '.join(names) or 'nothing'}"
        seen = self._client.wait_until(
            what,
            lambda: {"xr": self._client.get(xr), "resources": self.resources(xr)},
            lambda seen: set(seen["resources"]) == set(names),
        )
        return seen["resources"]
