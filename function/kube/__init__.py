"""What we know of Kubernetes and Crossplane objects."""
