"""Crossplane deletes what is left out, so a loop must not drop a resource because transient data is missing."""

from bisect import bisect_left, bisect_right

from function.compose.plan.expressions import Text
from function.compose.plan.resources import Template
from function.compose.runtime.resources.connection import secret_name
from function.compose.runtime.resources.instances import Instances
from function.compose.runtime.state import KeptBecause, LiveOwners, Run
from function.compose.runtime.waiting.kept_resources import keep_resource
from function.kube.objects import KIND, TEMPLATE
from function.kube.wrapping import WRAPPED_KIND, inside
from function.step.notices import Code
from function.values.document import Readable
from function.values.hints import quote
from function.values.work import spend

_WRAPPED_TEMPLATE = inside(TEMPLATE)


def keep_dropped(run: Run, template: Template, instances: Instances) -> bool:
    """Keep the live resources that the template leaves out and may not delete. Returns whether there are any."""
    if not _keeps_dropped(template, instances):
        return False
    lost = [name for name in live_of(run, template, unnamed=instances.unknown) if name not in instances.switched_off]
    because = KeptBecause.NAMES_WAIT if instances.pending else KeptBecause.TRANSIENT
    for name in lost:
        keep_resource(run, name, template, because, unwrapped=is_wrapped(run, template, name))
    return bool(lost)


def keeps_all(run: Run, template: Template, instances: Instances) -> bool:
    """Whether the loop lists nothing, yet has resources that it keeps. What reads it must not take it for empty."""
    if instances.desired or not _keeps_dropped(template, instances):
        return False
    return any(name not in instances.switched_off for name in _owners(run).by_owner.get(template.name, ()))


def _keeps_dropped(template: Template, instances: Instances) -> bool:
    return not instances.off and (instances.unknown or (template.transient_names and not template.allow_deletion))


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
    return observed.text(TEMPLATE) or observed.text(_WRAPPED_TEMPLATE)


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
    return sorted(_nameable(_owners(run), template))


def live_of(run: Run, template: Template, *, unnamed: bool) -> list[str]:
    """The live resources that nothing desires, and that are the template's or may be about to become so.

    `unnamed` says that the template cannot name its resources at all.
    """
    owners, by_name = _owners(run), run.plan.by_name
    taking_over = template.name not in owners.by_owner
    candidates = {*owners.by_owner.get(template.name, ()), *(owners.by_owner.get("", ()) if unnamed else ())}
    if unnamed or taking_over:
        candidates |= _nameable(owners, template)
    spend(len(candidates))

    def is_own(name: str) -> bool:
        owner, live = owners.owner_of[name], run.observed(name)
        if owner == template.name:
            return True
        if not owner:
            switched_off = name in by_name and not by_name[name].annotated
            may_be = not switched_off or _could_name(template, name)
        elif owner in by_name:
            # Its template is still there, and may hand it over.
            may_be = template.resource_name is not None and unnamed and bool(_start_of_names(template))
        else:
            # Its template may have been renamed.
            may_be = template.resource_name is not None and taking_over
        assert live is not None
        return may_be and template.kind in (None, live.text(KIND), live.text(WRAPPED_KIND))

    def is_desired(name: str) -> bool:
        # An earlier step keeps every protected resource that it does not know.
        only_protected = name in run.kept and run.kept[name].because is KeptBecause.PROTECTED
        return name in run.composed or (name in run.response.desired.resources and not only_protected)

    return sorted(name for name in candidates if not is_desired(name) and is_own(name))


def _owners(run: Run) -> LiveOwners:
    if run.live_owners is None:
        spend(10 * len(run.live))
        # The connection Secret is desired last, and belongs to no template.
        names = sorted(set(run.live) - {secret_name(run)})
        owner_of = {name: template_name_of(each) for name in names if (each := run.observed(name))}
        run.live_owners = LiveOwners(list(owner_of), owner_of, {})
        for name, owner in owner_of.items():
            run.live_owners.by_owner.setdefault(owner, []).append(name)
    return run.live_owners


def _nameable(owners: LiveOwners, template: Template) -> set[str]:
    start = _start_of_names(template)
    first = bisect_left(owners.names, start)
    near = owners.names[first : bisect_right(owners.names, start, first, key=lambda name: name[: len(start)])]
    spend(len(near))
    return {name for name in (*near, template.name) if name in owners.owner_of and _could_name(template, name)}


def _could_name(template: Template, name: str) -> bool:
    return name.startswith(_start_of_names(template)) or (template.resource_name is not None and name == template.name)


def _start_of_names(template: Template) -> str:
    written = template.resource_name
    if written is None:
        return f"{template.name}-"
    start = written.parts[0] if isinstance(written, Text) else written.value
    return start if isinstance(start, str) else ""
