"""`patchwork crd generate`."""
