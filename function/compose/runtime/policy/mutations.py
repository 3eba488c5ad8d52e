"""Applying mutations, in order, to the desired resources."""

from function.compose.plan.expressions import Constant
from function.compose.plan.mutations import Mutation
from function.compose.runtime.expressions.evaluate import is_true
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.policy.enforcing import EnforcedValue, Enforcer, expand, make_way, obstacle
from function.compose.runtime.policy.pause import is_paused, pause
from function.compose.runtime.resources.connection import secret_name
from function.compose.runtime.resources.instances import ConditionResult, check_conditions
from function.compose.runtime.state import Composed, Run
from function.compose.runtime.waiting.kept_fields import KeptField, outside_lists
from function.compose.runtime.waiting.kept_resources import keep_if_version_changes, resume_kept
from function.expressions.model import PendingError
from function.kube import usages
from function.kube.objects import API_VERSION, KIND, type_mistake
from function.step.notices import FatalError
from function.values.document import ABSENT
from function.values.hints import quote
from function.values.work import spend

_SECRET_FIELDS = [(key,) for key in ("metadata", "data", "stringData", "type", "immutable")]
_Done = tuple[Mutation, EnforcedValue, list[Composed]]


def mutate(run: Run, step: ConditionResult) -> None:
    """Apply the mutations, and then the pause if the XR asks for it. `step` is what the input's condition says."""
    paused = is_paused(run)
    if not (run.plan.mutations or paused):
        return
    own = set(run.composed)
    resources = [each for name in sorted({*own, *run.response.desired.resources}) if (each := run.desired(name))]
    enforcer = Enforcer(run)
    served: set[str] = set()
    done: list[_Done] = []
    for mutation in run.plan.mutations:
        spend(4 * len(resources))
        matched = [
            each for each in resources if (each.name in own or not mutation.step_only) and matches(mutation, each)
        ]
        matched = [each for each in matched if _fits(run, mutation, each)]
        if step.false or step.pending:
            matched = _spare_earlier(run, mutation, matched, step)
        enforced = _value(run, mutation, step) if matched else None
        if isinstance(enforced, EnforcedValue):
            _enforce(enforcer, mutation, enforced, matched)
            done.append((mutation, enforced, matched))
            served.update(each.name for each in matched if mutation.pauses)
        elif enforced:
            for composed in matched:
                _wait(run, mutation, composed, enforced)
            _win_over_kept(run, enforcer, done)
        elif run.kept and not paused and mutation.pauses:
            for composed in matched:
                resume_kept(run, mutation, composed)
        resources = [each for each in resources if run.is_desired(each.name)]
    if paused:
        served |= {each.name for each in resources if each.name == secret_name(run) or each.desired.text(usages.BY)}
        pause(run, enforcer, resources, served)
    enforcer.refuse_conflicts()


def pause_kept(run: Run) -> None:
    """All that a step does with what it keeps, when its condition is false."""
    if is_paused(run):
        enforcer = Enforcer(run)
        pause(run, enforcer, list(run.composed.values()), {secret_name(run)})
        enforcer.refuse_conflicts()


def matches(mutation: Mutation, composed: Composed) -> bool:
    desired = composed.desired
    return mutation.matches(desired.text(API_VERSION), desired.text(KIND), composed.name)


def _fits(run: Run, mutation: Mutation, composed: Composed) -> bool:
    """The author did not write the connection Secret or a Usage, so a mutation meant for all may not fit."""
    field = mutation.path.segments[:1]
    if composed.name == secret_name(run) and composed.desired.text(KIND) == "Secret":
        return field in _SECRET_FIELDS
    return field == ("metadata",) or not composed.desired.text(usages.BY)


def _spare_earlier(run: Run, mutation: Mutation, matched: list[Composed], step: ConditionResult) -> list[Composed]:
    """A step that is not known to be on runs only to keep its own resources whole. Returns those."""
    earlier = {each.name: each for each in matched if not each.ours and each.name in run.response.desired.resources}
    conditions = [mutation.condition] if mutation.condition else []
    if earlier and step.pending and not check_conditions(conditions, run.scope, None, step).false:
        for composed in earlier.values():
            if composed.observed is None:
                # Not held back, since it may be what the condition waits for.
                run.wait(composed.name, mutation.place, step.pending)
            else:
                _wait(run, mutation, composed, step.pending)
    return [each for each in matched if each.name not in earlier]


def _value(run: Run, mutation: Mutation, step: ConditionResult) -> EnforcedValue | PendingError | None:
    """What the mutation enforces, or what it waits for. None if it is skipped."""
    try:
        if mutation.condition and not is_true(mutation.condition, run.scope):
            return None
        value = Filler(run.scope).fill(mutation.value)
    except PendingError as error:
        return error
    except FatalError:
        # The step runs only to keep its resources, so it may lack just what its condition would have checked.
        if not (step.false or step.pending):
            raise
        return step.pending or PendingError("the step's condition to be true")
    if value is ABSENT:
        return None
    return EnforcedValue(
        mutation.place,
        value,
        mutation.reason,
        mutation.on_conflict,
        computed=not isinstance(mutation.value, Constant),
        reads_cluster=bool(mutation.reads),
    )


def _enforce(enforcer: Enforcer, mutation: Mutation, enforced: EnforcedValue, matched: list[Composed]) -> None:
    for composed in matched:
        was_typed = not _type_mistake(composed)
        enforcer.enforce_each(composed, mutation.path, enforced)
        if was_typed and (mistake := _type_mistake(composed)):
            message = f"after this mutation, resource {quote(composed.name)} {mistake}."
            raise FatalError.at(mutation.place, message)


def _win_over_kept(run: Run, enforcer: Enforcer, done: list[_Done]) -> None:
    """A mutation that waits may have put an old list or map over what earlier ones wrote."""
    for mutation, enforced, matched in done:
        spend(len(matched))
        path = outside_lists(mutation.path)
        overwritten = [each for each in matched if each.name in run.kept and run.kept[each.name].overlaps(path)]
        _enforce(enforcer, mutation, enforced, overwritten)


def _type_mistake(composed: Composed) -> str:
    api_version = composed.desired.text(API_VERSION)
    return type_mistake(api_version, composed.desired.text(KIND)) if api_version else "has no apiVersion"


def _wait(run: Run, mutation: Mutation, composed: Composed, error: PendingError) -> None:
    name, desired = composed.name, composed.desired
    paths, _ = expand(desired, mutation.path)
    if mutation.on_conflict == "Keep":
        paths = [path for path in paths if obstacle(desired, path)[1] in (ABSENT, None)]
    if not paths:
        # No value would change this resource.
        return
    run.wait(name, mutation.place, error)
    if composed.observed is None:
        # Even an earlier step's: it must not be created without the value.
        run.withdraw(name)
        return
    kept_fields = (KeptField.of(mutation.place, path, or_remove=True) for path in paths)
    for kept in {each.path.key: each for each in kept_fields}.values():
        path, value = kept.find(run, name, desired)
        if value is not ABSENT:
            make_way(desired, path)
        kept.apply(run, name, desired)
        kept.remember(run, name)
    keep_if_version_changes(run, composed)
    run.composed[name] = composed
