"""Terse builders of the CRDs and XRDs that the tests of an upgrade compare."""

INT = {"type": "integer"}
TEXT = {"type": "string"}
OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def struct(**fields):
    return {"type": "object", "properties": fields}


def listing(items):
    return {"type": "array", "items": items}


def version(name="v1", *, served=True, storage=True, schema=None):
    schema = {"openAPIV3Schema": schema or struct(spec=OPEN)}
    return {"name": name, "served": served, "storage": storage, "schema": schema}


def with_spec(**fields):
    return version(schema=struct(spec=struct(**fields)))


def crd(*versions, **spec):
    names = {"kind": "Table", "plural": "tables"}
    spec = {
        "group": "example.org",
        "scope": "Namespaced",
        "names": names,
        "versions": [*versions] or [version()],
    } | spec
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{spec['names']['plural']}.{spec['group']}"},
        "spec": {key: value for key, value in spec.items() if value is not None},
    }


def xrd(*versions, header="v2", **spec):
    renamed = [
        {"referenceable" if key == "storage" else key: value for key, value in each.items()}
        for each in versions or [version()]
    ]
    kind = {"apiVersion": f"apiextensions.crossplane.io/{header}", "kind": "CompositeResourceDefinition"}
    return crd(*renamed, **{"scope": None} | spec) | kind
