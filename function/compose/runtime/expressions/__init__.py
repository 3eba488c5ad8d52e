"""What expressions can read, and evaluating them."""
