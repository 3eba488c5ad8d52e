"""Where a Kubernetes object has its type and identity."""

from function.values.document import Readable
from function.values.fieldpath import FieldPath

API_VERSION = FieldPath.of("apiVersion")
KIND = FieldPath.of("kind")
METADATA = FieldPath.of("metadata")
STATUS = FieldPath.of("status")
NAME = METADATA.child("name")
NAMESPACE = METADATA.child("namespace")
LABELS = METADATA.child("labels")
ANNOTATIONS = METADATA.child("annotations")
TEMPLATE_ANNOTATION = "patchwork.fn.crossplane.io/template"
"""On a resource with `forEach` or `resourceName`: its template's name."""
TEMPLATE = ANNOTATIONS.child(TEMPLATE_ANNOTATION)
PROTECTED = ANNOTATIONS.child("patchwork.fn.crossplane.io/protected")
"""On a resource: "true" if it is kept when nothing desires it."""
ALLOW_DELETION = ANNOTATIONS.child("patchwork.fn.crossplane.io/allow-deletion")
"""On an XR: globs of the protected resources that may be deleted, with commas between them."""


def type_mistake(api_version: object, kind: object) -> str:
    """Why Kubernetes could not read an object of this type; empty if it could."""
    if not kind or not isinstance(kind, str):
        return "has no kind"
    if isinstance(api_version, str) and api_version.count("/") > 1:
        return 'has an apiVersion with more than one "/"'
    return ""


def is_untyped(document: Readable) -> bool:
    """Whether Kubernetes finds no group, version or kind in it. A malformed apiVersion hides the kind too."""
    api_version = document.text(API_VERSION)
    return api_version.count("/") > 1 or (api_version in ("", "/") and not document.text(KIND))


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]
