"""The input of a pipeline step, from the top."""

import string

from function.input.model import Cel, Model, Whole, field, items
from function.input.mutations import Mutation, MutationMatch, Pause
from function.input.observations import ConnectionDetail, ConnectionSecret, ReadinessCheck
from function.input.outcomes import StatusCondition, Validation
from function.input.patches import PatchSet, ResourcePatch
from function.input.sources import Environment, RequiredResource
from function.values import Json

OUR_HEADER = "patchwork.fn.crossplane.io/v1beta1"
PATCH_AND_TRANSFORM_HEADER = "pt.fn.crossplane.io/v1beta1"
HEADERS = (OUR_HEADER, PATCH_AND_TRANSFORM_HEADER)
KIND = "Resources"

GUARD_LEVELS = ("Fail", "Warn", "Ignore")


class ForEach(Model):
    """Makes one resource for each item, named `NAME-KEY`. Its expressions can read `item` and `index`."""

    always_required = ("items",)

    items: Json = field("An expression that gives a list or a map, or one written out. A map's item is `{key, value}`.")
    key: Cel | None = field("An expression. Unless given, a scalar item itself, or the map's key.")


class Generated(Model):
    """A random value. It is made once, and from then on read from the Secret in the cluster."""

    length: Whole = field("How many characters it has.", 32)
    alphabet: str = field("The characters that it may have, each written out.", string.ascii_letters + string.digits)


class Resource(Model):
    """A template of a composed resource."""

    always_required = ("name",)

    name: str = field("Its name in the pipeline. Renaming it deletes the live resource and creates another.", "")
    base: dict[str, Json] | None = field(
        "The object before patches. With no `base` or `template`, they apply to an earlier step's resource."
    )
    template: dict[str, Json] | None = field("In place of `base`: an object with `${}` and `$if` in it.")
    condition: Cel | None = field("An expression. When it is false the resource is not desired, so it is deleted.")
    for_each: ForEach | None = field("Makes several resources of this template.")
    resource_name: str | None = field("Its name in the pipeline, with `${}`. Expressions still use `name`.")
    depends_on: list[str] = items("Templates whose resources must be ready before this one is created.")
    allow_deletion: bool = field(
        "Lets a `condition`, `forEach` or `resourceName` delete it even if they read transient data, "
        "such as the environment, which can be missing temporarily.",
        False,
    )
    protect: bool = field(
        "Keeps its resources, as they were last applied, when the Composition no longer desires them. It does not stop "
        "them being deleted with the XR.",
        False,
    )
    generate: dict[str, Generated] | None = field("For a Secret: random values, by key.")
    patches: list[ResourcePatch] = items("Applied in order.")
    readiness_checks: list[ReadinessCheck] = items(
        "With none, it is ready when its Ready condition is True or, for one of Kubernetes' own kinds under "
        "Patchwork's header, when it is healthy."
    )
    connection_details: list[ConnectionDetail] = items("What it adds to the XR's connection details.")


class Default(Model):
    """Fields for every resource that this step defines and that matches, unless it has its own."""

    always_required = ("template",)

    match: MutationMatch | None = field("Which resources. All, unless given.")
    template: dict[str, Json] | None = field(
        "Merged under the resource, before its patches. It may use `${}` and `$if`."
    )


class Variable(Model):
    """A named expression, read as `variables.NAME`. It is evaluated on first use."""

    always_required = ("name", "expression")

    name: str = field("Its name.", "")
    expression: Cel | None = field("It may read the variables above it.")


class Guards(Model):
    """What to do about a change that would lose a live object."""

    kind_change: str = field(
        "When a resource's kind is not that of the live object. Unless this is Fail, the old object is left running "
        "and untracked.",
        "Fail",
        choices=GUARD_LEVELS,
    )
    external_name_change: str | None = field(
        "When a resource's `crossplane.io/external-name` is not that of the live object, so that its provider would "
        "abandon the cloud resource. Unless given, Warn under Patchwork's header and Ignore under any other.",
        choices=GUARD_LEVELS,
    )
    crd_upgrade: str | None = field(
        "When a composed CRD or XRD changes in a way that breaks its live objects. Unless given, Fail under "
        "Patchwork's header and Warn under any other.",
        choices=GUARD_LEVELS,
    )


class Resources(Model):
    """The input of a Patchwork step."""

    api_version: str = field(
        f"`{OUR_HEADER}`. Any other value keeps the faults of function-patch-and-transform.", "", choices=HEADERS
    )
    kind: str = field("`Resources`.", "", choices=(KIND,))
    metadata: dict[str, Json] | None = field("Not used.")
    condition: Cel | None = field("An expression for the whole step. When it is false, nothing else runs.")
    ttl: str | None = field(
        "The longest time until the next reconcile, such as `5m`, and how long Crossplane may cache the response. "
        "One minute, unless given."
    )
    required: list[RequiredResource] = items("Objects to read from the cluster.")
    variables: list[Variable] = items("Named expressions.")
    validations: list[Validation] = items("Rules that the XR must meet. A step needs no other field.")
    defaults: list[Default] = items("Fields that resources share. A later one wins over an earlier.")
    resources: list[Resource] = items("The resources to compose, rendered in order.")
    patch_sets: list[PatchSet] = items("Patches that resources share.")
    environment: Environment | None = field("The environment.")
    status: dict[str, Json] | None = field("A template of the XR's status, merged over earlier steps'.")
    status_conditions: list[StatusCondition] = items("Conditions to set on the XR. A step needs no other field.")
    write_connection_secret_to_ref: ConnectionSecret | None = field("Where a Crossplane 2 XR's connection details go.")
    mutations: list[Mutation] = items("Values to enforce on the resources, in order. A step needs no other field.")
    pause: Pause | None = field("How to pause the resources. A step needs no other field.")
    guards: Guards | None = field("Protection for live objects.")
    usages: bool = field("Whether each `dependsOn` also orders deletion, by composing a Usage.", False)
    keep_protected: bool = field(
        "Whether this step keeps the protected resources that nothing desires yet. Turn it off to leave that to a "
        "later step, when a function in between would merge into the kept copy.",
        True,
    )
    composed_metadata: bool = field(
        "Whether to set Crossplane's labels and controller reference. Turn it off when a later step wraps these "
        "resources in others.",
        True,
    )
