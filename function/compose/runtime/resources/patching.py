"""Running a compiled patch: read, transform, write."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from function.compose.plan.expressions import Expression, Reads
from function.compose.plan.patches import DeferredError, Patch
from function.compose.runtime.expressions.awaited import bind
from function.compose.runtime.expressions.evaluate import Scope, evaluate, is_true
from function.compose.runtime.expressions.tracked import AWAITED, FINAL
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.kube.objects import API_VERSION, KIND, type_mistake
from function.step.notices import FatalError, Place, placed
from function.step.trace import Side
from function.values import Json
from function.values.document import ABSENT, Document, Readable
from function.values.errors import BadValueError, LimitError, ShapeError
from function.values.fieldpath import ROOT, WILDCARD, FieldPath, Segment
from function.values.go.json import whole_as_int
from function.values.hints import quote
from function.values.work import SHORT_TEXT, spend, spend_on_text

_MOST_PATHS_NAMED = 8

Absence: TypeAlias = FieldPath | str | PendingError
"""The path or expression that gave nothing, what the patch waits for, or SWITCHED_OFF."""
SWITCHED_OFF = "its condition is false"
Patcher: TypeAlias = Callable[[Run, Patch, Readable, Document, str, Scope], Absence | None]


class PatchError(FatalError):
    """A patch met a value that it cannot use."""


class _TargetError(Exception):
    """The write has nowhere to go, or leaves its target unusable."""


# One function, since a call costs as much as a simple patch.
def apply_patch(  # noqa: C901
    run: Run, patch: Patch, source: Readable, target: Document, owner: str, scope: Scope
) -> Absence | None:
    """Apply the patch, or return why it wrote nothing. `owner` is the resource's name, if it belongs to one."""
    step = None
    value: Json
    try:
        if patch.conditions and not _is_on(patch, scope, owner):
            return SWITCHED_OFF
        if run.pending_environment and patch.source is Side.ENVIRONMENT:
            _wait_for_environment(run, patch)
        if patch.combines:
            value = []
            for path in patch.from_paths:
                if (found := source.get(path)) is ABSENT:
                    return path
                value.append(found)
        elif patch.expression is None:
            if (value := source.get(patch.from_paths[0])) is ABSENT:
                return patch.from_paths[0]
        elif (value := evaluate(patch.expression, scope, owner)) is ABSENT:
            return quote(patch.expression.program.source)
        for step in patch.steps:
            if type(value) is str and len(value) > SHORT_TEXT:
                spend_on_text(len(value))
            if type(apply := step.apply) is not Expression:
                value = apply(value)  # type: ignore[operator]
            elif (value := evaluate(apply, {**scope, **_as_value(patch, value)}, owner)) is ABSENT:
                return quote(apply.program.source)
        step = None
        if patch.expands:
            if absent := _write_each(patch, target, value):
                return absent
        elif patch.merge:
            _merge(patch, target, patch.to_path, value)
        else:
            target.set(patch.to_path, value)
        if target is run.environment:
            run.wrote_environment(patch.place, patch.to_path, replacing=not (patch.expands or patch.merge))
        if patch.writes_type or not target.ints:
            _settle(target)
    except PendingError as error:
        return error
    except (BadValueError, DeferredError, LimitError, ShapeError, _TargetError) as error:
        place = error.place if isinstance(error, DeferredError) else (step or patch).place
        message = str(error)
        if isinstance(error, BadValueError):
            message = f"the value {_shown(run, patch, error.value, source, target)} {error.reason}"
        raise (FatalError if isinstance(error, LimitError) else PatchError)(
            *_located(place, patch, owner, message)
        ) from None
    return None


def _is_on(patch: Patch, scope: Scope, owner: str) -> bool:
    return all(is_true(condition, scope, owner) for condition in patch.conditions)


def _as_value(patch: Patch, value: Json) -> dict[str, Json]:
    """What the patch read from observed objects alone may still be filling in."""
    from_spec = any(path[:1] != ("status",) for path in _xr_paths([patch], filter(None, [patch.expression])))
    reads_observed = (
        patch.expression.reads & Reads.AWAITED if patch.expression else patch.source is not Side.ENVIRONMENT
    )
    return bind("value", value, AWAITED if reads_observed and not from_spec else FINAL)


def _wait_for_environment(run: Run, patch: Patch) -> None:
    spend(len(run.pending_environment) * len(patch.from_paths))
    for unwritten, error in run.pending_environment:
        if any(path.key.startswith(unwritten.key) or unwritten.key.startswith(path.key) for path in patch.from_paths):
            raise error.with_traceback(None)


