"""Real programs for tests to run against: Patchwork's server, Kubernetes and Crossplane. See docs/testing.md."""
