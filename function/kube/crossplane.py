"""The labels, annotations and context keys that Crossplane gives a meaning to."""

from function.kube.objects import ANNOTATIONS

NAME_PREFIX = "crossplane.io/composite"
CLAIM_LABELS = CLAIM_NAME, CLAIM_NAMESPACE = "crossplane.io/claim-name", "crossplane.io/claim-namespace"
RESOURCE_NAME = "crossplane.io/composition-resource-name"
EXTERNAL_NAME = ANNOTATIONS.child("crossplane.io/external-name")

ENVIRONMENT_KEY = "apiextensions.crossplane.io/environment"
ENVIRONMENT_TYPE = {"apiVersion": "internal.crossplane.io/v1alpha1", "kind": "Environment"}
