"""Patches: copying a value from one object to another."""

from function.input.model import Cel, Model, field, items
from function.input.transforms import Transform

DEFAULT_PATCH_TYPE = "FromCompositeFieldPath"
SECRET_PATCH_TYPES = (DEFAULT_PATCH_TYPE, "CombineFromComposite")
PATCH_TYPES = (
    *SECRET_PATCH_TYPES,
    *("ToCompositeFieldPath", "CombineToComposite"),
    *("FromEnvironmentFieldPath", "CombineFromEnvironment"),
    *("ToEnvironmentFieldPath", "CombineToEnvironment"),
)
SOURCE_POLICIES = ("Optional", "Required")
TARGET_POLICIES = (
    "Replace",
    *("MergeObjects", "MergeObjectsAppendArrays", "ForceMergeObjects", "ForceMergeObjectsAppendArrays"),
    *("MergeObject", "AppendArray"),
)
COMBINE_STRATEGIES = ("string",)


class MergeOptions(Model):
    """The older spelling of `toFieldPath`, from legacy Compositions."""

    keep_map_values: bool = field("Keep the values that the target already has.", False)
    append_slice: bool = field("Append lists.", False)


class Policy(Model):
    """What a patch does when its source is absent, or its target already has a value."""

    from_field_path: str = field(
        "With Optional, a patch whose source is absent is skipped. With Required, a new resource waits for it.",
        "Optional",
        choices=SOURCE_POLICIES,
    )
    to_field_path: str | None = field(
        "Replace, unless given. MergeObjects keeps the target's values, ForceMergeObjects overwrites them, and the "
        "AppendArrays forms append lists. MergeObject and AppendArray are older names of MergeObjects and "
        "ForceMergeObjectsAppendArrays.",
        choices=TARGET_POLICIES,
    )
    merge_options: MergeOptions | None = field("Used when `toFieldPath` is not given.")


class CombineVariable(Model):
    """One source of a Combine patch."""

    always_required = ("fromFieldPath",)

    from_field_path: str = field("The path to read.", "")


class CombineString(Model):
    """Formats the variables into one string."""

    fmt: str = field("A Go format with one verb for each variable, such as `%s-%s`.", "")


class Combine(Model):
    """Several sources made into one value. If any is absent, the patch's source is absent."""

    always_required = ("variables", "strategy", "string")

    variables: list[CombineVariable] = items("The sources, in the order of the format's verbs.")
    strategy: str = field("How to combine them.", "", choices=COMBINE_STRATEGIES)
    string: CombineString | None = field("The format.")


class Patch(Model):
    """Copies a value, through any transforms, from one object to another."""

    type: str = field("Where the value comes from and goes to.", DEFAULT_PATCH_TYPE, choices=PATCH_TYPES)
    from_field_path: str | None = field("The path to read, for the FieldPath types.")
    combine: Combine | None = field("The sources, for the Combine types.")
    to_field_path: str | None = field(
        "The path to write; `fromFieldPath` unless given. `[*]` stands for each item that already has the field."
    )
    condition: Cel | None = field("An expression. When it is false, the patch is skipped.")
    expression: Cel | None = field("The source, for FromExpression. An empty optional is an absent source.")
    transforms: list[Transform] = items("Changes to the value, in order.")
    policy: Policy | None = field("What to do about an absent source, or a target that has a value.")


class SharedPatch(Patch):
    """A patch in a patch set."""

    type: str = field(
        "Where the value comes from and goes to.", DEFAULT_PATCH_TYPE, choices=(*PATCH_TYPES, "FromExpression")
    )


class ResourcePatch(Patch):
    """A patch of a resource. It may stand for a patch set."""

    type: str = field(
        "Where the value comes from and goes to.",
        DEFAULT_PATCH_TYPE,
        choices=(*PATCH_TYPES, "FromExpression", "PatchSet"),
    )
    patch_set_name: str | None = field("The patch set to apply here, for PatchSet.")


class SecretPatch(Patch):
    """A patch from the XR to the connection Secret's `name` or `namespace`."""

    type: str = field("Where the value comes from.", DEFAULT_PATCH_TYPE, choices=SECRET_PATCH_TYPES)


class PatchSet(Model):
    """Patches that several resources share."""

    always_required = ("name",)

    name: str = field("What a PatchSet patch calls it.", "")
    patches: list[SharedPatch] = items("The patches, in order.")
