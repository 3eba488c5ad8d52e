"""Finds the schema of a kind among the user's files, and follows field paths through it."""
