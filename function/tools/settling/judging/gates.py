"""The `if`, `with` or `range` of a Go template that decides whether a resource is rendered."""

from function.gotemplate.syntax.tree import Control, Text, walk
from function.templating.state import TemplateRun
from function.tools.pipeline.runner import Outcome
from function.tools.report.problems import Location


def gate_of(name: str, rendering: Outcome, dropping: Outcome) -> Location | None:
    """The outermost one around the resource that went another way in `dropping`. Both outcomes must be traced."""
    for (step, before), (_, after) in zip(rendering.steps, dropping.steps, strict=True):
        old, new = before.run, after.run
        if not (isinstance(old, TemplateRun) and isinstance(new, TemplateRun)):
            continue
        if name not in old.composed or name in new.composed:
            continue
        origins = old.rendering.origins(old.composed[name].document)
        written = {piece.node.offset for piece in origins["kind",].pieces[:1]} if ("kind",) in origins else set()
        were, are = old.rendering.recording.arms, new.rendering.recording.arms
        nodes = walk(tuple(node for block in old.rendering.template.tree.values() for node in block))
        for control in (each for each in nodes if isinstance(each, Control)):
            for is_body, arm in ((True, control.body), (False, control.otherwise)):
                # In a loop, other items may still take the arm.
                is_left = (control.offset, is_body) not in are or (control.offset, not is_body) in are - were
                if is_left and any(isinstance(each, Text) and each.offset in written for each in walk(arm)):
                    position = old.rendering.source.position(control.offset)
                    return step.locate(position.place, position.offset) if position.offset is not None else None
    return None
