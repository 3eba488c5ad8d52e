"""`patchwork schema`, and the other files that are made from the input's models."""
