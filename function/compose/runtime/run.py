"""Running a Plan: the stages, in order."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.expressions import Reads
from function.compose.plan.patches import Patch, WhenAbsent
from function.compose.plan.plan import Plan
from function.compose.runtime.expressions.awaited import is_unwritten
from function.compose.runtime.expressions.scope import open_scope
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.outcomes.conditions import set_conditions
from function.compose.runtime.outcomes.validating import hold_back_unvalidated, refuse_invalid, warn_of_invalid
from function.compose.runtime.policy.crd_guard import GUARDED_KINDS, guard_definition
from function.compose.runtime.policy.duplicates import refuse_duplicates
from function.compose.runtime.policy.mutations import mutate, pause_kept
from function.compose.runtime.policy.usages import order_deletion
from function.compose.runtime.resources.connection import compose_secret, secret_name, warn_of_secret_namespace
from function.compose.runtime.resources.generating import generate_values
from function.compose.runtime.resources.instances import ConditionResult, InstanceLister, check_conditions
from function.compose.runtime.resources.metadata import ComposedMetadata, name_template
from function.compose.runtime.resources.patching import SWITCHED_OFF, patcher, require
from function.compose.runtime.resources.status import write_status
from function.compose.runtime.resources.templates import render_templates
from function.compose.runtime.respond import respond, respond_switched_off
from function.compose.runtime.sources.environment import load_environment
from function.compose.runtime.sources.required import Requirements
from function.compose.runtime.state import Run
from function.compose.runtime.trace import IN_SCOPE
from function.compose.runtime.waiting.deletion import has_live
from function.compose.runtime.waiting.handover import hand_over, take_over
from function.compose.runtime.waiting.kept_fields import keep_xr_field
from function.compose.runtime.waiting.protection import hold_back_successors, keep_protected
from function.compose.runtime.waiting.report import report_waiting
from function.expressions.model import PendingError
from function.kube.objects import API_VERSION, KIND
from function.kube.wrapping import wraps
from function.step.answer import Answer
from function.step.envelope import Request
from function.step.external_name_guard import guard_external_name
from function.step.kept import KEPT_KEY
from function.step.kind import Host
from function.step.kind_guard import guard_kind
from function.step.notices import Code
from function.step.trace import Cause, Side
from function.values.document import Document
from function.values.fieldpath import FieldPath

_ALWAYS = ConditionResult()


def run_plan(plan: Plan, request: Request, host: Host) -> Answer:
    run = Run(plan, request, host)
    wire = _run_stages(run)
    if run.trace:
        # The tools evaluate a finished run's expressions again, which must not add to its trace.
        del run.scope[IN_SCOPE]
    else:
        # Its variables refer to the run, so all that the run holds would wait for the garbage collector.
        run.scope.clear()
    return Answer(wire, run.notices, mutated=run.mutated, run=run if run.trace else None)


def _run_stages(run: Run) -> bytes:
    if KEPT_KEY in run.context.fields:
        take_over(run)
    if not run.plan.is_dynamic:
        _compose(run, None, None)
        return respond(run)
    lister, requirements = InstanceLister(run), Requirements(run)
    open_scope(run, lister, requirements)
    is_on = _prepare(run, lister, requirements)
    if not requirements.complete:
        # Crossplane discards this answer, fetches what it asks for, and calls again with its context.
        return bytes(run.response.SerializeToString())
    if is_on:
        _compose(run, lister, requirements)
    else:
        _keep_leaving(run, None, requirements)
        pause_kept(run)
        hold_back_successors(run)
        _report(run)
    # Usages and generated values may have asked for more. The next call must start from the same context.
    return (respond if is_on else respond_switched_off)(run, with_context=requirements.complete)


def _compose(run: Run, lister: InstanceLister | None, requirements: Requirements | None) -> None:
    """Only a dynamic Plan has a lister and requirements."""
    plan, step = run.plan, lister.step if lister else _ALWAYS
    if plan.resets_xr_readiness:
        run.response.desired.composite.ready = fnv1.READY_UNSPECIFIED
    for warning in plan.warnings:
        run.warn(Code.UNKNOWN_HEADER, warning.place, warning.message)
    _patch_environment(run)
    validates = plan.validations and not (step.false or step.pending)
    unvalidated = refuse_invalid(run) if validates else []
    render_templates(run, lister)
    if plan.status is not None:
        write_status(run, plan.status, step)
    compose_secret(run)
    _keep_leaving(run, lister, requirements)
    mutate(run, step)
    hold_back_successors(run)
    if plan.refuses_duplicates:
        refuse_duplicates(run)
    if plan.warns_of_secret_namespace:
        warn_of_secret_namespace(run)
    if validates:
        hold_back_unvalidated(run, unvalidated)
        warn_of_invalid(run)
    if requirements:
        generate_values(run, requirements)
        set_conditions(run, step)
    _guard_and_label(run)
    _report(run)


def _keep_leaving(run: Run, lister: InstanceLister | None, requirements: Requirements | None) -> None:
    if run.plan.keeps_protected:
        keep_protected(run)
    if requirements and run.plan.composes_usages:
        order_deletion(run, lister, requirements)


def _report(run: Run) -> None:
    report_waiting(run)
    hand_over(run)


def _prepare(run: Run, lister: InstanceLister, requirements: Requirements) -> bool:
    """Gather what the step needs from the cluster. False if its condition switches it off."""
    condition = run.plan.condition
    early = condition is not None and not condition.reads & (Reads.ENVIRONMENT | Reads.WAITING)
    if early and not _is_on(run, lister):
        return False
    if run.plan.config_sources or run.plan.default_environment:
        load_environment(run, requirements)
    requirements.ask_for_required(environment_ready=requirements.complete)
    return condition is None or early or not requirements.complete or _is_on(run, lister)


def _is_on(run: Run, lister: InstanceLister) -> bool:
    """If the step's condition is false but its resources may not be deleted, they are still rendered."""
    assert run.plan.condition
    lister.step = result = check_conditions([run.plan.condition], run.scope, None, ConditionResult())
    if not result.false:
        return True
    if result.final:
        return False
    if secret_name(run) in run.live and any(t.connection_details and not t.allow_deletion for t in run.plan.templates):
        return True
    return any(has_live(run, each) for each in run.plan.templates if each.defines and not each.allow_deletion)


