"""Patchwork: a Crossplane composition function, and the tools around it."""
