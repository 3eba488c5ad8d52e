"""Plays the API server and the providers between two reconciles."""
