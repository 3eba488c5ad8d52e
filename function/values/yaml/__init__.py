"""JSON values to and from YAML, as Kubernetes reads and writes it."""
