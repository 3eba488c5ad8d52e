"""Switches a pipeline's function-patch-and-transform steps to Patchwork. Their input keeps its header."""

from copy import deepcopy
from dataclasses import replace

from function.tools.files.documents import Document
from function.tools.legacy.convert import FUNCTION, MOVED
from function.tools.legacy.draft import Draft, maps

_GO_GROUP = "pt.fn.crossplane.io"


def switch(document: Document) -> Draft:
    draft = Draft(replace(document, value=deepcopy(document.value)))
    steps = maps(draft.spec.at("pipeline"))
    for step in steps:
        name = step.at("functionRef", "name")
        if isinstance(name.value, str) and _calls_go(name.value, step.at("input")):
            draft.set(name, FUNCTION)
    for key in MOVED:
        if steps and draft.spec.at(key).value:
            draft.note(
                draft.spec.at(key),
                f"Crossplane 2 has no spec.{key}, and this is already a pipeline, so it is left as it is. "
                "Move it into the input of a Patchwork step, or remove it.",
            )
    return draft


def _calls_go(function: str, step_input: Document) -> bool:
    if step_input.kind != "Resources" or "patchwork" in function:
        return False
    return step_input.group == _GO_GROUP or function.endswith("function-patch-and-transform")
