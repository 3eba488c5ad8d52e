"""Functions that run outside this process: at a Development address, or in a container that we start."""
