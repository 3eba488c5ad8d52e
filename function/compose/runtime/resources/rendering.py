"""Rendering one resource: base or template, live name, connection details and readiness, then patches."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.plan.patches import Patch, WhenAbsent
from function.compose.plan.resources import Template
from function.compose.runtime.expressions.evaluate import Scope, evaluate, is_true
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.resources.connection import gather_details
from function.compose.runtime.resources.defaults import merge_defaults
from function.compose.runtime.resources.patching import (
    SWITCHED_OFF,
    Absence,
    Patcher,
    apply_patch,
    describe_patch,
    patcher,
)
from function.compose.runtime.resources.readiness import readiness
from function.compose.runtime.state import Composed, Run
from function.compose.runtime.trace import NOT_OBSERVED, PatchRun
from function.compose.runtime.waiting.kept_fields import KeptField, keep_xr_field, restore_kept_lists
from function.compose.runtime.waiting.kept_resources import keep_if_version_changes, protect
from function.compose.runtime.waiting.report import held_back_earlier
from function.expressions.model import PendingError
from function.kube.objects import NAME, NAMESPACE, type_mistake
from function.step.notices import Code, FatalError
from function.step.trace import Cause, Side
from function.values.document import Document, Readable
from function.values.errors import LimitError
from function.values.fieldpath import FieldPath
from function.values.hints import did_you_mean, quote
from function.values.proto.wire import WireDocument
from function.values.work import spend


def render(run: Run, template: Template, name: str, scope: Scope, undecided: PendingError | None = None) -> None:
    """Add the resource to `run.composed`, unless it is held back. With `undecided`, every patch waits for that."""
    if run.kept and template.defines:
        run.kept.pop(name, None)
    try:
        spend(template.work)
        _render(run, template, name, scope, undecided)
    except LimitError as error:
        raise FatalError.at(template.place, f"resource {quote(name)}: {error}", name) from None


def keep_patched(run: Run, template: Template, name: str, undecided: PendingError) -> None:
    """Keep what the template's patches may have given a live resource, while it cannot tell whether they apply."""
    if composed := run.desired(name):
        spend(template.work)
        _patch(run, template, composed, run.scope, [], undecided)
        run.composed[name] = composed


def _render(run: Run, template: Template, name: str, scope: Scope, undecided: PendingError | None) -> None:
    observed = run.observed(name)
    kept_fields: list[KeptField] = []
    waits_before = len(run.waits)
    if template.base is not None:
        # function-patch-and-transform reads a base as Kubernetes would, with ints.
        composed = Composed(name, template.place, Document(template.base, ints=True), observed)
        if run.trace:
            run.trace.wrote(composed.desired, name, Cause.BASE, (*template.place, "base"))
    elif template.body is not None:
        composed = Composed(name, template.place, _filled(run, template, name, scope, kept_fields), observed)
    elif earlier := _from_earlier(run, template, name):
        composed = earlier
    else:
        return
    if run.plan.defaults and template.defines:
        _add_defaults(run, composed, kept_fields)
    if observed is not None:
        _restore_name(composed.desired, observed)
        if run.trace:
            run.trace.wrote(composed.desired, name, Cause.LIVE_NAME, template.place)
        composed.ready = composed.ready or readiness(run, template, name, scope)
        if template.connection_details:
            gather_details(run, template, name, scope, is_ready=composed.ready == fnv1.READY_TRUE)
    elif len(run.waits) > waits_before:
        _try_sources(run, template, name, scope)
        run.hold_back(name)
        return
    patched = not (template.patches or kept_fields) or _patch(run, template, composed, scope, kept_fields, undecided)
    if observed is not None:
        observed.release()
    if patched and (observed is not None or len(run.waits) == waits_before):
        _add(run, template, composed)
    else:
        run.hold_back(name)


def _add(run: Run, template: Template, composed: Composed) -> None:
    if template.annotated:
        composed.template_name = template.name
    if template.protect:
        protect(run, template, composed.name, composed.desired)
    if template.generated:
        run.generating[composed.name] = template
    run.composed[composed.name] = composed


