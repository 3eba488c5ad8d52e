"""A small repository in which a test plants one mistake, in our language or in a Go template."""

from function.input.resources import OUR_HEADER
from tests.tools.manifests import API_VERSION, composition, parsed, step, xrd

TEXT = {"type": "string"}
AUTO_READY = step("function-auto-ready")


def definition(**fields):
    """A Crossplane 2 XRD with no required field."""
    found = xrd({"region": TEXT, "tier": {**TEXT, "enum": ["small", "large"]}, "team": TEXT} | fields, scope="Cluster")
    del found["spec"]["claimNames"]
    properties = found["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    properties["status"] = {"type": "object", "properties": {"id": TEXT}}
    return found | {"apiVersion": "apiextensions.crossplane.io/v2"}


def crd(for_provider, at_provider):
    def fields(**properties):
        return {"type": "object", "properties": properties}

    schema = fields(spec=fields(forProvider=fields(**for_provider)), status=fields(atProvider=fields(**at_provider)))
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.example.org"},
        "spec": {"group": "example.org", "names": {"kind": "Thing", "plural": "things"}, "versions": [version]},
    }


def resource(name, for_provider=None, **fields):
    body = {"apiVersion": API_VERSION, "kind": "Thing", "spec": {"forProvider": for_provider or {}}}
    return {"name": name, "template": body, **fields}


def in_our_language(*resources, **fields):
    given = {"apiVersion": OUR_HEADER, "kind": "Resources", "resources": list(resources), **fields}
    return composition(step("function-patchwork", input=given))


def document(name, for_provider=""):
    return f"""---
apiVersion: {API_VERSION}
kind: Thing
metadata:
  annotations:
    {{{{ setResourceNameAnnotation "{name}" }}}}
spec:
  forProvider:
    {for_provider or "{}"}
"""


def in_a_template(*parts, then=(AUTO_READY,)):
    text = "{{- $xr := .observed.composite.resource }}\n{{- $vpc := .observed.resources.vpc.resource }}\n" + "\n".join(
        parts
    )
    (header,) = parsed("{apiVersion: gotemplating.fn.crossplane.io/v1beta1, kind: GoTemplate, source: Inline}")
    return composition(step("function-go-templating", input=header | {"inline": {"template": text}}), *then)
