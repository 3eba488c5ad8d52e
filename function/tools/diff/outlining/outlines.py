"""Outlines all the steps of a Composition that the engine runs."""

from collections.abc import Iterable
from contextlib import suppress

from function.compose.plan.plan import Plan
from function.compose.plan.reads import ENVIRONMENT, RESOURCES, Source
from function.templating.plan import Plan as TemplatePlan
from function.tools.diff.outlining.outline import Outline, add_resources_step
from function.tools.diff.outlining.parts import Part, Parts
from function.tools.diff.outlining.template_outline import add_template
from function.tools.pipeline.composition import Step
from function.tools.pipeline.functions import ENVIRONMENT_CONFIGS, builtin_kind, plan_of
from function.values.errors import LimitError
from function.values.work import Budget


def outlines(steps: Iterable[Step]) -> dict[str, Outline]:
    """An invalid input is left out: running it fails, and reports why."""
    found = {"": Outline()}
    # What writes the environment and the XR's status, which any step may read.
    shared: list[tuple[Source, Part]] = []
    for step in steps:
        plan, written = plan_of(step), step.document.at("input")
        if plan is None or not all(mistake.deferred for mistake in plan.mistakes):
            continue
        if isinstance(plan, Plan):
            add_resources_step(plan, Parts(written, plan), found, shared)
        elif isinstance(plan, TemplatePlan):
            _add_template(plan, Part.of(written.value, [Source(ENVIRONMENT)]), found, shared)
        elif builtin_kind(step) == ENVIRONMENT_CONFIGS:
            shared.append((Source(ENVIRONMENT), Part.of(written.value)))
    for outline in found.values():
        identity = outline.types, outline.naming, outline.external_name
        for each in (outline.conditions, *identity, outline.fields, outline.conditional):
            each[:] = [part.with_definitions(shared) for part in each]
    return found


def _add_template(
    plan: TemplatePlan, whole: Part, found: dict[str, Outline], shared: list[tuple[Source, Part]]
) -> None:
    if plan.template:
        with suppress(LimitError, RecursionError), Budget():
            add_template(plan.template.tree, found, shared)
            return
        whole = Part(whole.text, whole.reads | {Source(RESOURCES)})
    # Its text is elsewhere, or too intricate, so any edit may decide anything.
    found[""].transient = False
    found[""].conditions.append(whole)
