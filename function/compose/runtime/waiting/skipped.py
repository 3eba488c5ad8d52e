"""Optional patches that pass a value through the environment must not drop a field while its source is away."""

from contextlib import suppress

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.patches import Patch, WhenAbsent
from function.compose.plan.resources import Template
from function.compose.runtime.expressions.evaluate import Scope, is_true
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import Composed, Run
from function.compose.runtime.waiting.kept_fields import KeptField
from function.compose.runtime.waiting.kept_resources import keep_if_version_changes
from function.expressions.model import PendingError
from function.kube.objects import STATUS
from function.step.trace import Side
from function.values.document import ABSENT
from function.values.hints import quote
from function.values.work import spend


def follow_skipped(run: Run, template: Template, name: str, scope: Scope) -> None:
    """Call once the resource has had its turn, as one that feeds the environment and as one that reads it."""
    for patch in template.patches:
        if patch.target is Side.ENVIRONMENT and patch.place in run.unwritten and _may_come(run, patch, name):
            expect(run, patch, name)
    if run.environment_told:
        _keep_expected(run, template, name, scope)


def expect(run: Run, patch: Patch, name: str) -> None:
    """Tell this step and later ones that the patch's target is absent only for now."""
    spend(len(run.environment_told))
    if not any(path.key == patch.to_path.key and "from" in entry for path, entry in run.environment_told):
        entry = {"step": run.plan.identity, "path": list(patch.to_path.segments), "from": name}
        run.environment_told.append((patch.to_path, entry))


def _may_come(run: Run, patch: Patch, name: str) -> bool:
    """A resource that is ready, and has a status, has said all that it will."""
    observed, composed = run.observed(name), run.composed.get(name)
    if observed is None or composed is None:
        return True
    reads_status = any(path.segments[:1] == STATUS.segments for path in patch.from_paths)
    return reads_status and not (composed.ready == fnv1.READY_TRUE and observed.exists(STATUS))


def _keep_expected(run: Run, template: Template, name: str, scope: Scope) -> None:
    """A fallback stands, since an edit of it may be what ends the wait."""
    composed = run.composed.get(name)
    if composed is None or composed.observed is None or not run.plan.required_patches_wait:
        return
    for patch in template.patches:
        is_optional_read = patch.source is Side.ENVIRONMENT and patch.when_absent is WhenAbsent.SKIP
        if is_optional_read and (error := _awaited(run, patch)) and _drops_field(run, patch, composed, scope):
            kept = KeptField.of(patch.place, patch.to_path, or_remove=False)
            run.wait(name, patch.place, error)
            kept.apply(run, name, composed.desired)
            kept.remember(run, name)
            keep_if_version_changes(run, composed, template)


def _awaited(run: Run, patch: Patch) -> WaitError | None:
    spend(len(run.environment_told) * len(patch.from_paths))
    for path in (each for each in patch.from_paths if run.environment.peek(each) is ABSENT):
        for target, entry in run.environment_told:
            if "from" in entry and (path.key.startswith(target.key) or target.key.startswith(path.key)):
                return WaitError(f"{patch.source.owner}{path}, from {quote(entry['from'])}")
    return None


def _drops_field(run: Run, patch: Patch, composed: Composed, scope: Scope) -> bool:
    # Writing past the end of a list fills it with nulls.
    if composed.desired.peek(patch.to_path) not in (ABSENT, None):
        return False
    with suppress(PendingError):
        if all(is_true(condition, scope, composed.name) for condition in patch.conditions):
            field = KeptField(patch.place, patch.to_path, or_remove=False)
            return field.find(run, composed.name, composed.desired)[1] not in (ABSENT, None)
    return False
