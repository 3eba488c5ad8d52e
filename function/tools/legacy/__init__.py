"""Converts a legacy Composition to a pipeline, in memory. Start at `convert`."""
