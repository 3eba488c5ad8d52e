"""Runs a Composition's pipeline as Crossplane 2.4 does, without a cluster. Start at `runner.Pipeline`."""
