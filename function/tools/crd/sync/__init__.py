"""`patchwork crd sync`."""
