"""What runs on a laptop: reading files, and running a pipeline without a cluster."""
