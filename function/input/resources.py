"""The input of a pipeline step, from the top."""

from function.input.model import Model, field, items
from function.input.observations import ConnectionDetail, ConnectionSecret, ReadinessCheck
from function.input.patches import Patch, PatchSet, ResourcePatch
from function.values import Json

OUR_HEADER = "patchwork.fn.crossplane.io/v1beta1"
GO_HEADER = "pt.fn.crossplane.io/v1beta1"
HEADERS = (OUR_HEADER, GO_HEADER)
KIND = "Resources"

GUARD_LEVELS = ("Fail", "Warn", "Ignore")


class Resource(Model):
    """A template of a composed resource."""

    always_required = ("name",)

    name: str = field("Its name in the pipeline. Renaming it deletes the live resource and creates another.", "")
    base: dict[str, Json] | None = field(
        "The object before patches. Without it, the patches apply to an earlier step's resource of this name."
    )
    patches: list[ResourcePatch] = items("Applied in order.")
    readiness_checks: list[ReadinessCheck] = items("With none, it is ready when its Ready condition is True.")
    connection_details: list[ConnectionDetail] = items("What it adds to the XR's connection details.")


class Environment(Model):
    """The environment: data that the steps of a pipeline share."""

    patches: list[Patch] = items("Patches between the XR and the environment. They run before any resource's.")


class Guards(Model):
    """What to do about a change that would lose a live object."""

    kind_change: str = field(
        "When a resource's kind is not that of the live object. Unless this is Fail, the old object is left running "
        "and untracked.",
        "Fail",
        choices=GUARD_LEVELS,
    )


class Resources(Model):
    """The input of a Patchwork step."""

    api_version: str = field(f"`{OUR_HEADER}`. Any other value keeps the Go function's faults.", "", choices=HEADERS)
    kind: str = field("`Resources`.", "", choices=(KIND,))
    metadata: dict[str, Json] | None = field("Not used.")
    resources: list[Resource] = items("The resources to compose, rendered in order.")
    patch_sets: list[PatchSet] = items("Patches that resources share.")
    environment: Environment | None = field("The environment.")
    write_connection_secret_to_ref: ConnectionSecret | None = field("Where a Crossplane 2 XR's connection details go.")
    guards: Guards | None = field("Protection for live objects.")
    composed_metadata: bool = field(
        "Whether to set Crossplane's labels and controller reference. Turn it off when a later step wraps these "
        "resources in others.",
        True,
    )
