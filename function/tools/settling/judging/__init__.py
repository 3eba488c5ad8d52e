"""What a settled XR, and the mishaps played on it, show to be wrong with a Composition."""
