"""Running a Plan: the stages, in order."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.expressions import Reads
from function.compose.plan.patches import Side, WhenAbsent
from function.compose.runtime.expressions.scope import open_scope
from function.compose.runtime.policy.crd_guard import GUARDED_KINDS, guard_definition
from function.compose.runtime.policy.kind_guard import guard_kind, keeps_type
from function.compose.runtime.policy.mutations import mutate
from function.compose.runtime.resources.connection import compose_secret, secret_name
from function.compose.runtime.resources.instances import Members, Verdict, judge
from function.compose.runtime.resources.metadata import Stamp, mark_member
from function.compose.runtime.resources.patching import SWITCHED_OFF, patcher, require
from function.compose.runtime.resources.status import write_status
from function.compose.runtime.resources.templates import render_templates
from function.compose.runtime.respond import respond, respond_unchanged
from function.compose.runtime.sources.environment import load_environment
from function.compose.runtime.sources.required import Requirements
from function.compose.runtime.state import Run
from function.compose.runtime.trace import Cause
from function.compose.runtime.waiting.deletion import live_of
from function.compose.runtime.waiting.kept_fields import Hold
from function.compose.runtime.waiting.report import report_waiting
from function.expressions.model import PendingError
from function.kube.wrapping import wraps
from function.values.document import Document

_ALWAYS = Verdict()


def run_plan(run: Run) -> bytes:
    """The response. After a FatalError the Run is half done, and must be thrown away."""
    plan, members = run.plan, None
    if plan.is_dynamic:
        members, requirements = Members(run), Requirements(run)
        open_scope(run, members, requirements)
        is_on = _prepare(run, members, requirements)
        if not requirements.complete:
            # Crossplane discards this answer, fetches what it asks for, and calls again with its context.
            return respond_unchanged(run, with_context=False)
        if not is_on:
            report_waiting(run)
            return respond_unchanged(run, with_context=True)
    if plan.follows_go:
        # The Go function forgets the readiness that an earlier step gave the XR.
        run.response.desired.composite.ready = fnv1.READY_UNSPECIFIED
    for warning in plan.warnings:
        run.warn(warning.place, warning.message)
    _patch_environment(run)
    render_templates(run, members)
    step = members.step if members else _ALWAYS
    if plan.status is not None:
        write_status(run, plan.status, step)
    compose_secret(run)
    mutate(run, step)
    _guard_and_stamp(run)
    report_waiting(run)
    return respond(run)


def _prepare(run: Run, members: Members, requirements: Requirements) -> bool:
    """Gather what the step needs from the cluster. False if its condition switches it off."""
    condition = run.plan.condition
    early = condition is not None and not condition.reads & (Reads.ENVIRONMENT | Reads.WAITING)
    if early and not _is_on(run, members):
        return False
    if run.plan.config_sources or run.plan.default_environment:
        load_environment(run, requirements)
    requirements.ask_for_required(environment_ready=requirements.complete)
    return condition is None or early or not requirements.complete or _is_on(run, members)


def _is_on(run: Run, members: Members) -> bool:
    """A step whose condition is false still runs while it has resources that the condition may not delete."""
    assert run.plan.condition
    members.step = verdict = judge([run.plan.condition], run.scope, None, Verdict())
    if not verdict.false:
        return True
    if verdict.final:
        return False
    if secret_name(run) in run.live and any(t.connection_details and not t.allow_deletion for t in run.plan.templates):
        return True
    return any(
        live_of(run, template, unnamed=True) if template.annotated else template.name in run.live
        for template in run.plan.templates
        if template.defines and not template.allow_deletion
    )


def _patch_environment(run: Run) -> None:
    for patch in run.plan.environment_patches:
        source, target = (run.xr, run.environment) if patch.source is Side.XR else (run.environment, run.desired_xr)
        assert isinstance(target, Document)
        absent = patcher(run)(run, patch, source, target, "", run.scope)
        if isinstance(absent, PendingError):
            run.wait("", patch.place, absent)
            if patch.target is Side.ENVIRONMENT:
                run.pending_environment.append((patch.to_path, absent))
            else:
                Hold.of(patch.place, patch.to_path, run.xr, or_remove=False).apply(run, target)
        elif absent and absent is not SWITCHED_OFF and patch.when_absent is WhenAbsent.FAIL:
            raise require(patch, absent)


def _guard_and_stamp(run: Run) -> None:
    stamp = None
    for composed in run.composed.values():
        if composed.member_of:
            mark_member(composed)
        if composed.desired.data.get("kind") in GUARDED_KINDS:
            guard_definition(run, composed)
        if not keeps_type(composed):
            if composed.observed is not None and wraps(composed.observed, composed.desired):
                continue
            guard_kind(run, composed)
        if composed.ours and run.plan.stamps:
            stamp = stamp or Stamp(run.xr)
            stamp.apply(composed)
    if run.trace:
        for composed in run.composed.values():
            run.trace.wrote(composed.desired, composed.name, Cause.STAMP, composed.place)
