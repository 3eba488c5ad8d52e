"""What happens to fields and resources while a value that they need is absent."""
