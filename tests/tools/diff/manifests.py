"""Small manifests for the tests of diff."""

from function.input.resources import OUR_HEADER

TYPE = {"apiVersion": "example.org/v1", "kind": "App"}


def composition(*templates, header=OUR_HEADER, **settings):
    given = {"apiVersion": header, "kind": "Resources", "resources": list(templates), **settings}
    return with_spec(mode="Pipeline", pipeline=[{"step": "one", "functionRef": {"name": "fn"}, "input": given}])


def with_spec(**spec):
    header = {"apiVersion": "apiextensions.crossplane.io/v1", "kind": "Composition", "metadata": {"name": "apps"}}
    return header | {"spec": {"compositeTypeRef": TYPE, **spec}}


def template(name="db", kind="Database", version="sql.example.org/v1", spec=None, **settings):
    return {"name": name, "template": {"apiVersion": version, "kind": kind, "spec": spec or {}}, **settings}


def xr(name="shop", **spec):
    return {**TYPE, "metadata": {"name": name}, "spec": spec}


def live(name, owner, kind="Database", labels=None, **fields):
    metadata = {
        "name": f"{owner}-{name}",
        "labels": labels or {},
        "annotations": {"crossplane.io/composition-resource-name": name},
        "ownerReferences": [{**TYPE, "name": owner, "uid": f"uid-{owner}", "controller": True}],
    }
    return {"apiVersion": "sql.example.org/v1", "kind": kind, "metadata": metadata, **fields}


def xrd(scope, **spec):
    versions = [
        {"name": "v1", "served": True, "referenceable": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    ]
    names = {"group": "example.org", "names": {"kind": "App", "plural": "apps"}}
    header = {"apiVersion": "apiextensions.crossplane.io/v2", "kind": "CompositeResourceDefinition"}
    return header | {
        "metadata": {"name": "apps.example.org"},
        "spec": names | {"scope": scope, "versions": versions} | spec,
    }
