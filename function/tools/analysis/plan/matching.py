"""Checking mutations and defaults against the kinds of the resources that they match."""

from collections.abc import Iterator, Sequence
from functools import partial

from function.compose.plan.expressions import Constant, Expression, Text
from function.compose.plan.mutations import Default, Matching, Mutation
from function.compose.plan.plan import Plan
from function.compose.plan.resources import Template
from function.schema.keywords import Path
from function.schema.validation.model import UNKNOWN, UNKNOWN_KEY
from function.tools.analysis import rules
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.plan.expressions import check_types, leaves
from function.tools.analysis.values import misfits, outline, written_object
from function.tools.schemas.shapes import NoSuchPath, follow
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import WILDCARD, FieldPath
from function.values.hints import printable


def matches(rule: Matching, template: Template, kind: Kind) -> bool | None:
    """Whether the mutation or default applies to the template's resources. None if that depends on their names."""
    if not (rule.kind(kind.name) and rule.api_version(kind.api_version)):
        return False
    if isinstance(template.resource_name, Constant):
        return bool(rule.name(template.resource_name.value))
    if template.resource_name is None and template.for_each is None:
        return bool(rule.name(template.name))
    # A glob that takes the start of a name and nothing after it takes every name with that start.
    return True if rule.name("" if template.resource_name else f"{template.name}-") else None


def check_mutation(check: StepCheck, mutation: Mutation, earlier: list[Plan]) -> None:
    templates = [each for plan in [*([] if mutation.step_only else earlier), check.plan] for each in plan.templates]
    kinds = [check.kind_of(each.name) for each in templates if matches(mutation, each, check.kind_of(each.name))]
    path = mutation.path.segments
    if WILDCARD in path:
        # Where there is no such list there is nothing to set, which is a mistake only if it is so everywhere.
        listed = path[: path.index(WILDCARD)]
        kinds = [kind for kind in kinds if not isinstance(follow(kind.shape, listed), NoSuchPath)] or kinds
    for kind in {(each.api_version, each.name): each for each in kinds}.values():
        target = check.follow(kind, path, (*mutation.place, "fieldPath"), wildcards=True)
        check_types(check.under(mutation.condition), mutation.value, kind, path)
        for _, reason in misfits(target, outline(mutation.value), path):
            message = f"{printable(kind.name)} refuses this: {reason}"
            check.report(rules.TYPE_MISMATCH, (*mutation.place, "value"), message)


def check_default(check: StepCheck, default: Default) -> None:
    later = check.plan.defaults[check.plan.defaults.index(default) + 1 :]
    for template in check.plan.templates:
        kind, written = check.kind_of(template.name), written_object(template)
        if written is None or not matches(default, template, kind):
            continue
        above = Document(with_defaults(written, later, template, kind))
        check_types(check.under(template.condition), default.body, kind, (), unless=partial(_decides, above))
        for at, reason in misfits(kind.shape, outline(default.body)):
            if not _decides(above, at):
                message = f"{printable(kind.name)} refuses this: {reason}"
                check.report(rules.INVALID_BASE, (*default.place, "template", *at), message)


def defaulted(check: StepCheck, template: Template) -> Iterator[Expression]:
    """The expressions of defaults that surely give one of the template's fields."""
    kind, written = check.kind_of(template.name), written_object(template)
    for index, default in enumerate(check.plan.defaults):
        if written is not None and matches(default, template, kind):
            above = Document(with_defaults(written, check.plan.defaults[index + 1 :], template, kind))
            for path, leaf, guarded in leaves(default.body):
                if not guarded and not _decides(above, path):
                    yield from leaf.expressions if isinstance(leaf, Text) else (leaf,)


def with_defaults(written: Json, defaults: Sequence[Default], template: Template, kind: Kind) -> Json:
    """The outline of a resource, over those of the defaults that may match it."""
    for default in reversed(defaults):
        if matches(default, template, kind) is not False:
            written = _overlay(outline(default.body), written)
    return written


def _overlay(under: Json, over: Json) -> Json:
    if type(over) is not dict:
        return over
    if under is UNKNOWN:
        # It may be a map with any keys, at any depth.
        return {key: _overlay(UNKNOWN, value) for key, value in over.items()} | {UNKNOWN_KEY: UNKNOWN}
    if type(under) is not dict:
        return over
    return under | {key: _overlay(under.get(key), value) for key, value in over.items()}


def _decides(above: Document, path: Path) -> bool:
    """Whether what stands above a default leaves nothing of it at the path. Only maps merge."""
    found = (above.peek(FieldPath.of(*path[:depth])) for depth in range(1, len(path) + 1))
    return any(each is not ABSENT and type(each) is not dict for each in found)
