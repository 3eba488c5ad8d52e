"""Working out the type of an expression, and what it needs, without running it."""
