"""`patchwork check`: finding the mistakes in a Composition without an XR."""
