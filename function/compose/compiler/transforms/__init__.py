"""Compiles each transform into an operation on one value. Start at `chain`."""
