"""Running a Plan: the stages, in order."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.connection import compose_secret
from function.compose.guards import guard_kind, is_wrapped, keeps_type
from function.compose.patching import apply_patch, require
from function.compose.plan import Side, WhenAbsent
from function.compose.resources import render
from function.compose.respond import respond
from function.compose.stamp import Stamp
from function.compose.state import Run
from function.values.document import Document


def run_plan(run: Run) -> bytes:
    """The response. After a FatalError the Run is half done, and must be thrown away."""
    if not run.plan.keeps_xr_readiness:
        run.response.desired.composite.ready = fnv1.READY_UNSPECIFIED
    for warning in run.plan.warnings:
        run.warn(warning.place, warning.message)
    _patch_environment(run)
    for template in run.plan.templates:
        render(run, template)
    compose_secret(run)
    _guard_and_stamp(run)
    return respond(run)


def _patch_environment(run: Run) -> None:
    for patch in run.plan.environment_patches:
        source, target = (run.xr, run.environment) if patch.source is Side.XR else (run.environment, run.desired_xr)
        assert isinstance(target, Document)
        absent = apply_patch(run, patch, source, target, "")
        if absent and patch.when_absent is WhenAbsent.FAIL:
            raise require(patch, absent)


def _guard_and_stamp(run: Run) -> None:
    stamp = None
    for composed in run.composed.values():
        if not keeps_type(composed):
            if is_wrapped(composed):
                continue
            guard_kind(run, composed)
        if composed.ours and run.plan.stamps:
            stamp = stamp or Stamp(run.xr)
            stamp.apply(composed)
