"""Crossplane deletes what is left out, so a loop must not drop a resource because transient data is missing."""

from function.compose.plan.expressions import Text
from function.compose.plan.resources import Template
from function.compose.runtime.resources.connection import secret_name
from function.compose.runtime.resources.instances import Instances
from function.compose.runtime.state import KeptBecause, Run
from function.compose.runtime.waiting.kept_resources import keep_resource
from function.kube.objects import ANNOTATIONS, KIND, TEMPLATE_ANNOTATION
from function.kube.wrapping import WRAPPED_KIND, inside
from function.step.notices import Code
from function.values.document import Readable
from function.values.hints import quote
from function.values.work import spend

_TEMPLATE = ANNOTATIONS.child(TEMPLATE_ANNOTATION)
_WRAPPED_TEMPLATE = inside(_TEMPLATE)


def keep_dropped(run: Run, template: Template, instances: Instances) -> bool:
    """Keep the live resources that the template leaves out and may not delete. Returns whether there are any."""
    if instances.off or not (instances.unknown or (template.transient_names and not template.allow_deletion)):
        return False
    lost = [name for name in live_of(run, template, unnamed=instances.unknown) if name not in instances.switched_off]
    because = KeptBecause.NAMES_WAIT if instances.pending else KeptBecause.TRANSIENT
    for name in lost:
        keep_resource(run, name, template, because, unwrapped=is_wrapped(run, template, name))
    return bool(lost)


def warn_of_dropped(run: Run) -> None:
    """Call once every template has been rendered, since a later one may have taken a resource over."""
    for name, kept in run.kept.items():
        template = run.plan.by_name.get(kept.template)
        if kept.because is KeptBecause.TRANSIENT and template and name in run.composed and template.annotated:
            setting = "forEach" if template.for_each else "resourceName"
            run.warn(
                Code.KEPT,
                (*template.place, setting),
                f"resource {quote(name)} is kept: {quote(template.name)} no longer names it, but reads data that can "
                "be missing temporarily, such as a status or the environment. "
                'To delete it, write "allowDeletion: true".',
                name,
            )


def template_name_of(observed: Readable) -> str:
    return observed.text(_TEMPLATE) or observed.text(_WRAPPED_TEMPLATE)


def is_wrapped(run: Run, template: Template, name: str) -> bool:
    """Whether the live object is a wrapper that a later step puts around what the template makes."""
    observed = run.observed(name)
    assert observed is not None
    if template.kind is None:
        return bool(observed.text(_WRAPPED_TEMPLATE))
    return observed.text(KIND) != template.kind == observed.text(WRAPPED_KIND)


def has_live(run: Run, template: Template) -> bool:
    return bool(live_of(run, template, unnamed=True)) if template.annotated else template.name in run.live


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
    owners = {name: template_name_of(each) for name, each in live.items()}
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

    def is_desired(name: str) -> bool:
        # An earlier step keeps every protected resource that it does not know.
        only_protected = name in run.kept and run.kept[name].because is KeptBecause.PROTECTED
        return name in run.composed or (name in run.response.desired.resources and not only_protected)

    return [name for name in live if not is_desired(name) and is_own(name)]


def _could_name(template: Template, name: str) -> bool:
    return name.startswith(_start_of_names(template)) or (template.resource_name is not None and name == template.name)


def _start_of_names(template: Template) -> str:
    written = template.resource_name
    if written is None:
        return f"{template.name}-"
    start = written.parts[0] if isinstance(written, Text) else written.value
    return start if isinstance(start, str) else ""
