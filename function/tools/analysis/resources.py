"""Checking a resource as a whole: its base, the fields that it must have, and whether it can become ready."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from function.compose.plan.expressions import Constant
from function.compose.plan.mutations import Mutation
from function.compose.plan.plan import Plan
from function.compose.plan.resources import Template
from function.kube.objects import group_of
from function.schema.validation.model import UNKNOWN
from function.step.trace import Side
from function.tools.analysis import rules
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.values import has_optional_part, misfits, outline, unset_fields
from function.tools.schemas.shapes import Lack, follow
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.errors import ShapeError
from function.values.fieldpath import WILDCARD, FieldPath, format_path
from function.values.hints import printable, quote

_NAME = FieldPath.of("metadata", "name")
# Built-in and Crossplane kinds that never get a Ready condition, by API group. None stands for all of a group's.
_NEVER_READY: dict[str, tuple[str, ...] | None] = {
    "": (
        *("ConfigMap", "Secret", "Namespace", "ServiceAccount", "Service", "PersistentVolumeClaim"),
        *("PersistentVolume", "ResourceQuota", "LimitRange"),
    ),
    "apiextensions.crossplane.io": ("EnvironmentConfig", "Composition", "CompositeResourceDefinition"),
    **dict.fromkeys(("apps", "batch", "autoscaling", "policy", "networking.k8s.io", "rbac.authorization.k8s.io")),
    **dict.fromkeys(("storage.k8s.io", "apiextensions.k8s.io")),
}


def written_object(template: Template) -> dict[str, Json] | None:
    """Its base or template, as far as it is known."""
    written = template.base if template.body is None else outline(template.body)
    return written if type(written) is dict else None


def check_object(check: StepCheck, template: Template, plans: list[Plan], *, all_known: bool) -> None:
    """`plans` are this step's and the later ones of ours. `all_known` says that no other function changes it."""
    written, kind = written_object(template), check.kind_of(template.name)
    if written is None or not kind.shape:
        return
    place = (*template.place, "base" if template.body is None else "template")
    patched = Document(written)
    for path in _written_paths(template, kind, plans):
        with suppress(ShapeError):
            for each in patched.expand(path) if WILDCARD in path.segments else [path]:
                patched.set(each, UNKNOWN)
    original = Document(written)
    with suppress(ShapeError):
        # Crossplane names a resource that has no name.
        if patched.get(_NAME) is ABSENT:
            patched.set(_NAME, UNKNOWN)
    for at, reason in misfits(kind.shape, patched.data, complete=all_known and not has_optional_part(template.body)):
        # A patch's own path is reported at the patch.
        if original.peek(FieldPath.of(*at)) is not ABSENT:
            check.report(rules.INVALID_BASE, (*place, *at), f"{printable(kind.name)} refuses this: {reason}")
    for at in unset_fields(kind.shape, patched.data) if all_known else ():
        message = f"{printable(kind.name)} requires {format_path(at)}, and nothing sets it in {quote(template.name)}."
        check.report(rules.MISSING_FIELD, (*place, *at), f"{message} Add it here, or patch it.")


def _written_paths(owner: Template, kind: Kind, plans: Iterable[Plan]) -> Iterator[FieldPath]:
    for plan in plans:
        for template in plan.templates:
            if template.name == owner.name or (not template.defines and (template.for_each or template.resource_name)):
                yield from (patch.to_path for patch in template.patches if patch.target is Side.RESOURCE)
        # If the step has mistakes, a glob may not have compiled: assume that every mutation applies.
        compiled = not plan.mistakes
        yield from (each.path for each in plan.mutations if not compiled or matches(each, owner, kind) is not False)


def matches(mutation: Mutation, template: Template, kind: Kind) -> bool | None:
    """Whether the mutation applies to the template's resources. None if that depends on their names."""
    if not (mutation.kind(kind.name) and mutation.api_version(kind.api_version)):
        return False
    if isinstance(template.resource_name, Constant):
        return bool(mutation.name(template.resource_name.value))
    if template.resource_name is None and template.for_each is None:
        return bool(mutation.name(template.name))
    # A glob that takes the start of a name and nothing after it takes every name with that start.
    return True if mutation.name("" if template.resource_name else f"{template.name}-") else None


def check_observations(check: StepCheck, template: Template) -> None:
    kind = check.kind_of(template.name)
    for readiness in template.readiness_checks:
        if readiness.path:
            check.follow(kind, readiness.path.segments, (*readiness.place, "fieldPath"))
    for detail in template.connection_details:
        if detail.path:
            check.follow(kind, detail.path.segments, (*detail.place, "fromFieldPath"))


def check_readiness(check: StepCheck, template: Template, plans: list[Plan], *, auto_ready: bool) -> None:
    kind = check.kind_of(template.name)
    validated = any(each.readiness_checks for plan in plans for each in plan.templates if each.name == template.name)
    if template.defines and not validated and _lacks_ready_condition(kind, auto_ready=auto_ready):
        message = f"{printable(kind.name)} has no Ready condition, so {quote(template.name)} keeps the XR unready."
        check.report(
            rules.NEVER_READY, template.place, f'{message} Add "readinessChecks: [{{type: None}}]", or a real check.'
        )


def _lacks_ready_condition(kind: Kind, *, auto_ready: bool) -> bool:
    group = group_of(kind.api_version)
    if group in _NEVER_READY and kind.api_version:
        kinds = _NEVER_READY[group]
        # Recent versions of function-auto-ready have health checks of their own for built-in kinds.
        return not auto_ready and (kinds is None or kind.name in kinds)
    if kind.name.endswith("ProviderConfig") and group.endswith((".crossplane.io", ".upbound.io")):
        return True
    return isinstance(follow(kind.shape, ("status", "conditions")), Lack)
