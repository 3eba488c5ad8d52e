"""Crossplane deletes what is left out, so a loop must not drop a resource because transient data is missing."""

from function.compose.plan.expressions import Text
from function.compose.plan.resources import Template
from function.compose.runtime.resources.connection import secret_name
from function.compose.runtime.resources.instances import InstanceLister, Instances, refusal
from function.compose.runtime.state import Run
from function.kube.objects import ANNOTATIONS, KIND, TEMPLATE_ANNOTATION
from function.kube.wrapping import MANIFEST, WRAPPED_KIND
from function.values.fieldpath import FieldPath
from function.values.hints import name_some
from function.values.work import spend

_TEMPLATE = ANNOTATIONS.child(TEMPLATE_ANNOTATION)
_WRAPPED_TEMPLATE = FieldPath.of(*MANIFEST.segments, *_TEMPLATE.segments)


def refuse_accidental_deletion(run: Run, lister: InstanceLister) -> None:
    """Call once every template has been rendered."""
    for template in run.plan.templates:
        if template.annotated:
            _refuse_dropping(run, template, lister.of(template))


def _refuse_dropping(run: Run, template: Template, instances: Instances) -> None:
    if instances.off or not (instances.unknown or (template.transient_names and not template.allow_deletion)):
        return
    lost = [name for name in live_of(run, template, unnamed=instances.unknown) if name not in instances.switched_off]
    if not lost:
        return
    if instances.pending:
        problem = f"it waits for {instances.pending}, so it cannot tell whether {name_some(lost)} should stay."
        advice = "Nothing is changed until it can."
    else:
        problem = f"{name_some(lost)} would be deleted, on the word of data that may be absent for a moment."
        advice = 'If that is meant, write "allowDeletion: true".'
    setting = "forEach" if template.for_each else "resourceName"
    raise refusal(template, setting, f"{problem} {advice} If a later step makes them, move that step first.")


def maybe_patched(run: Run, template: Template) -> list[str]:
    """The live resources that a template with no base could be meant for, while it cannot name them."""
    spend(len(run.live))
    return sorted(name for name in run.live if name != secret_name(run) and _could_name(template, name))


def live_of(run: Run, template: Template, *, unnamed: bool) -> list[str]:
    """The live resources that nothing desires, and that are the template's or may be about to become so.

    `unnamed` says that the template cannot name its resources at all.
    """
    spend(10 * len(run.live))
    # The connection Secret is desired last, and belongs to no template.
    live = {name: each for name in sorted(run.live) if name != secret_name(run) and (each := run.observed(name))}
    owners = {name: each.text(_TEMPLATE) or each.text(_WRAPPED_TEMPLATE) for name, each in live.items()}
    taking_over = template.name not in owners.values()
    by_name = run.plan.by_name

    def is_own(name: str) -> bool:
        owner = owners[name]
        if owner == template.name:
            return True
        if template.kind not in (None, live[name].text(KIND), live[name].text(WRAPPED_KIND)):
            return False
        if not owner:
            switched_off = name in by_name and not by_name[name].annotated
            return (unnamed and not switched_off) or ((unnamed or taking_over) and _could_name(template, name))
        if template.resource_name is None or not _could_name(template, name):
            return False
        # Its template is still there and hands it over, or was renamed.
        return unnamed and bool(_start_of_names(template)) if owner in by_name else taking_over

    desired = run.response.desired.resources
    return [name for name in live if name not in run.composed and name not in desired and is_own(name)]


def _could_name(template: Template, name: str) -> bool:
    return name.startswith(_start_of_names(template)) or (template.resource_name is not None and name == template.name)


def _start_of_names(template: Template) -> str:
    written = template.resource_name
    if written is None:
        return f"{template.name}-"
    start = written.parts[0] if isinstance(written, Text) else written.value
    return start if isinstance(start, str) else ""
