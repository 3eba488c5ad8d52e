"""Talks to a real cluster. It needs the `cluster` extra."""
