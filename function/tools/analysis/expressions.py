"""Checking the paths that expressions read, and the type of one that is nothing but a path."""

import re
from collections.abc import Callable, Iterator

from function.compose.plan.expressions import Expression, ListOf, MapOf, Node, Text
from function.compose.plan.resources import Template
from function.expressions.model import Reference
from function.schema.keywords import Path
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.fitting import check_fit
from function.tools.analysis.flow import Flow
from function.tools.schemas.shapes import Lack, Shape, follow, type_name
from function.values.fieldpath import format_path
from function.values.hints import printable

_DETAILS: Shape = {"type": "object", "additionalProperties": {"type": "string"}}
_ONLY_A_PATH = re.compile(r"""\s*\w+(?:\.\??\w+|\[\??(?:\d+|"[^"\\]*"|'[^'\\]*')\])*\s*""")


def check_expressions(check: StepCheck) -> None:
    for expression in check.plan.expressions:
        for reference in expression.program.references:
            kind, path = _subject(check, expression, reference)
            check.follow(kind, path, expression.place)


def check_types(
    check: StepCheck, node: Node, kind: Kind, root: Path, unless: Callable[[Path], bool] = lambda _: False
) -> None:
    """Compare each expression of a template with the field that it fills, unless something else decides the field."""
    for path, leaf, guarded in _leaves(node, root, guarded=False):
        target = follow(kind.shape, path, wildcards=True)
        if (
            not isinstance(target, Lack)
            and not unless(path)
            and not (isinstance(leaf, Text) and leaf.finish and type_name(target) in ("a list", "a map"))
        ):
            flow = Flow(("1",)) if isinstance(leaf, Text) else Flow.of(shape_of(check, leaf))
            place = leaf.expressions[0].place if isinstance(leaf, Text) else leaf.place
            check_fit(check.under(guarded), place, flow, target, f"{format_path(path)} of {printable(kind.name)}")


def shape_of(check: StepCheck, expression: Expression) -> Shape:
    references = expression.program.references
    if len(references) != 1 or not _ONLY_A_PATH.fullmatch(expression.program.source):
        return {}
    kind, path = _subject(check, expression, references[0])
    found = follow(kind.shape, path)
    return {} if isinstance(found, Lack) else found


def _leaves(node: Node, path: Path, *, guarded: bool) -> Iterator[tuple[Path, Expression | Text, bool]]:
    if isinstance(node, Expression | Text):
        yield path, node, guarded
    elif isinstance(node, ListOf):
        for index, item in enumerate(node.items):
            yield from _leaves(item, (*path, index), guarded=guarded)
    elif isinstance(node, MapOf):
        for key, inner in node.fields:
            if isinstance(key, str):
                yield from _leaves(inner, (*path, key), guarded=guarded or node.condition is not None)


def _subject(check: StepCheck, expression: Expression, reference: Reference) -> tuple[Kind, Path]:
    """The object that a reference reads, and the path within it."""
    variable, path, plan = reference.variable, reference.path, check.plan
    template = _template_of(check, expression)
    name = str(path[0]) if path else ""
    if variable == "xr" or (variable == "observed" and path[:2] == ("composite", "resource")):
        return check.xr, path if variable == "xr" else path[2:]
    if variable == "resources" and name in plan.by_name:
        return check.kind_of(name), path[2:] if plan.by_name[name].for_each else path[1:]
    if variable == "connections" and name in plan.by_name:
        return Kind(name=f"connections.{name}", shape=_DETAILS), path[2:] if plan.by_name[name].for_each else path[1:]
    if variable == "required" and name in check.required:
        return check.required[name], path[2:] if plan.required[name].selects_many else path[1:]
    if variable == "variables" and name in plan.variables and plan.variables[name] is not expression:
        return Kind(name=f"variables.{name}", shape=shape_of(check, plan.variables[name])), path[1:]
    if variable == "self" and template:
        return check.kind_of(template.name), path
    if variable == "self":
        owners = (key for key, each in plan.required.items() if expression.place[: len(each.place)] == each.place)
        return next((check.required[key] for key in owners), Kind()), path
    if variable == "item" and template and template.for_each and isinstance(template.for_each.items, Expression):
        return Kind(name="item", shape=_item(shape_of(check, template.for_each.items))), path
    return Kind(), ()


def _item(items: Shape) -> Shape:
    if type_name(items) == "a map":
        return {"type": "object", "properties": {"key": {"type": "string"}, "value": items.get("additionalProperties")}}
    first = follow(items, (0,))
    return {} if isinstance(first, Lack) else first


def _template_of(check: StepCheck, expression: Expression) -> Template | None:
    return check.plan.templates[int(expression.place[1])] if expression.place[:1] == ("resources",) else None
