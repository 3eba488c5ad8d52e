"""Serving the function over gRPC, with its metrics and health."""
