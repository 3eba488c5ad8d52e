"""OpenAPI schemas, as Kubernetes and Crossplane use them."""
