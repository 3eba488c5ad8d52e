"""What changing a Composition does to each XR. Start at `run.compare`."""
