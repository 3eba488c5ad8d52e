"""Optional patches that pass a value through the environment must not drop a field while its source is away."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.patches import Patch, WhenAbsent
from function.compose.plan.resources import Template
from function.compose.runtime.expressions.evaluate import Scope, is_true
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import Composed, Run
from function.compose.runtime.waiting.kept_fields import KeptField, outside_lists
from function.compose.runtime.waiting.kept_resources import keep_if_version_changes
from function.expressions.model import PendingError
from function.kube.objects import STATUS
from function.step.trace import Side
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import FieldPath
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
    """Only what would be dropped is kept. A fallback stands, since an edit of it may be what ends the wait."""
    composed = run.composed.get(name)
    if composed is None or composed.observed is None or not run.plan.required_patches_wait:
        return
    for patch in template.patches:
        if patch.source is Side.ENVIRONMENT and patch.when_absent is WhenAbsent.SKIP:
            for read, absent, giver in _awaited(run, patch):
                if (dropped := _dropped(run, patch, composed, read, absent)) and _is_on(patch, scope, name):
                    run.wait(name, patch.place, WaitError(f"{patch.source.owner}{absent}, from {quote(giver)}"))
                    for path in dropped:
                        kept = KeptField.of(patch.place, path, or_remove=False)
                        kept.apply(run, name, composed.desired)
                        kept.remember(run, name)
                    keep_if_version_changes(run, composed, template)


def _awaited(run: Run, patch: Patch) -> Iterator[tuple[FieldPath, FieldPath, str]]:
    """A path that the patch reads; that path or the part of it that is absent for now; and the resource to give it."""
    spend(len(run.environment_told) * len(patch.from_paths))
    for read in patch.from_paths:
        for target, entry in run.environment_told:
            if "from" in entry and (read.key.startswith(target.key) or target.key.startswith(read.key)):
                is_part = target.key.startswith(read.key) and (patch.merge or _has(run.environment.peek(read)))
                absent = target if is_part else read
                if not _has(run.environment.peek(absent)):
                    yield read, absent, str(entry["from"])


def _dropped(run: Run, patch: Patch, composed: Composed, read: FieldPath, absent: FieldPath) -> list[FieldPath]:
    """The fields that were last applied where the patch would have put the absent value, and that are not desired."""
    path, desired = patch.to_path, composed.desired
    below = absent.segments[len(read.segments) :]
    # What is there may be the rest of a map or list, rather than a fallback.
    is_part = bool(patch.merge or below)
    if is_part and not patch.steps:
        path = outside_lists(FieldPath.of(*path.segments, *below))
    is_desired = _has(desired.peek(path))
    if is_desired and not is_part:
        return []
    found_at, applied = KeptField(patch.place, path, or_remove=False).find(run, composed.name, desired)
    if is_desired:
        return list(_lacking(found_at, applied, desired.peek(found_at)))
    return [path] if _has(applied) else []


def _lacking(path: FieldPath, old: Json, new: Json) -> Iterator[FieldPath]:
    spend(1)
    if _has(old) and not _has(new):
        yield path
    elif type(old) is type(new) is dict:
        for key, item in old.items():
            yield from _lacking(path.child(key), item, new.get(key, ABSENT))
    elif type(old) is type(new) is list and any(any(_lacking(path, *pair)) for pair in zip_longest(old, new)):
        yield path


def _has(value: Json) -> bool:
    # Writing past the end of a list fills it with nulls.
    return value is not ABSENT and value is not None


def _is_on(patch: Patch, scope: Scope, name: str) -> bool:
    """A patch whose condition waits has kept its field already."""
    with suppress(PendingError):
        return all(is_true(condition, scope, name) for condition in patch.conditions)
    return False
