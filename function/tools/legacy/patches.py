"""Carries a legacy patch over, and notes where a function cannot do what native composition did."""

from function.tools.files.documents import Document
from function.tools.legacy.draft import Draft
from function.values.errors import BadSyntaxError
from function.values.fieldpath import Segment, parse_path
from function.values.hints import quote

# By keepMapValues and appendSlice.
_POLICIES = {
    (True, False): "MergeObjects",
    (True, True): "MergeObjectsAppendArrays",
    (False, False): "ForceMergeObjects",
    (False, True): "ForceMergeObjectsAppendArrays",
}
_TO_XR = ("ToCompositeFieldPath", "CombineToComposite")
_TO_ENVIRONMENT = ("ToEnvironmentFieldPath", "CombineToEnvironment")


def convert_patch(draft: Draft, patch: Document) -> None:
    _convert_merge_options(draft, patch)
    kind = patch.at("type").value
    in_environment = patch.path[-3] == "environment"
    target = patch.at("fromFieldPath" if patch.at("toFieldPath").value is None else "toFieldPath")
    segments = _segments(target)
    if kind in _TO_XR and segments and segments[0] != "status":
        draft.note(
            target,
            f"this patch writes the XR's {quote(target.value)}, and Crossplane takes only the status from a function. "
            "Write to a status field instead, and change whatever reads this one.",
        )
    elif kind in _TO_XR and in_environment:
        draft.note(
            target,
            "native composition showed this value to later patches at once. A function shows it on the next "
            "reconcile, so make any patch that reads it Required.",
        )
    elif kind in _TO_ENVIRONMENT and not in_environment:
        draft.note(
            patch.at("type"),
            f"a native {kind} patch read the resource as rendered, and now it reads the live one. Until that exists "
            "there is no value, so make any patch that reads it from the environment Required.",
        )
    elif segments == ("metadata", "generateName") and not in_environment:
        draft.note(
            target,
            "native composition overwrote metadata.generateName, and now this patch will name new resources. "
            "Remove it to keep their names as they were.",
        )


def _convert_merge_options(draft: Draft, patch: Document) -> None:
    options = patch.at("policy", "mergeOptions")
    if not isinstance(options.value, dict):
        return
    keep, append = (options.at(key).value for key in ("keepMapValues", "appendSlice"))
    if not isinstance(keep, bool | None) or not isinstance(append, bool | None):
        return
    # A native Combine patch replaced what was rendered so far, whatever its options.
    combines = str(patch.at("type").value).startswith("Combine")
    policy = "Replace" if combines else _POLICIES[bool(keep), bool(append)]
    draft.set(patch.at("policy", "toFieldPath"), policy)
    draft.remove(
        options,
        f'mergeOptions is now "toFieldPath: {policy}". Native composition also merged with the live object, and a '
        "function does not: values that only the live object has may be overwritten.",
    )


def _segments(path: Document) -> tuple[Segment, ...]:
    try:
        return parse_path(path.value).segments if isinstance(path.value, str) else ()
    except BadSyntaxError:
        return ()
