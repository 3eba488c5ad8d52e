"""Prunes, defaults and validates a value under a schema, as a Kubernetes API server does. Start at `admit`."""