def _add_defaults(run: Run, composed: Composed, kept_fields: list[KeptField]) -> None:
    for place, path, error in list(merge_defaults(run, composed)):
        run.wait(composed.name, place, error)
        if composed.observed is not None:
            kept_fields.append(KeptField.of(place, path, or_remove=False))
            kept_fields[-1].apply(run, composed.name, composed.desired)


def _filled(run: Run, template: Template, name: str, scope: Scope, kept_fields: list[KeptField]) -> Document:
    assert template.body is not None
    filler, place, observed = Filler(scope, name), (*template.place, "template"), run.observed(name)
    document = Document(filler.fill(template.body, ()), ints=True)
    if run.trace:
        run.trace.wrote(document, name, Cause.TEMPLATE, place)
    for keys, error in filler.waiting:
        run.wait(name, (*place, *keys), error)
        if observed is not None:
            kept_fields.append(KeptField.of((*place, *keys), FieldPath.of(*keys), or_remove=True))
            kept_fields[-1].apply(run, name, document)
    mistake = type_mistake(document.data.get("apiVersion"), document.data.get("kind"))
    if mistake and (observed is not None or not filler.waiting):
        raise FatalError.at(place, f"resource {quote(name)} {mistake}.", name)
    return document


def _try_sources(run: Run, template: Template, name: str, scope: Scope) -> None:
    """Patches may not fit a template with fields missing, but a mistake in their expressions must not hide."""
    for patch in template.patches:
        if patch.expression:
            try:
                if all(is_true(condition, scope, name) for condition in patch.conditions):
                    evaluate(patch.expression, scope, name)
            except PendingError as error:
                run.wait(name, patch.place, error)


def _from_earlier(run: Run, template: Template, name: str) -> Composed | None:
    """A copy of the resource that the template patches. None while that is held back."""
    if earlier := run.desired(name):
        ready = earlier.ready if template.keeps_readiness else fnv1.READY_UNSPECIFIED
        desired = Document(earlier.desired.whole(), ints=earlier.desired.ints)
        return replace(earlier, place=template.place, desired=desired, ready=ready)
    if name not in run.live and held_back_earlier(run, name):
        return None
    hint = did_you_mean(name, sorted(run.response.desired.resources)) or " Add one."
    message = f"resource {quote(name)} has no base, and no earlier step made a resource of that name.{hint}"
    raise FatalError.at(template.place, message)


def _restore_name(desired: Document, observed: WireDocument) -> None:
    """The live name and namespace stand, unless a patch changes them."""
    metadata = desired.data.get("metadata", {})
    if type(metadata) is not dict:
        return
    for path in (NAME, NAMESPACE):
        if value := observed.text(path):
            desired.set(path, value)
        elif path.last in metadata:
            desired.remove(path)


def _patch(
    run: Run,
    template: Template,
    composed: Composed,
    scope: Scope,
    kept_fields: list[KeptField],
    undecided: PendingError | None,
) -> bool:
    """Apply the template's patches. False if the resource is held back."""
    name, desired = composed.name, composed.desired
    sources = (run.xr, run.environment, composed.observed)
    targets: Any = (run.desired_xr, run.environment, desired)
    apply: Patcher = partial(_wait_unless_idle, undecided) if undecided else patcher(run)
    if run.kept and name in run.kept:
        apply = partial(_spare_kept_lists, apply, composed)
    replaced: dict[str, int] = {}
    for patch in template.patches:
        source = sources[patch.source]
        if source is None:
            if run.trace:
                run.trace.patches.append(PatchRun(patch, name, skipped=NOT_OBSERVED))
            continue
        absent = apply(run, patch, source, targets[patch.target], name, scope)
        if absent is None:
            if kept_fields and patch.target is Side.RESOURCE and patch.merge is None:
                replaced[patch.to_path.key] = len(kept_fields)
        elif isinstance(absent, PendingError):
            _wait(run, patch, composed, kept_fields, absent)
        elif patch.when_absent is WhenAbsent.SKIP or absent is SWITCHED_OFF:
            continue
        elif not _lacks_required(run, patch, composed, absent, kept_fields):
            return False
    if kept_fields:
        _keep_again(run, template, composed, [each for at, each in enumerate(kept_fields) if each.stands(at, replaced)])
    return True


