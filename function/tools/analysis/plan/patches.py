"""Checking patches: their paths, their types, and whether they have any effect."""

from collections.abc import Sequence

from function.compose.plan.patches import Patch, WhenAbsent
from function.kube.crossplane import EXTERNAL_NAME
from function.step.notices import Place
from function.step.trace import Side
from function.tools.analysis import rules
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.inference.step import type_of
from function.tools.analysis.plan.fitting import check_fit, conversion_advice, first_clash
from function.tools.analysis.plan.flow import Flow, flow_through
from function.tools.schemas.shapes import Shape, is_always_set
from function.values.hints import printable


def check_patches(step: StepCheck, patches: Sequence[Patch], resource: Kind) -> None:
    kinds = {Side.XR: step.xr, Side.ENVIRONMENT: Kind(), Side.RESOURCE: resource}
    for position, patch in enumerate(patches):
        check = step.under(*patch.conditions)
        sources = [
            check.follow(kinds[patch.source], path.segments, _source_place(patch, index))
            for index, path in enumerate(patch.from_paths)
        ]
        flows = [Flow.of_type(type_of(check, patch.expression))] if patch.expression else list(map(Flow.of, sources))
        flow = flow_through(check, patch, flows)
        place = _target_place(check, patch)
        # With a misspelt toFieldPath, the target is only a default.
        if not patch.to_path.segments or (place[-1] != "toFieldPath" and check.has_mistake(patch.place)):
            continue
        target = _target(check, patch, kinds[patch.target], place)
        subject = f"{patch.to_path} of {printable(kinds[patch.target].name)}"
        if len(sources) == 1 and not patch.steps and (clash := first_clash(sources[0], target)):
            where, given, wanted = clash
            message = f"{patch.from_paths[0]}{where} is {given}, and {subject}{where and ' there'} takes {wanted}."
            check.report(rules.TYPE_MISMATCH, place, f"{message} {conversion_advice(given, wanted)}")
        else:
            check_fit(check, place, flow, target, subject, computed=patch.expression is not None)
        _check_effect(check, patch, patches[position + 1 :])
        if not check.plan.has_our_header:
            _note_header(check, patch)


def _source_place(patch: Patch, index: int) -> Place:
    return (*patch.place, *(("combine", "variables", index) if patch.combines else ()), "fromFieldPath")


def _target_place(check: StepCheck, patch: Patch) -> Place:
    written = check.document.at(*patch.place, "toFieldPath").value is not None
    return (*patch.place, "toFieldPath" if written else "fromFieldPath")


def _target(check: StepCheck, patch: Patch, kind: Kind, place: Place) -> Shape:
    path = patch.to_path.segments
    if patch.target is not Side.XR:
        return check.follow(kind, path, place, wildcards=patch.expands)
    if path[0] == "status":
        return check.follow(kind, path, place, wildcards=patch.expands, rule=rules.DROPPED_WRITE)
    advice = "Write to a status field, or pass the value through the environment."
    check.report(
        rules.WRITE_OUTSIDE_STATUS,
        place,
        f"Crossplane keeps only a write to the XR's status, not {patch.to_path}. {advice}",
    )
    return {}


def _check_effect(check: StepCheck, patch: Patch, later: Sequence[Patch]) -> None:
    # Overriding a patch of a set is what a resource's own patches are for, and others may read the environment.
    if patch.place[0] == "patchSets" or patch.target is Side.ENVIRONMENT or patch.when_absent is not WhenAbsent.SKIP:
        return
    for other in later:
        if _replaces(other, patch) and fires_whenever(check, other, patch):
            line = check.document.at(*other.place).location.line
            message = f"the patch on line {line} always overwrites {patch.to_path}, so this one has no effect."
            check.report(rules.OVERWRITTEN_PATCH, patch.place, f"{message} Remove it, or let the later one merge.")
            return


def _replaces(patch: Patch, earlier: Patch) -> bool:
    plain = patch.merge is None and not patch.expands and not patch.expressions and bool(patch.to_path.segments)
    return plain and patch.target is earlier.target and earlier.to_path.key.startswith(patch.to_path.key)


def fires_whenever(check: StepCheck, patch: Patch, earlier: Patch) -> bool:
    shared = {path.key for path in earlier.from_paths} if patch.source is earlier.source else set()
    return all(
        path.key in shared or (patch.source is Side.XR and is_always_set(check.xr.shape, path.segments))
        for path in patch.from_paths
    )


def _note_header(check: StepCheck, patch: Patch) -> None:
    if patch.expands:
        message = "[*] over an empty or absent list is fatal. Under Patchwork's header there is just nothing to do."
        check.report(rules.HEADER_DIFFERENCE, _target_place(check, patch), message)
    sets_name = patch.target is Side.RESOURCE and patch.to_path.segments == EXTERNAL_NAME.segments
    if sets_name and not check.document.at("guards", "externalNameChange").value:
        message = (
            "if this changes a live resource's external name, its provider abandons the cloud resource. Under "
            "Patchwork's header that gives a warning. To choose, set guards.externalNameChange."
        )
        check.report(rules.HEADER_DIFFERENCE, _target_place(check, patch), message)
    if patch.when_absent is WhenAbsent.REQUIRE and patch.target is not Side.ENVIRONMENT:
        message = (
            "if the source goes, the live field is removed. Under Patchwork's header it stays as last applied, and "
            "a new resource waits in the Composed condition instead of warning."
        )
        check.report(rules.HEADER_DIFFERENCE, (*patch.place, "policy", "fromFieldPath"), message)
