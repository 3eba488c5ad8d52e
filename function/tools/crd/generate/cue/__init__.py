"""Reads kinds from CUE. Start at `package`."""
