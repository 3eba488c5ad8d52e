"""Points a pipeline's steps at Patchwork. Their input keeps its header."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace

from function.fn import PlanCache
from function.step.notices import FatalError
from function.templating.plan import Plan as TemplatePlan
from function.tools.analysis.functions import AUTO_READY, BY_GROUP, GO_TEMPLATING, PATCH_AND_TRANSFORM
from function.tools.analysis.repository import PUBLISHERS, package_name
from function.tools.analysis.rules import UNSUPPORTED
from function.tools.analysis.templates.calls import bad_calls
from function.tools.files.documents import Document, unlisted
from function.tools.legacy.convert import FUNCTION, MOVED
from function.tools.legacy.draft import Draft, maps
from function.values.errors import BadValueError, LimitError
from function.values.hints import quote
from function.values.proto.encode import Encoder

_AUTO_READY_INPUT = {"apiVersion": "autoready.fn.crossplane.io/v1beta1", "kind": "Input"}


@dataclass(frozen=True)
class Scope:
    """Which steps to switch: those of function-patch-and-transform, or of all the functions that Patchwork replaces."""

    all_functions: bool = False
    manifests: tuple[Document, ...] = ()
    """The Functions among the files, which say what package a name stands for."""

    def knowing(self, documents: Iterable[Document]) -> "Scope":
        items = (item for each in documents for item in unlisted(each))
        found = [each for each in items if (each.group, each.kind) == ("pkg.crossplane.io", "Function")]
        return replace(self, manifests=(*self.manifests, *found))


def switch(document: Document, scope: Scope) -> Draft:
    draft = Draft(replace(document, value=deepcopy(document.value)))
    steps = maps(draft.spec.at("pipeline"))
    for step in steps:
        name = step.at("functionRef", "name")
        if not isinstance(name.value, str) or "patchwork" in name.value:
            continue
        if scope.all_functions:
            _switch_any(
                draft, step, [each for each in scope.manifests if each.at("metadata", "name").value == name.value]
            )
        elif _is_patch_and_transform(name.value, step.at("input")):
            draft.set(name, FUNCTION)
    for key in MOVED:
        if steps and draft.spec.at(key).value:
            draft.note(
                draft.spec.at(key),
                f"Crossplane 2 has no spec.{key}, and this is already a pipeline, so it is left as it is. "
                "Move it into the input of a Patchwork step, or remove it.",
            )
    return draft


def _is_patch_and_transform(function: str, step_input: Document) -> bool:
    is_named = step_input.group == "pt.fn.crossplane.io" or function.endswith(PATCH_AND_TRANSFORM)
    return step_input.kind == "Resources" and is_named


def _switch_any(draft: Draft, step: Document, manifests: list[Document]) -> None:
    name, step_input = step.at("functionRef", "name"), step.at("input")
    packages = [package for each in manifests if isinstance(package := each.at("spec", "package").value, str)]
    function = _replaced_function([name.value, *(package_name(each)[1] for each in packages)], step_input)
    if function is None:
        return
    if obstacle := _other_package(name, function, packages) or _unfit_input(function, step_input):
        where, why = obstacle
        draft.note(where, f"step {quote(step.at('step').value)} still calls {quote(name.value)}: {why}")
        return
    has_own_flags = any(
        each.at("spec", "runtimeConfigRef", "name").value not in (None, "default") for each in manifests
    )
    if has_own_flags and function in (GO_TEMPLATING, AUTO_READY):
        draft.note(
            name,
            f"the Function {quote(name.value)} has a runtime config, and Patchwork does not get its flags. "
            "Check it for --default-options and --ttl.",
        )
    if function == GO_TEMPLATING and step_input.at("source").value == "Environment":
        draft.note(
            step_input.at("source"),
            "this template is in the environment, so it was not checked for functions that Patchwork refuses. "
            "Render the Composition before you apply it.",
        )
    draft.set(name, FUNCTION)
    if not step_input.value:
        draft.set(step_input, dict(_AUTO_READY_INPUT))


def _replaced_function(names: list[str], step_input: Document) -> str | None:
    """The function that the step is written for, if Patchwork replaces it."""
    if step_input.kind == "GoTemplate":
        return GO_TEMPLATING
    if step_input.group in BY_GROUP:
        return BY_GROUP[step_input.group]
    if any(_is_patch_and_transform(name, step_input) for name in names):
        return PATCH_AND_TRANSFORM
    return AUTO_READY if any(name.endswith(AUTO_READY) for name in names) else None


def _other_package(name: Document, function: str, packages: list[str]) -> tuple[Document, str] | None:
    for package in packages:
        publisher, repository = package_name(package)
        if repository != function or publisher not in PUBLISHERS:
            advice = "If it is only a copy, migrate this file without that Function's manifest."
            return name, f"its package is {quote(package)}, which may not behave as {function} does. {advice}"
    return None


def _unfit_input(function: str, step_input: Document) -> tuple[Document, str] | None:
    """What Patchwork would refuse or ignore."""
    if function == PATCH_AND_TRANSFORM or not step_input.value:
        return None
    if function == AUTO_READY and step_input.group not in BY_GROUP:
        return step_input, "Patchwork would not know this input as function-auto-ready's. Remove it, and try again."
    if function == GO_TEMPLATING and step_input.at("source").value == "FileSystem":
        advice = "Mount them in Patchwork's pod, start it with --templates-dir, and switch the step by hand."
        return step_input.at("source"), f"its templates are files in that function's pod. {advice}"
    try:
        plan = PlanCache().plan_for(Encoder().struct(step_input.value))
    except (BadValueError, FatalError, LimitError) as error:
        return step_input, str(error)
    if plan.mistakes:
        return step_input.at(*plan.mistakes[0].place), plan.mistakes[0].message
    return _refused_call(plan, step_input) if isinstance(plan, TemplatePlan) else None


def _refused_call(plan: TemplatePlan, step_input: Document) -> tuple[Document, str] | None:
    """Any other bad call fails in function-go-templating too, so switching changes nothing about it."""
    if plan.source and plan.template:
        for rule, offset, message in bad_calls(plan.template.tree):
            if rule is UNSUPPORTED:
                position = plan.source.position(offset)
                return step_input.at(*position.place), f"{position} of its template: {message}"
    return None