def _patch_environment(run: Run) -> None:
    for patch in run.plan.environment_patches:
        source, target = (run.xr, run.environment) if patch.source is Side.XR else (run.environment, run.desired_xr)
        assert isinstance(target, Document)
        absent = patcher(run)(run, patch, source, target, "", run.scope)
        if isinstance(absent, FieldPath) and patch.when_absent is WhenAbsent.FAIL and _may_come(run, patch, absent):
            absent = WaitError(f"{patch.source.owner}{absent}")
        if isinstance(absent, PendingError):
            run.wait("", patch.place, absent)
            if patch.target is Side.ENVIRONMENT:
                run.pending_environment.append((patch.to_path, absent))
            else:
                keep_xr_field(run, patch.place, patch.to_path)
        elif absent and absent is not SWITCHED_OFF and patch.when_absent is WhenAbsent.FAIL:
            raise require(patch, absent)


def _may_come(run: Run, patch: Patch, source: FieldPath) -> bool:
    if not run.plan.required_patches_wait:
        return False
    return source.segments[:1] == ("status",) if patch.source is Side.XR else is_unwritten(run, source.segments)


def _guard_and_label(run: Run) -> None:
    metadata, guards_names = None, run.plan.external_name_guard != "Ignore"
    for composed in run.composed.values():
        if composed.template_name:
            name_template(composed)
        if composed.desired.data.get("kind") in GUARDED_KINDS:
            guard_definition(run, composed)
        observed, desired = composed.observed, composed.desired.data
        if observed is not None and guards_names:
            guard_external_name(run, run.plan.external_name_guard, composed.name, composed.desired, composed.place)
        if observed is not None and (
            desired.get("kind") != observed.text(KIND) or desired.get("apiVersion") != observed.text(API_VERSION)
        ):
            if wraps(observed, composed.desired):
                continue
            guard_kind(run, run.plan.kind_guard, composed.name, composed.desired, composed.place)
        if composed.ours and run.plan.sets_metadata:
            metadata = metadata or ComposedMetadata(run.xr)
            metadata.apply(composed)
    if run.trace:
        for composed in run.composed.values():
            run.trace.wrote(composed.desired, composed.name, Cause.METADATA, composed.place)
