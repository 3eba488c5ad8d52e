"""Values enforced across resources, and pausing."""

from function.input.model import Cel, Model, field
from function.values import Json

SCOPES = ("Pipeline", "Step")
CONFLICT_POLICIES = ("Fail", "Override", "Keep")


class MutationMatch(Model):
    """Globs that a resource must all match. `*` is any text, `?` any character, and `[a-z]` one of a set."""

    api_version: str | None = field("Its apiVersion.")
    kind: str | None = field("Its kind.")
    name: str | None = field("Its name in the pipeline.")


class Mutation(Model):
    """Sets a field of every resource that matches, after all patches."""

    always_required = ("fieldPath", "value")

    match: MutationMatch | None = field("Which resources. All, unless given.")
    scope: str = field("Pipeline includes earlier steps' resources.", "Pipeline", choices=SCOPES)
    condition: Cel | None = field("An expression. When it is false, the mutation is skipped.")
    field_path: str = field("The field. `[*]` stands for every item of a list, or key of a map.", "")
    value: Json = field("What it must be. Strings may contain `${}`.")
    reason: str = field("Why it is enforced. Shown with each conflict.", "")
    on_conflict: str = field(
        "When the field has another value: a fatal result, replace it with a warning, or leave it.",
        "Fail",
        choices=CONFLICT_POLICIES,
    )


class Pause(Model):
    """How the XR annotation `patchwork.fn.crossplane.io/paused` pauses the resources."""

    on_conflict: str = field(
        "When the field that pauses a resource has another value, from its template or set by hand.",
        "Fail",
        choices=CONFLICT_POLICIES,
    )
