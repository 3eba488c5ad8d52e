"""The first stage: fetching required resources, and building the environment."""
