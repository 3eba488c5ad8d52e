"""Checking a resource as a whole: its base, the fields that it must have, and those that are read from it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from function.compose.plan.plan import Plan
from function.compose.plan.resources import ReadinessCheck, Template
from function.schema.validation.admit import admit
from function.schema.validation.model import UNKNOWN
from function.step.trace import Side
from function.tools.analysis import rules
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.plan.matching import matches, with_defaults
from function.tools.analysis.values import has_optional_part, misfits_among, unset_fields, written_object
from function.values.document import ABSENT, Document
from function.values.errors import ShapeError
from function.values.fieldpath import WILDCARD, FieldPath, format_path
from function.values.hints import printable, quote

_NAME = FieldPath.of("metadata", "name")


def check_object(check: StepCheck, template: Template, plans: list[Plan], *, all_known: bool) -> None:
    """`plans` are this step's and the later ones of ours. `all_known` says that no other function changes it."""
    written, kind = written_object(template), check.kind_of(template.name)
    if written is None or not kind.shape:
        return
    place = (*template.place, "base" if template.body is None else "template")
    patched = Document(with_defaults(written, check.plan.defaults, template, kind))
    for path in _written_paths(template, kind, plans):
        with suppress(ShapeError):
            for each in patched.expand(path) if WILDCARD in path.segments else [path]:
                patched.set(each, UNKNOWN)
    original = Document(written)
    with suppress(ShapeError):
        # Crossplane names a resource that has no name.
        if patched.get(_NAME) is ABSENT:
            patched.set(_NAME, UNKNOWN)
    # A default may depend on the resource's name, or have a condition in it.
    optional = has_optional_part(template.body) or any(
        matches(each, template, kind) is None or has_optional_part(each.body) for each in check.plan.defaults
    )
    _, findings = admit(patched.data, kind.shape)
    for at, reason in misfits_among(findings, complete=all_known and not optional):
        # What a patch or a default sets is reported there.
        if original.peek(FieldPath.of(*at)) is not ABSENT:
            check.report(rules.INVALID_BASE, (*place, *at), f"{printable(kind.name)} refuses this: {reason}")
    for at in unset_fields(findings) if all_known else ():
        message = f"{printable(kind.name)} requires {format_path(at)}, and nothing sets it in {quote(template.name)}."
        check.report(rules.MISSING_FIELD, (*place, *at), f"{message} Add it here, or patch it.")


def _written_paths(owner: Template, kind: Kind, plans: Iterable[Plan]) -> Iterator[FieldPath]:
    yield from (FieldPath.of("data", key.name) for key in owner.generated)
    for plan in plans:
        for template in plan.templates:
            if template.name == owner.name or (not template.defines and (template.for_each or template.resource_name)):
                yield from (patch.to_path for patch in template.patches if patch.target is Side.RESOURCE)
        # If the step has mistakes, a glob may not have compiled: assume that every mutation applies.
        compiled = not plan.mistakes
        yield from (each.path for each in plan.mutations if not compiled or matches(each, owner, kind) is not False)


def check_readiness_paths(check: StepCheck, kind: Kind, checks: Iterable[ReadinessCheck]) -> None:
    for readiness in checks:
        if readiness.path:
            check.follow(kind, readiness.path.segments, (*readiness.place, "fieldPath"))


def check_observations(check: StepCheck, template: Template) -> None:
    kind = check.kind_of(template.name)
    check_readiness_paths(check, kind, template.readiness_checks)
    for detail in template.connection_details:
        if detail.path:
            check.follow(kind, detail.path.segments, (*detail.place, "fromFieldPath"))
