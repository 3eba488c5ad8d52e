"""A compiled input: immutable data, shared by every request with that input, and walked by the tools."""
