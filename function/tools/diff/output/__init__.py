"""The reports of `patchwork diff`."""