def patcher(run: Run) -> Patcher:
    return run.trace.watching(apply_patch) if run.trace else apply_patch


def _shown(run: Run, patch: Patch, value: Json, source: Readable, target: Document) -> str:
    derived = patch.source is Side.ENVIRONMENT or any(expression.reads for expression in patch.expressions)
    return run.secrets().show(value, of=[source, target, *_secrets_fed_alike(run, patch)], derived=derived)


def _secrets_fed_alike(run: Run, patch: Patch) -> Iterator[Readable]:
    """The Secret templates that read a field of the XR's spec which the patch reads too."""
    # The XR's name may go into a Secret's without being secret.
    reads = {path for path in _xr_paths([patch], patch.expressions) if path[:1] == ("spec",)}
    own: dict[Place, list[Expression]] = {}
    for expression in run.plan.expressions:
        own.setdefault(expression.place[:2], []).append(expression)
    for template in run.plan.templates:
        if template.is_secret:
            secret = _xr_paths(template.patches, own.get(template.place, ()))
            spend(len(reads) * len(secret) // 2)
            if any(one[: len(other)] == other[: len(one)] for one in reads for other in secret if other):
                yield Document({"kind": "Secret"})


def _xr_paths(patches: Iterable[Patch], expressions: Iterable[Expression]) -> set[tuple[Segment, ...]]:
    paths = [path.segments for patch in patches if patch.source is Side.XR for path in patch.from_paths]
    paths += [
        each.path for expression in expressions for each in expression.program.references if each.variable == "xr"
    ]
    return set(paths)


def _merge(patch: Patch, target: Document, path: FieldPath, value: Json) -> None:
    assert patch.merge
    # Appending drops repeats, and 1 does not repeat 1.0. function-patch-and-transform makes ints of all whole
    # numbers but a Combine patch's.
    target.merge(path, whole_as_int(value) if patch.merge.append and not patch.combines else value, patch.merge)


def _write_each(patch: Patch, target: Document, value: Json) -> FieldPath | None:
    """Write to every field that the wildcards match. Only fields that exist are matched."""
    if not patch.may_match_nothing and (null := _null_under_wildcard(target, ROOT, patch.to_path.segments)):
        return null
    candidates = target.expand(patch.to_path)
    paths = [path for path in candidates if target.exists(path)]
    if candidates and not paths:
        raise _TargetError("[*] writes only to fields that exist, and no item has this one. Add it to the base")
    if not paths and not patch.may_match_nothing:
        raise _TargetError("[*] has nothing to stand for, since the list is empty or absent")
    for path in paths:
        if patch.merge:
            _merge(patch, target, path, value)
        else:
            target.set(path, value)
    return None


def _null_under_wildcard(target: Document, holder: FieldPath, rest: tuple[Segment, ...]) -> FieldPath | None:
    """function-patch-and-transform takes a wildcard over null for an absent source, unless a scalar comes first."""
    if WILDCARD not in rest:
        return None
    position = rest.index(WILDCARD)
    for segment in rest[:position]:
        holder = holder.child(segment)
    if target.find(holder) is None:
        return holder
    for child in target.children(holder):
        if null := _null_under_wildcard(target, child, rest[position + 1 :]):
            return null
    return None


def _settle(target: Document) -> None:
    """As in function-patch-and-transform, a patched object must have a kind, and its whole numbers become ints."""
    if mistake := type_mistake(target.text(API_VERSION), target.text(KIND)):
        raise _TargetError(f"the patched object {mistake}")
    target.ints = True


def describe_patch(patch: Patch, owner: str) -> str:
    sources = " and ".join(dict.fromkeys(map(str, patch.from_paths[:_MOST_PATHS_NAMED])))
    route = f" from {patch.source.owner}{sources}" if sources else ""
    if patch.to_path.segments:
        route += f" to {patch.target.owner}{patch.to_path}"
    return f"resource {quote(owner)}, patch{route}" if owner else f"patch{route}"


def _located(place: Place, patch: Patch, owner: str, message: str) -> tuple[Place, str]:
    return place, placed(place, f"{describe_patch(patch, owner)}: {message}")


def require(patch: Patch, absent: Absence) -> PatchError:
    """The error of a patch whose source must be there."""
    advice = "Set it, or give the patch a source that is always there."
    return PatchError(*_located(patch.place, patch, "", f"{absent} is absent, and the patch needs it. {advice}"))
