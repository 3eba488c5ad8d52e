"""The labels, annotations and context keys that Crossplane gives a meaning to."""

from function.kube.objects import ANNOTATIONS, LABELS, NAME
from function.values.document import ABSENT, Readable
from function.values.fieldpath import FieldPath

NAME_PREFIX = "crossplane.io/composite"
CLAIM_LABELS = CLAIM_NAME, CLAIM_NAMESPACE = "crossplane.io/claim-name", "crossplane.io/claim-namespace"
RESOURCE_NAME = "crossplane.io/composition-resource-name"
EXTERNAL_NAME = ANNOTATIONS.child("crossplane.io/external-name")

ENVIRONMENT_KEY = "apiextensions.crossplane.io/environment"
ENVIRONMENT_TYPE = {"apiVersion": "internal.crossplane.io/v1alpha1", "kind": "Environment"}

SYSTEM_CONDITIONS = ("Ready", "Synced", "Healthy", "UpToDate", "Responsive")
"""Crossplane ignores a function that sets one of these."""
COMPOSED_CONDITION = "Composed"
"""Ours."""

_MACHINERY = FieldPath.of("spec", "crossplane")


def is_modern(xr: Readable) -> bool:
    """Whether it is of the kind that Crossplane 2 brought, with no claim and no connection details of its own."""
    return xr.peek(_MACHINERY) is not ABSENT


def owner_labels(xr: Readable) -> dict[str, str]:
    """Labels that Crossplane gives the XR's resources. A claim's are the same under any XR that it is bound to."""
    of_claim = {label: xr.text(LABELS.child(label)) for label in CLAIM_LABELS}
    return of_claim if all(of_claim.values()) else {NAME_PREFIX: xr.text(LABELS.child(NAME_PREFIX)) or xr.text(NAME)}
