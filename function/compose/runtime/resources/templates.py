"""Going through the templates in order, and rendering each resource that is due."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.resources import Template
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.resources.connection import annotate_details, keep_details
from function.compose.runtime.resources.instances import Instance, InstanceLister, Instances
from function.compose.runtime.resources.readiness import readiness
from function.compose.runtime.resources.rendering import keep_patched, render
from function.compose.runtime.state import KeptBecause, Run
from function.compose.runtime.waiting.deletion import is_wrapped, keep_dropped, maybe_patched, warn_of_dropped
from function.compose.runtime.waiting.kept_fields import keep_xr_field, outside_lists
from function.compose.runtime.waiting.kept_resources import keep_resource
from function.compose.runtime.waiting.skipped import expect, follow_skipped
from function.expressions.model import PendingError
from function.step.notices import Code, FatalError
from function.step.trace import Side
from function.values import limits
from function.values.document import ABSENT
from function.values.hints import quote
from function.values.work import spend


def render_templates(run: Run, lister: InstanceLister | None) -> None:
    """`lister` is None for an input in which each template is simply one resource."""
    if lister is None:
        _render_each_once(run)
        return
    makers: dict[str, Template] = {}
    for template in run.plan.templates:
        # An expression above may have looked ahead at it, before patches changed the environment.
        instances = lister.of(template, afresh=run.plan.writes_environment)
        _note_absences(run, template, instances)
        for instance in instances.desired:
            if template.defines:
                _claim_name(run, makers, template, instance.name)
            if _is_due(run, lister, template, instance):
                _render_instance(run, template, instance)
            if run.unwritten or run.environment_told:
                follow_skipped(run, template, instance.name, instance.scope)
            if template.for_each and instance.name not in run.live:
                keep_details(run, template, replacing=True)
        if template.annotated and keep_dropped(run, template, instances):
            _keep_outputs(run, template, instances.pending)
        elif template.connection_details and _lacks_source(run, template, instances):
            keep_details(run, template)
    warn_of_dropped(run)


def _render_each_once(run: Run) -> None:
    for template in run.plan.templates:
        render(run, template, template.name, run.scope)
        if run.unwritten or run.environment_told:
            follow_skipped(run, template, template.name, run.scope)
        if template.connection_details:
            annotate_details(run, template, template.name)
            if run.plan.keeps_published_details and template.name not in run.live:
                keep_details(run, template)


def _note_absences(run: Run, template: Template, instances: Instances) -> None:
    if instances.off:
        run.switched_off.add((template.name,))
    for key in instances.switched_off.values():
        run.switched_off.add((template.name, key) if template.for_each else (template.name,))
    if instances.pending:
        run.wait(template.name, template.place, instances.pending)
        run.hold_back(template.name, unnamed=True)
        for name in () if template.defines else maybe_patched(run, template):
            keep_patched(run, template, name, instances.pending)


def _render_instance(run: Run, template: Template, instance: Instance) -> None:
    name = instance.name
    try:
        # With no base there is no resource to keep, so an absence must not switch the patches on.
        render(run, template, name, instance.scope, None if template.defines else instance.pending)
    except FatalError as error:
        # It is rendered only because it exists, so it may lack just what its condition would have checked.
        if not (template.defines and (instance.kept_despite or instance.pending)):
            raise
        keep_resource(run, name, template, KeptBecause.UNRENDERED, unwrapped=is_wrapped(run, template, name))
        _keep_outputs(run, template, instance.pending)
        if instance.kept_despite:
            advice = 'Restore the data, or give it "allowDeletion: true" to let it be deleted.'
            message = f"resource {quote(name)} is kept as it was last applied, since it cannot be rendered. {advice}"
            run.warn(Code.KEPT, instance.kept_despite.place, f"{message} {error}", name)
    if template.connection_details:
        annotate_details(run, template, name)


def _keep_outputs(run: Run, template: Template, pending: PendingError | None) -> None:
    """A kept resource's patches are not run, so what they gave the XR and the environment must stand."""
    keep_details(run, template, replacing=template.for_each is not None)
    for patch in template.patches:
        if patch.target is Side.XR and run.desired_xr.peek(outside_lists(patch.to_path)) is ABSENT:
            keep_xr_field(run, patch.place, patch.to_path)
        elif patch.target is Side.ENVIRONMENT and pending:
            run.pending_environment.append((patch.to_path, pending))
        elif patch.target is Side.ENVIRONMENT:
            expect(run, patch, template.name)


def _lacks_source(run: Run, template: Template, instances: Instances) -> bool:
    """Whether the template has no live resource to take connection details from, though it may have again."""
    if any(instance.name in run.live for instance in instances.desired):
        return False
    return bool(instances.desired) or instances.unknown or (instances.transient and not template.allow_deletion)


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
    if unmet:
        run.withdraw(name)
    elif instance.pending:
        run.hold_back(name)
    return not (unmet or instance.pending)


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
