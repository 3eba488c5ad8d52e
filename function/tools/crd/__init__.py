"""The other half of an API: generating, checking and syncing CRDs and XRDs."""
