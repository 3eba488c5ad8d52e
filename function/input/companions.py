"""The inputs of function-auto-ready and function-environment-configs."""

from function.input.model import Model, field, items
from function.input.sources import EnvironmentConfig
from function.values import Json


class _Input(Model):
    api_version: str = field("Its group decides the kind of step.", "")
    kind: str = field("Input.", "")
    metadata: dict[str, Json] | None = field("Nothing reads it.")


class AutoReadyInput(_Input):
    ttl: str = field(
        "The longest time until the next reconcile, such as `5m`, and how long Crossplane may cache the response.", ""
    )
    cel_health_check_customization: dict[str, str | None] | None = field("Has no effect.")
    cel_health_check_customization_from: str | None = field("Has no effect.")


class ConfigsPolicy(Model):
    resolution: str = field("With Optional, a Reference may be missing.", "Required")


class ConfigsSpec(Model):
    default_data: dict[str, Json] | None = field("What the environment holds unless something else sets it.")
    environment_configs: list[EnvironmentConfig] = items("Their `data` is merged in, in order. The last wins.")
    policy: ConfigsPolicy | None = field("For `environmentConfigs`.")


class EnvironmentConfigsInput(_Input):
    spec: ConfigsSpec | None = field("What to load.")
