"""Says when a migrated Composition needs a newer Crossplane than the one that ran it."""

from collections.abc import Iterator

from function.tools.files.documents import Document
from function.tools.legacy.convert import FUNCTION
from function.tools.legacy.draft import maps
from function.values.hints import name_some


def upgrade_notes(migrated: list[Document]) -> Iterator[str]:
    if names := [str(each.at("metadata", "name").value) for each in migrated if _selects_configs(each)]:
        yield (
            f"upgrade to Crossplane 1.18 or later before you apply {name_some(names)}: earlier versions cannot give "
            "Patchwork EnvironmentConfigs. 1.18 also drops a legacy Composition's spec.environment, so pause the XRs "
            "that use one (crossplane.io/paused), upgrade, apply, and then resume them."
        )


def _selects_configs(composition: Document) -> bool:
    steps = maps(composition.at("spec", "pipeline"))
    inputs = [step.at("input") for step in steps if step.at("functionRef", "name").value == FUNCTION]
    return any(each.at(key, "environmentConfigs").value for each in inputs for key in ("environment", "spec"))
