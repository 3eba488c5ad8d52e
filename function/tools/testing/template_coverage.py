"""The branches of a Go template, for coverage."""

from collections.abc import Iterator

from function.gotemplate.syntax.tree import Control, walk
from function.templating.plan import Plan
from function.templating.source import Position

_GAPS = {
    ("if", True): "this if is never true",
    ("if", False): "this if is never false",
    ("with", True): "this with never has a value",
    ("with", False): "this with is never empty",
    ("range", True): "this range never has an item",
}


def branches(plan: Plan) -> Iterator[tuple[tuple[int, bool], Position, str]]:
    """Each with where it is written, and what to say if no test takes it. Only an inline template has any."""
    if plan.template is None or plan.source is None:
        return
    for node in (node for block in plan.template.tree.values() for node in walk(block)):
        if isinstance(node, Control):
            yield (node.offset, True), plan.source.position(node.offset), _GAPS[node.keyword, True]
            if node.else_offset is not None:
                yield (node.offset, False), plan.source.position(node.else_offset), "this else is never reached"
            elif gap := _GAPS.get((node.keyword, False)):
                yield (node.offset, False), plan.source.position(node.offset), gap
