"""Checking that the type of an expression fits what takes its result: a field, text, a condition or a loop."""

from collections.abc import Callable, Iterator

from function.compose.plan.expressions import Expression, ListOf, MapOf, Node, Text
from function.compose.plan.patches import Patch
from function.compose.plan.plan import Plan
from function.schema.keywords import Path
from function.tools.analysis import rules
from function.tools.analysis.context import Kind, StepCheck
from function.tools.analysis.inference.step import type_of
from function.tools.analysis.plan.fitting import check_fit
from function.tools.analysis.plan.flow import Flow
from function.tools.schemas.shapes import NoSuchPath, follow, type_name
from function.values.fieldpath import format_path
from function.values.hints import printable

_SCALARS = {"a string", "a number", "a boolean"}


def check_uses(check: StepCheck) -> None:
    """The rules that need no schema for the result."""
    plan = check.plan
    readiness = [each.passes for template in plan.templates for each in template.readiness_checks]
    readiness += [each.passes for required in plan.required.values() for each in required.readiness_checks]
    for condition in (*conditions_of(plan), *(each.expression for each in plan.validations), *readiness):
        _expect(check, condition, {"a boolean"}, "it must be true or false, and is {}. Compare it, as in x != ''.")
    for status in plan.status_conditions:
        _expect(check, status.status, {"a boolean", "a string"}, "it must be true or false, and is {}. Compare it.")
    for loop in (each.for_each for each in plan.templates if each.for_each):
        items = loop.items.expressions[0] if isinstance(loop.items, Text) and loop.items.finish else loop.items
        message = "items must be a list or a map, and is {}. For a count, use lists.range(n)."
        _expect(check, items, {"a list", "a map"}, message)
        _expect(check, loop.key, _SCALARS, "a key is a string, number or boolean, and this is {}.")
    for text in _texts(plan):
        for expression in () if text.finish else text.expressions:
            message = "text can hold a string, number or boolean, and this is {}. Use toJson(), or join() for a list."
            _expect(check, expression, _SCALARS, message)


def patches_of(plan: Plan) -> list[Patch]:
    patches = [patch for template in plan.templates for patch in template.patches]
    patches += [patch for patch_set in plan.patch_sets for patch in patch_set.patches]
    return [*plan.environment_patches, *plan.connection_secret.patches, *patches]


def conditions_of(plan: Plan) -> list[Expression]:
    """Each `condition` and `$if`, wherever it stands."""
    conditions = [plan.condition, *(each.condition for each in plan.templates)]
    conditions += [each.condition for each in plan.mutations] + [each.condition for each in plan.required.values()]
    conditions += [each.condition for each in _nodes(plan) if isinstance(each, MapOf)]
    conditions += [each for patch in patches_of(plan) for each in patch.conditions]
    return [each for each in conditions if each]


def check_types(
    check: StepCheck, node: Node, kind: Kind, root: Path, unless: Callable[[Path], bool] = lambda _: False
) -> None:
    """Compare each expression of a template with the field that it fills, unless something else decides the field."""
    for path, leaf, guarded in leaves(node, root):
        target = follow(kind.shape, path, wildcards=True)
        if isinstance(target, NoSuchPath) or unless(path):
            continue
        expression = leaf.expressions[0] if isinstance(leaf, Text) else leaf
        flow = Flow.of_type(type_of(check, expression))
        if isinstance(leaf, Text) and not leaf.finish:
            flow = Flow(("1",))
        elif isinstance(leaf, Text):
            if flow.types and flow.types <= {"a number", "a boolean"} and type_name(target) != "a string":
                message = f"the block turns {min(flow.types)} into text that ends in a newline. Start it with |- or >-."
                check.report(rules.TRAILING_NEWLINE, expression.place, message)
                continue
            flow = _in_block(flow)
        subject = f"{format_path(path)} of {printable(kind.name)}"
        check_fit(check.under(guarded), expression.place, flow, target, subject, computed=True)


def leaves(node: Node, path: Path = (), *, guarded: bool = False) -> Iterator[tuple[Path, Expression | Text, bool]]:
    """Each computed value at a known path, and whether it is under a `$if`."""
    if isinstance(node, Expression | Text):
        yield path, node, guarded
    elif isinstance(node, ListOf):
        for index, item in enumerate(node.items):
            yield from leaves(item, (*path, index), guarded=guarded)
    elif isinstance(node, MapOf):
        for key, inner in node.fields:
            if isinstance(key, str):
                yield from leaves(inner, (*path, key), guarded=guarded or node.condition is not None)


def _in_block(flow: Flow) -> Flow:
    """Alone in a YAML block, a list or a map stays one, and anything else becomes text."""
    if flow.types and flow.types.isdisjoint(_SCALARS):
        return flow
    return Flow(tuple(each if type(each) in (list, dict) else "1" for each in flow.examples or ("1", [], {})))


def _expect(check: StepCheck, expression: object, wanted: set[str], message: str) -> None:
    if isinstance(expression, Expression):
        given = type_of(check, expression).written_as
        if given and given.isdisjoint(wanted):
            check.report(rules.TYPE_MISMATCH, expression.place, message.format(" or ".join(sorted(given))))


def _texts(plan: Plan) -> list[Text]:
    return [each for each in _nodes(plan) if isinstance(each, Text)]


def _nodes(plan: Plan) -> Iterator[object]:
    """Every part of every value that may have `${}` in it, keys included."""
    waiting: list[object] = [plan.status, *(each.body for each in plan.defaults)]
    waiting += [each.value for each in plan.mutations]
    waiting += [each.texts for each in plan.required.values()]
    waiting += [each.message for each in plan.validations]
    waiting += [text for each in plan.status_conditions for text in (each.reason, each.message)]
    for template in plan.templates:
        waiting += [template.body, template.resource_name, template.for_each and template.for_each.items]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, ListOf):
            waiting += node.items
        elif isinstance(node, MapOf):
            waiting += [part for pair in node.fields for part in pair]
