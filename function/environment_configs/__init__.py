"""The step of function-environment-configs: loads EnvironmentConfigs into the environment."""
