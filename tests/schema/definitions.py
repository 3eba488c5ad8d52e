"""XRDs that use everything which Crossplane carries into a CRD, or drops on the way."""

RULES = [{"rule": "self == self", "message": "never"}]
SCHEMA = {
    "type": "object",
    "description": "An app.",
    "required": ["status"],
    "x-kubernetes-validations": RULES,
    "properties": {
        "extra": {"type": "string"},
        "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 20, "pattern": "^a"}}},
        "spec": {
            "type": "object",
            "description": "What to run.",
            "default": {},
            "required": ["size"],
            "oneOf": [{"required": ["size"]}, {"required": ["tags"]}],
            "anyOf": [{"required": ["size"]}],
            "x-kubernetes-preserve-unknown-fields": True,
            "x-kubernetes-validations": RULES,
            "properties": {
                "size": {"type": "integer", "Minimum": 0, "default": 0, "nullable": False, "unheardOf": 1},
                "tags": {"type": "object", "additionalProperties": {"Type": "string"}, "properties": {}},
                "zones": {"type": "array", "items": {"type": "string", "enum": ["a"], "description": ""}},
                "free": {"type": "object", "additionalProperties": True, "required": [], "default": None},
                "blank": None,
                "compositionRef": {"type": "string"},
            },
        },
        "status": {
            "type": "object",
            "required": ["url"],
            "x-kubernetes-preserve-unknown-fields": True,
            "properties": {"url": {"type": "string"}, "conditions": {"type": "string"}},
        },
    },
}
CLAIM = {"kind": "App", "plural": "apps", "shortNames": ["ap"]}


def xrd(version="v1", **spec):
    return {
        "apiVersion": f"apiextensions.crossplane.io/{version}",
        "kind": "CompositeResourceDefinition",
        "metadata": {"name": "xapps.example.org", "labels": {"a": "1", "b": "1"}, "annotations": {"lost": "1"}},
        "spec": {
            "group": "example.org",
            "names": {"kind": "XApp", "plural": "xapps", "singular": "xapp", "categories": ["shop"]},
            "metadata": {"labels": {"b": "2"}, "annotations": {"kept": "1"}},
            "conversion": {"strategy": "None"},
            "versions": [
                {
                    "name": "v1",
                    "served": True,
                    "referenceable": True,
                    "schema": {"openAPIV3Schema": SCHEMA},
                    "additionalPrinterColumns": [
                        {"name": "URL", "type": "string", "jsonPath": ".status.url", "priority": 0}
                    ],
                    "subresources": {"scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.n"}},
                },
                {"name": "v0", "deprecated": True, "deprecationWarning": "Use v1.", "schema": {"openAPIV3Schema": {}}},
            ],
        }
        | spec,
    }
