"""`patchwork render`."""
