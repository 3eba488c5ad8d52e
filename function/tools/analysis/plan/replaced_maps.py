"""Finds a patch that copies a whole map over one that already has keys, and so loses them."""

from collections.abc import Sequence

from function.compose.plan.patches import Patch
from function.compose.plan.resources import Template
from function.step.trace import Side
from function.tools.analysis import rules
from function.tools.analysis.context import StepCheck
from function.tools.analysis.plan.patches import fires_whenever
from function.tools.analysis.values import written_object
from function.tools.schemas.shapes import NoSuchPath, follow
from function.values.document import Document
from function.values.hints import name_some

# Elsewhere, a map in a base is as likely a default that the patch is there to replace.
_COLLECTIONS = ("metadata", "annotations", "labels", "tags")


def check_replaced_maps(check: StepCheck, template: Template) -> None:
    written, patches = Document(written_object(template) or {}), template.patches
    for position, patch in enumerate(patches):
        if not _copies_whole(check, patch):
            continue
        base = written.peek(patch.to_path)
        keys = [key for key in base if type(key) is str] if type(base) is dict else []
        # One that is always overwritten has its own rule.
        keys += _keys_set(patch, [each for each in patches[:position] if not fires_whenever(check, patch, each)])
        restored = _keys_set(patch, patches[position + 1 :])
        if lost := [key for key in dict.fromkeys(keys) if key not in restored and _may_lack(check, patch, key)]:
            message = (
                f"this replaces all of {patch.to_path}, and so loses {name_some(lost)}. To merge, set "
                "policy.toFieldPath to MergeObjects or ForceMergeObjects. If you mean it, set that to Replace."
            )
            check.report(rules.REPLACED_MAP, (*patch.place, "fromFieldPath"), message)


def _copies_whole(check: StepCheck, patch: Patch) -> bool:
    plain = len(patch.from_paths) == 1 and not (patch.steps or patch.merge or patch.expands)
    chosen = check.document.at(*patch.place, "policy", "toFieldPath").value
    return plain and not chosen and patch.target is Side.RESOURCE and bool(patch.to_path.segments)


def _keys_set(patch: Patch, others: Sequence[Patch]) -> list[str]:
    path = patch.to_path.segments
    paths = [each.to_path.segments for each in others if each.target is Side.RESOURCE]
    return [key for each in paths if each[: len(path)] == path for key in each[len(path) :][:1] if type(key) is str]


def _may_lack(check: StepCheck, patch: Patch, key: str) -> bool:
    source = follow(check.xr.shape, patch.from_paths[0].segments) if patch.source is Side.XR else {}
    if isinstance(source, NoSuchPath) or key in source.get("properties", ()):
        return False
    if source.get("type", "object") != "object":
        return False
    never_has_it = isinstance(follow(source, (key,)), NoSuchPath)
    return never_has_it or str(patch.to_path.segments[-1]).lower().endswith(_COLLECTIONS)
