"""Finds the mistakes in one Composition without running it, for `check` and `migrate`. Start at `composition`."""
