"""Finding resources that are held back for each other, and so are never created."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from function.compose.plan.expressions import Expression, Text
from function.compose.plan.plan import Plan
from function.compose.plan.resources import Template
from function.step.notices import Place
from function.step.trace import Side
from function.tools.analysis import rules
from function.tools.analysis.context import StepCheck
from function.tools.analysis.plan.expressions import leaves
from function.tools.analysis.plan.matching import defaulted
from function.values.hints import quote


def check_cycles(check: StepCheck, others: list[Plan]) -> None:
    """`others` are the other steps' Plans, which may create a resource that this one holds back."""
    elsewhere = {each.name for plan in others for each in plan.templates if each.defines}
    waits = {
        each.name: dict(_waits(check, each))
        for each in check.plan.templates
        if each.defines and each.name not in elsewhere
    }
    while cycle := _cycle(waits):
        if len(cycle) == 2:
            message = f"{quote(cycle[0])} waits for itself, so it is never created."
        else:
            message = f"{' -> '.join(map(quote, cycle))} is a cycle: each waits for the next, so none is ever created."
        advice = "Make one read optional, as in resources.?name.status.id, so that its field is set later."
        check.report(rules.REFERENCE_CYCLE, waits[cycle[0]][cycle[1]], f"{message} {advice}")
        waits = {name: each for name, each in waits.items() if name not in cycle}


def _cycle(waits: dict[str, dict[str, Place]]) -> list[str]:
    try:
        TopologicalSorter(waits).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _waits(check: StepCheck, template: Template) -> Iterator[tuple[str, Place]]:
    """The templates without whose resources it is never created, and where it says so."""
    # The compiler reports a cycle that has nothing but these.
    if not any(mistake.place[2:3] == ("dependsOn",) for mistake in check.plan.mistakes):
        for name in template.depends_on:
            # A template that may stand for no resource is then not waited for.
            if (other := check.plan.by_name.get(name)) and not (other.condition or other.for_each):
                yield name, (*template.place, "dependsOn")
    for expression in chain(_always_evaluated(template), defaulted(check, template)):
        if expression in check.inferred:
            yield from ((name, expression.place) for name in sorted(check.inferred[expression].needs))


def _always_evaluated(template: Template) -> Iterator[Expression]:
    patched = [each.expression for each in template.patches if each.target is Side.RESOURCE and not each.conditions]
    items = template.for_each.items if template.for_each else None
    for node in filter(None, (template.condition, items, template.resource_name, template.body, *patched)):
        for _, leaf, guarded in leaves(node):
            if not guarded:
                yield from leaf.expressions if isinstance(leaf, Text) else (leaf,)
