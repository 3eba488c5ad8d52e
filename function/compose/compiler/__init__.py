"""From an input to a Plan. Only this package knows the two headers. Start at `compile`."""
