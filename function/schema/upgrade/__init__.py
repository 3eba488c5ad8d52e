"""Whether one CRD or XRD can safely replace another. Start at `compare`."""
