"""Splits a Composition's inputs into parts whose text can be compared. Start at `outlines`."""
