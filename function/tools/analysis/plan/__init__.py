"""Checks a `Resources` step by walking its Plan. Start at `step`."""
