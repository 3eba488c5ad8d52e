"""Finds the schema of a kind, in files, in a cluster or built in, and follows field paths through it."""
