"""Reading and writing manifests as Kubernetes does. Every tool reads through `documents.Reader`."""
