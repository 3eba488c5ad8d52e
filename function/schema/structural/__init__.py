"""Turns any JSON Schema into the structural form that a CRD needs. Start at `normalise`."""
