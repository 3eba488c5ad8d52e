"""`patchwork crd check`."""
