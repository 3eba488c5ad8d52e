"""`patchwork explain`: why each field has its value, and why the others are missing."""
