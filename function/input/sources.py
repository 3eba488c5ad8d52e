"""Data from outside the XR: required resources, and the environment."""

from function.input.model import Cel, Model, Whole, field, items
from function.input.observations import ReadinessCheck
from function.input.patches import SOURCE_POLICIES, Patch
from function.values import Json

SOURCE_TYPES = ("Reference", "Selector")
SELECTOR_MODES = ("Single", "Multiple")
LABEL_TYPES = ("FromCompositeFieldPath", "FromEnvironmentFieldPath", "Value")


class RequiredResource(Model):
    """An object that Crossplane fetches, for expressions to read as `required.NAME`. Strings may use `${}`."""

    always_required = ("name", "apiVersion", "kind")

    name: str = field("What expressions call it.", "")
    api_version: str = field("Its apiVersion.", "")
    kind: str = field("Its kind.", "")
    match_name: str | None = field("Selects one object.")
    match_labels: dict[str, str] | None = field("Selects a list of objects, sorted by namespace and name.")
    min_match: Whole | None = field("For matchLabels: reading the list waits until it has this many objects.")
    condition: Cel | None = field("An expression. When it is false nothing is fetched, and `required.?NAME` is empty.")
    readiness_checks: list[ReadinessCheck] = items("Reading it waits until each object that is found passes them.")
    namespace: str | None = field(
        "Unless given, a namespaced XR's own. Such an XR may read another only if it is written out, and a "
        'cluster-scoped kind with `""`.'
    )


class ConfigReference(Model):
    """An EnvironmentConfig, by name."""

    always_required = ("name",)

    name: str = field("Its name.", "")


class ConfigLabel(Model):
    """A label that an EnvironmentConfig must have."""

    always_required = ("key",)

    key: str = field("The label's key.", "")
    type: str = field("Where its value comes from.", "FromCompositeFieldPath", choices=LABEL_TYPES)
    value_from_field_path: str | None = field(
        "The field of the XR or, for FromEnvironmentFieldPath, of the environment before any config is merged."
    )
    from_field_path_policy: str = field(
        "With Optional, the label is left out when the field is absent.", "Required", choices=SOURCE_POLICIES
    )
    value: str | None = field("The value, for Value.")


class ConfigSelector(Model):
    """EnvironmentConfigs, by label. With no labels left, it selects nothing."""

    mode: str = field("Whether exactly one must match.", "Single", choices=SELECTOR_MODES)
    match_labels: list[ConfigLabel] = items("The labels.")
    min_match: Whole | None = field("For Multiple: fewer matches are fatal.")
    max_match: Whole | None = field("For Multiple: only the first so many are used.")
    sort_by_field_path: str = field("For Multiple: the order in which they are merged.", "metadata.name")


class EnvironmentConfig(Model):
    """Selects EnvironmentConfigs, again on every reconcile."""

    type: str = field("How they are selected.", "Reference", choices=SOURCE_TYPES)
    ref: ConfigReference | None = field("For Reference.")
    selector: ConfigSelector | None = field("For Selector.")
    to_field_path: str | None = field("Where in the environment their `data` goes. Unless given, at the top.")


class EnvironmentPolicy(Model):
    """What to do about an EnvironmentConfig that is missing."""

    resolution: str = field("With Required, a missing one is fatal.", "Required", choices=SOURCE_POLICIES)
    resolve: str | None = field(
        "Has no effect: configs are selected again on every reconcile.", choices=("Always", "IfNotPresent")
    )


class Environment(Model):
    """The environment: data that the steps of a pipeline share."""

    default_data: dict[str, Json] | None = field("What the environment holds unless something else sets it.")
    environment_configs: list[EnvironmentConfig] = items("Their `data` is merged in, in order. The last wins.")
    policy: EnvironmentPolicy | None = field("For `environmentConfigs`.")
    patches: list[Patch] = items("Patches between the XR and the environment. They run before any resource's.")
