"""Going through the templates in order, and rendering each resource that is due."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.resources import Template
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.resources.connection import published
from function.compose.runtime.resources.instances import Instance, InstanceLister, Instances
from function.compose.runtime.resources.readiness import readiness
from function.compose.runtime.resources.rendering import keep_patched, render
from function.compose.runtime.state import Run
from function.compose.runtime.waiting.deletion import maybe_patched, refuse_accidental_deletion
from function.expressions.model import PendingError
from function.step.notices import Code, FatalError
from function.values import limits
from function.values.hints import quote
from function.values.work import spend, spend_on_text


def render_templates(run: Run, lister: InstanceLister | None) -> None:
    """`lister` is None for an input in which each template is simply one resource."""
    if lister is None:
        for template in run.plan.templates:
            render(run, template, template.name, run.scope)
            if template.connection_details and run.plan.keeps_published_details and template.name not in run.live:
                _keep_details(run, template)
        return
    makers: dict[str, Template] = {}
    for template in run.plan.templates:
        # An expression above may have looked ahead at it, before patches changed the environment.
        instances = lister.of(template, afresh=run.plan.writes_environment)
        if instances.pending:
            run.wait(template.name, template.place, instances.pending)
            run.hold_back(template.name, unnamed=True)
            for name in () if template.defines else maybe_patched(run, template):
                keep_patched(run, template, name, instances.pending)
        for instance in instances.desired:
            if template.defines:
                _claim_name(run, makers, template, instance.name)
            if _is_due(run, lister, template, instance):
                _render_instance(run, template, instance)
        if template.connection_details and _lacks_source(run, template, instances):
            _keep_details(run, template)
    refuse_accidental_deletion(run, lister)


def _render_instance(run: Run, template: Template, instance: Instance) -> None:
    try:
        # With no base there is no resource to keep, so an absence must not switch the patches on.
        render(run, template, instance.name, instance.scope, None if template.defines else instance.pending)
    except FatalError as error:
        if not instance.kept_despite:
            raise
        why = "Its condition is false, but reads data that may be absent for a moment, so it is still rendered."
        raise FatalError(error.place, f'{error} {why} Restore the data, or write "allowDeletion: true".') from None


def _lacks_source(run: Run, template: Template, instances: Instances) -> bool:
    """Whether the template has no live resource to take connection details from, though it may have again."""
    if any(instance.name in run.live for instance in instances.desired):
        return False
    return bool(instances.desired) or instances.unknown or (instances.transient and not template.allow_deletion)


def _keep_details(run: Run, template: Template) -> None:
    """With its last key, the connection Secret would be deleted."""
    details = run.response.desired.composite.connection_details
    for detail in template.connection_details:
        if detail.name not in details and (value := published(run, detail.name)) is not None:
            spend_on_text(len(value))
            details[detail.name] = value


def _claim_name(run: Run, makers: dict[str, Template], template: Template, name: str) -> None:
    maker = makers.get(name)
    if maker and (maker.annotated or template.annotated):
        others = "twice" if maker is template else f"by {quote(maker.name)} too"
        told = run.secrets().show(name, derived=template.transient_names)
        message = f"resource {quote(template.name)}: the name {told} is produced {others}. Give each its own."
        raise FatalError.at(template.place, message)
    makers[name] = template
    if len(makers) > limits.RESOURCES:
        message = f"the step makes too many resources: the limit is {limits.RESOURCES:,}."
        raise FatalError.at(template.place, message)


def _is_due(run: Run, lister: InstanceLister, template: Template, instance: Instance) -> bool:
    name = instance.name
    if instance.kept_despite:
        run.warn(
            Code.KEPT,
            instance.kept_despite.place,
            f"the condition is false, but resource {quote(name)} is kept, since the condition reads data that may be "
            'absent for a moment. To let it be deleted, give the resource "allowDeletion: true".',
            name,
        )
    elif instance.pending:
        run.wait(name, template.place, instance.pending)
    if name in run.live:
        return True
    unmet = [error for each in template.depends_on if (error := _unmet(run, lister, run.plan.by_name[each]))]
    for error in unmet:
        run.wait(name, (*template.place, "dependsOn"), error)
    if unmet or instance.pending:
        run.hold_back(name)
        return False
    return True


def _unmet(run: Run, lister: InstanceLister, dependency: Template) -> PendingError | None:
    if dependency.name not in lister.unmet:
        lister.unmet[dependency.name] = _first_unready(run, lister, dependency)
    spend(1)
    return lister.unmet[dependency.name]


def _first_unready(run: Run, lister: InstanceLister, template: Template) -> PendingError | None:
    try:
        desired = lister.desired(template)
    except PendingError:
        return WaitError(f"{quote(template.name)} to be ready")
    for instance in desired:
        earlier = run.response.desired.resources
        ready = earlier[instance.name].ready if template.keeps_readiness and instance.name in earlier else None
        if (
            instance.name not in run.live
            or (ready or readiness(run, template, instance.name, instance.scope)) != fnv1.READY_TRUE
        ):
            return WaitError(f"{quote(instance.name)} to be ready")
    return None
