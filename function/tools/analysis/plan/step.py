"""Walking one step's Plan with every rule."""

from collections.abc import Iterable

from function.compose.plan.plan import Plan
from function.step.environment import ConfigSource
from function.step.trace import Side
from function.tools.analysis import rules
from function.tools.analysis.context import InputCheck, Kind, StepCheck
from function.tools.analysis.inference.step import infer_step
from function.tools.analysis.plan.cycles import check_cycles
from function.tools.analysis.plan.expressions import check_types, check_uses
from function.tools.analysis.plan.matching import check_default, check_mutation
from function.tools.analysis.plan.optional_fields import check_optional_fields
from function.tools.analysis.plan.patches import check_patches
from function.tools.analysis.plan.readiness import check_readiness, note_built_in_kind
from function.tools.analysis.plan.replaced_maps import check_replaced_maps
from function.tools.analysis.plan.resources import check_object, check_observations, check_readiness_paths
from function.tools.analysis.values import misfits, outline
from function.values.fieldpath import FieldPath
from function.values.hints import printable, quote


def check_step(check: StepCheck, earlier: list[Plan], plans: list[Plan], *, all_known: bool, auto_ready: bool) -> None:
    """`plans` are this step's and our later ones. `all_known` says that no other function changes a resource."""
    plan = check.plan
    check = check.under(plan.condition)
    # A field that did not compile is missing from the Plan, and may be the one that sets or uses something.
    sound = not any(each.mistakes for each in plans)
    infer_step(check)
    check_uses(check)
    check_optional_fields(check, earlier)
    check_cycles(check, [*earlier, *plans[1:]])
    check_patches(check, plan.environment_patches, Kind())
    check_patches(check, plan.connection_secret.patches, Kind())
    for template in plan.templates:
        kind = check.kind_of(template.name)
        check_patches(check.under(template.condition), template.patches, kind)
        check_object(check, template, plans if sound else [plan], all_known=all_known and sound)
        check_observations(check, template)
        check_replaced_maps(check, template)
        if template.body is not None:
            check_types(check.under(template.condition), template.body, kind, ())
        if all_known and sound:
            check_readiness(check, template, plans, auto_ready=auto_ready)
        if not auto_ready:
            note_built_in_kind(check, template)
        if not (plan.has_our_header or template.defines or template.readiness_checks):
            message = "this forgets the readiness that an earlier step set. Under Patchwork's header it is kept."
            check.report(rules.HEADER_DIFFERENCE, template.place, message)
    check_config_labels(check, plan.config_sources)
    for mutation in plan.mutations:
        if not check.has_mistake(mutation.place):
            check_mutation(check, mutation, earlier)
    for default in plan.defaults:
        if not check.has_mistake(default.place):
            check_default(check, default)
    for name, requirement in plan.required.items():
        check_readiness_paths(check, check.required[name], requirement.readiness_checks)
    _check_status(check)
    _check_patch_sets(check)


def check_config_labels(check: InputCheck, sources: Iterable[ConfigSource]) -> None:
    for source in sources:
        for label in source.labels:
            if isinstance(label.value, FieldPath) and label.side is Side.XR:
                check.follow(check.xr, label.value.segments, (*label.place, "valueFromFieldPath"))


def _check_status(check: StepCheck) -> None:
    if check.plan.status is None:
        return
    check_types(check, check.plan.status, check.xr, ("status",))
    for at, reason in misfits(check.xr.shape, {"status": outline(check.plan.status)}):
        check.report(rules.DROPPED_WRITE, at, f"{printable(check.xr.name)} cannot keep this: {reason}")


def _check_patch_sets(check: StepCheck) -> None:
    for each in check.plan.patch_sets:
        if not each.used:
            message = f"no resource uses the patch set {quote(each.name)}. Name it in a PatchSet patch, or remove it."
            check.report(rules.UNUSED_PATCH_SET, (*each.place, "name"), message)
            check_patches(check, each.patches, Kind())