def _keep_again(run: Run, template: Template, composed: Composed, kept_fields: list[KeptField]) -> None:
    """A patch that appends would otherwise add to the live list on every call."""
    for kept in kept_fields:
        kept.apply(run, composed.name, composed.desired)
        kept.remember(run, composed.name)
    if kept_fields:
        keep_if_version_changes(run, composed, template)


def _spare_kept_lists(
    apply: Patcher,
    composed: Composed,
    run: Run,
    patch: Patch,
    source: Readable,
    target: Document,
    name: str,
    scope: Scope,
) -> Absence | None:
    if not (patch.merge and patch.merge.append and patch.target is Side.RESOURCE):
        return apply(run, patch, source, target, name, scope)
    before = Document(target.whole())
    absent = apply(run, patch, source, target, name, scope)
    restore_kept_lists(run, composed, before, patch.to_path)
    return absent


def _wait_unless_idle(
    undecided: PendingError, run: Run, patch: Patch, source: Readable, target: Document, name: str, scope: Scope
) -> Absence:
    """A patch that would write nothing either way has nothing to wait for. A failure may be what a condition guards."""
    with suppress(FatalError):
        absent = apply_patch(run, patch, source, Document(target.whole(), ints=target.ints), name, scope)
        if absent and (absent is SWITCHED_OFF or patch.when_absent is WhenAbsent.SKIP):
            return absent
    return undecided


def _wait(run: Run, patch: Patch, composed: Composed, kept_fields: list[KeptField], error: PendingError) -> None:
    run.wait(composed.name if patch.target is Side.RESOURCE else "", patch.place, error)
    if patch.target is Side.ENVIRONMENT:
        run.pending_environment.append((patch.to_path, error))
    _keep(run, patch, composed, kept_fields, or_remove=True)


def _keep(run: Run, patch: Patch, composed: Composed, kept_fields: list[KeptField], *, or_remove: bool) -> None:
    if patch.target is Side.XR:
        keep_xr_field(run, patch.place, patch.to_path, composed.name)
    elif patch.target is Side.RESOURCE and composed.observed is not None:
        kept_fields.append(KeptField.of(patch.place, patch.to_path, or_remove=or_remove))
        kept_fields[-1].apply(run, composed.name, composed.desired)


def _lacks_required(run: Run, patch: Patch, composed: Composed, absent: Absence, kept_fields: list[KeptField]) -> bool:
    """React to a required source that is absent. False if the resource is held back."""
    name, waits = composed.name, patch.when_absent is WhenAbsent.WAIT
    problem = f"{describe_patch(patch, name)}: the required {absent} is absent"
    if composed.observed is None and waits:
        run.wait(name, patch.place, WaitError(f"{patch.source.owner}{absent}" if patch.from_paths else str(absent)))
    elif composed.observed is None:
        if name in run.response.desired.resources:
            run.warn(
                Code.SOURCE_ABSENT, patch.place, f"{problem}, so the resource stays as an earlier step left it.", name
            )
        else:
            run.warn(Code.NOT_CREATED, patch.place, f"{problem}, so the resource is not created yet.", name)
    elif waits and patch.target is not Side.ENVIRONMENT:
        run.warn(Code.SOURCE_ABSENT, patch.place, f"{problem}, so the field keeps its live value.", name)
        _keep(run, patch, composed, kept_fields, or_remove=False)
    else:
        run.warn(Code.SOURCE_ABSENT, patch.place, f"{problem}. The resource exists, so the patch is skipped.", name)
    return composed.observed is not None
