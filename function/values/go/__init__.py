"""Go's ways of printing and parsing values, which function-patch-and-transform's results depend on."""
