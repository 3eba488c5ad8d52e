"""The step of function-auto-ready: marks composed resources as ready."""
