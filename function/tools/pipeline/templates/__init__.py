"""What the trace of a Go template tells: what it wrote, what it read, and what it misprinted."""
