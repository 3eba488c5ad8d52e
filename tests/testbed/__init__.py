"""Real programs for tests: Patchwork's server, Kubernetes and Crossplane. See docs/contributing/testing.md."""
