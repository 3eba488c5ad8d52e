"""What is read from an observed resource: its readiness, and connection details."""

from function.input.model import Cel, Model, Whole, field, items
from function.input.patches import SecretPatch

READINESS_TYPES = (
    "NonEmpty",
    "MatchString",
    "MatchInteger",
    "MatchTrue",
    "MatchFalse",
    "MatchCondition",
    "Expression",
    "None",
)
CONNECTION_TYPES = ("FromConnectionSecretKey", "FromFieldPath", "FromValue", "FromExpression")


class MatchCondition(Model):
    """A condition in the resource's `status.conditions`."""

    always_required = ("type", "status")

    type: str = field("The condition's type, such as Ready.", "")
    status: str = field('The status it must have, such as `"True"` (in quotes).', "")


class ReadinessCheck(Model):
    """A test of the observed resource. It is ready when all of its checks pass."""

    always_required = ("type",)

    type: str = field(
        "NonEmpty passes when the field exists, and None as soon as the resource does.", "", choices=READINESS_TYPES
    )
    field_path: str | None = field("The field to test.")
    match_string: str | None = field("The value it must have, for MatchString.")
    match_integer: Whole | None = field("The value it must have, for MatchInteger.")
    match_condition: MatchCondition | None = field("For MatchCondition.")
    expression: Cel | None = field(
        "For Expression. It may read `self` and `connection`; an absent field means not ready."
    )


class ConnectionDetail(Model):
    """One of the XR's connection details. It is left out until its source exists."""

    name: str = field("Its key; `fromConnectionSecretKey` unless given.", "")
    type: str = field("Its source. Unless given, it follows from the field that is set.", "", choices=CONNECTION_TYPES)
    from_connection_secret_key: str | None = field("A key of the resource's own connection details.")
    from_field_path: str | None = field("A field of the observed resource. Anything but a string is written as JSON.")
    value: str | None = field("A fixed value.")
    expression: Cel | None = field("It may read `self` and `connection`. Anything but a string is written as JSON.")


class ConnectionSecret(Model):
    """The Secret composed for a Crossplane 2 XR. The XR's own `spec.writeConnectionSecretToRef` comes first."""

    name: str = field("Its name. With neither field, it is `XR-connection` in the XR's namespace.", "")
    namespace: str = field("Its namespace.", "")
    patches: list[SecretPatch] = items("Patches to `name` and `namespace`.")
