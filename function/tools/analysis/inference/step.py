"""The types of the variables that a step's expressions read, and so of those expressions."""

from dataclasses import replace

from function.compose.plan.expressions import Constant, Expression, Node
from function.compose.plan.resources import Template
from function.expressions.parser import parse
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.inference.model import (
    UNKNOWN,
    Inferred,
    Type,
    join,
    list_of,
    of_kind,
    of_shape,
    of_value,
)
from function.tools.analysis.inference.walk import Walk
from function.tools.schemas.shapes import Shape
from function.values import Json

_DETAILS: Shape = {"type": "object", "additionalProperties": {"type": "string"}}
_MAP, _LIST = frozenset({"map"}), frozenset({"list"})


def infer_step(check: StepCheck) -> None:
    """Reports what cannot work inside each expression, and keeps what it learns in `check.inferred`."""
    plan = check.plan
    compiled = set(plan.expressions)
    loops = [each.for_each.items for each in plan.templates if each.for_each]
    # What others read comes first.
    for expression in (*plan.variables.values(), *loops, *plan.expressions):
        if isinstance(expression, Expression) and expression in compiled and expression not in check.inferred:
            check.inferred[expression] = infer_expression(check, expression)


def infer_expression(check: StepCheck, expression: Expression, value: Type = UNKNOWN) -> Inferred:
    """`value` is what a `cel` transform is given."""
    variables = {name: check.inferred.get(each) or Inferred() for name, each in check.plan.variables.items()}
    read = {each.variable for each in expression.program.references}
    names = {name: value if name == "value" else _variable(check, expression, name) for name in read}
    place = expression.place
    walk = Walk(place, names, variables, lambda rule, message: check.report(rule, place, message))
    return walk.infer(parse(expression.program.source))


def type_of(check: StepCheck, expression: Expression) -> Type:
    return check.inferred[expression].type if expression in check.inferred else UNKNOWN


def _variable(check: StepCheck, expression: Expression, name: str) -> Type:
    plan, place = check.plan, expression.place
    template = plan.templates[int(place[1])] if place[:1] == ("resources",) else None
    xr = of_shape(check.xr.name, check.xr.shape, is_xr=True)
    match name:
        case "xr":
            return xr
        case "observed":
            return _map(composite=_map(resource=xr))
        case "variables":
            return _map(**{key: type_of(check, each) for key, each in plan.variables.items()})
        case "resources":
            return _map(**{key: _live(each, check.kind_of(key)) for key, each in plan.by_name.items()})
        case "connections":
            details = {key: Kind(name=f"connections.{key}", shape=_DETAILS) for key in plan.by_name}
            return _map(**{key: _live(each, details[key]) for key, each in plan.by_name.items()})
        case "required":
            return _map(**{key: _required(check, key) for key in check.required})
        case "self" if template:
            return _object(check.kind_of(template.name))
        case "self":
            owners = (key for key, each in plan.required.items() if place[: len(each.place)] == each.place)
            return next((_object(check.required[key]) for key in owners), UNKNOWN)
        case "item" if template and template.for_each:
            return _item(_items(check, template.for_each.items))
        case "index":
            return of_kind("int")
    return UNKNOWN


def _map(**fields: Type) -> Type:
    return Type(_MAP, fields=fields, direct=True)


def _object(kind: Kind) -> Type:
    return of_shape(kind.name, kind.shape) if kind.shape else _map()


def _live(template: Template, kind: Kind) -> Type:
    one = replace(_object(kind), template=template.name)
    return Type(_MAP, one, direct=True) if template.for_each else one


def _required(check: StepCheck, name: str) -> Type:
    one = _object(check.required[name])
    return Type(_LIST, one, direct=True) if check.plan.required[name].selects_many else one


def _items(check: StepCheck, items: Node) -> Type:
    if isinstance(items, Expression):
        return type_of(check, items).unwrapped
    return _constant(items.value) if isinstance(items, Constant) else UNKNOWN


def _constant(value: Json) -> Type:
    if type(value) is list:
        return list_of([_constant(each) for each in value])
    if type(value) is dict and value:
        fields = {key: _constant(each) for key, each in value.items()}
        return Type(_MAP, join(*fields.values()), fields)
    return of_kind("int", "double") if type(value) in (int, float) else of_value(value)


def _item(items: Type) -> Type:
    item = items.item.through_json()
    if not items.is_only("map"):
        return item if items.is_only("list") else UNKNOWN
    entry = of_shape("item", {"type": "object", "properties": {"key": {"type": "string"}, "value": {}}})
    return replace(entry, direct=items.direct, fields={"value": item})
