"""Which resources a template stands for: its conditions, `forEach` and `resourceName`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from function.compose.plan.expressions import Expression, Reads
from function.compose.plan.resources import ForEach, Template
from function.compose.runtime.expressions.awaited import bind
from function.compose.runtime.expressions.evaluate import Scope, describe_result, evaluate, failure, is_true
from function.compose.runtime.expressions.filling import Filler
from function.compose.runtime.expressions.tracked import AWAITED, FINAL, Origin, TrackedMap
from function.compose.runtime.state import Run
from function.expressions.model import PendingError
from function.step.notices import FatalError, Place
from function.values import Json, limits
from function.values.document import ABSENT
from function.values.go.fmt import plain_text
from function.values.hints import quote
from function.values.work import built, spend


@dataclass(slots=True)
class Instance:
    """One resource that a template desires."""

    name: str
    scope: Scope
    key: str = ""
    pending: PendingError | None = None
    """What its condition waits for."""
    kept_despite: Expression | None = None
    """The condition that is false, if it is desired only because it exists."""


@dataclass(slots=True)
class Instances:
    desired: list[Instance] = field(default_factory=list)
    switched_off: dict[str, str] = field(default_factory=dict)
    """The names that a condition rightly removes, with their keys."""
    pending: PendingError | None = None
    """What the names wait for."""
    unknown: bool = False
    """Whether the names could not be worked out."""
    off: bool = False
    """Whether a condition rightly removes all of them."""
    transient: bool = False
    """Whether some may be left out because transient data is missing."""


@dataclass(slots=True)
class ConditionResult:
    """What the conditions say, together."""

    false: Expression | None = None
    pending: PendingError | None = None
    final: bool = False
    """Whether `false` may delete."""


def check_conditions(
    conditions: list[Expression], scope: Scope, template: Template | None, earlier: ConditionResult
) -> ConditionResult:
    result = ConditionResult(earlier.false, earlier.pending, earlier.final)
    for condition in conditions:
        try:
            if not is_true(condition, scope, template.name if template else ""):
                reads = condition.reads
                if reads & Reads.ITEM and template and template.for_each:
                    reads |= template.for_each.reads
                result.false, result.final = condition, result.final or not reads & Reads.TRANSIENT
        except PendingError as error:
            result.pending = result.pending or error
        except FatalError:
            # It may rely on a condition before it, which has not passed.
            if not (result.false or result.pending):
                raise
    return result


class InstanceLister:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.step = ConditionResult()
        """What the input's own condition says."""
        self.unmet: dict[str, PendingError | None] = {}
        """By template: what a resource that depends on it waits for."""
        self._listed: dict[Place, Instances | None] = {}

    def of(self, template: Template, *, afresh: bool = False) -> Instances:
        if afresh or template.place not in self._listed:
            self._listed[template.place] = None
            try:
                self._listed[template.place] = self._list(template)
            except Exception:
                del self._listed[template.place]
                raise
        if instances := self._listed[template.place]:
            return instances
        message = f"which resources {quote(template.name)} stands for depends on those resources themselves."
        raise FatalError.at(template.place, message)

    def desired(self, template: Template) -> list[Instance]:
        """PendingError while that cannot be told."""
        instances = self.of(template)
        for pending in [
            instances.pending,
            *(each.pending for each in instances.desired if each.name not in self._run.live),
        ]:
            if pending:
                raise pending
        return instances.desired

    def _list(self, template: Template) -> Instances:
        step = self.step
        if not (template.condition or template.for_each or template.resource_name or step.false or step.pending):
            return Instances([Instance(template.name, self._run.scope)], transient=template.transient_names)
        own = [template.condition] if template.condition else []
        each_item = [condition for condition in own if condition.reads & Reads.ITEM]
        result = check_conditions([] if each_item or self.step.final else own, self._run.scope, template, self.step)
        if result.false and _may_delete(template, result):
            return Instances(off=True, transient=not result.final)
        instances = Instances(transient=template.transient_names)
        try:
            candidates = list(self._candidates(template))
        except PendingError as error:
            return Instances(pending=None if result.false else result.pending or error, unknown=True)
        except FatalError:
            if not (result.false or result.pending):
                raise
            return Instances(pending=None if result.false else result.pending, unknown=True)
        for instance in candidates:
            final = check_conditions(each_item, instance.scope, template, result) if each_item else result
            if final.false and (_may_delete(template, final) or instance.name not in self._run.live):
                instances.switched_off[instance.name] = instance.key
                instances.transient |= not final.final
            else:
                instance.pending, instance.kept_despite = final.pending, final.false
                instances.desired.append(instance)
        return instances

    def _candidates(self, template: Template) -> Iterator[Instance]:
        loop, scope = template.for_each, self._run.scope
        if loop is None:
            yield Instance(_name(template, scope) or template.name, scope)
            return
        keys: dict[str, int] = {}
        items = _items(template, loop, scope)
        for index, ((default_key, item), origin) in enumerate(zip(items, _origins(loop, scope, items), strict=True)):
            spend(20)
            inner = {**scope, **bind("item", item, origin), "index": index}
            name = _name(template, inner)
            key = _key(template, loop, inner, default_key, name)
            if (first := keys.setdefault(key, index)) != index:
                told = self._run.secrets().show(key, derived=template.transient_names)
                raise refusal(
                    template, "forEach", f"items {first} and {index} share the key {told}. Give each its own."
                )
            yield Instance(name or built(f"{template.name}-{key}"), inner, key)


def _may_delete(template: Template, result: ConditionResult) -> bool:
    """A template with no base only patches, so switching it off deletes nothing."""
    return result.final or template.allow_deletion or not template.defines


def _items(template: Template, loop: ForEach, scope: Scope) -> list[tuple[Json, Json]]:
    """Each item, after the key that it has unless the template gives one."""
    items = Filler(scope, template.name).fill(loop.items)
    if items is ABSENT:
        return []
    if type(items) not in (list, dict):
        raise refusal(template, "forEach", f"items must be a list or a map, and is {describe_result(items)}.")
    if len(items) > limits.LOOP_ITEMS:
        raise refusal(template, "forEach", f"there are {len(items):,} items, and the limit is {limits.LOOP_ITEMS:,}.")
    if type(items) is dict:
        return [(key, {"key": key, "value": items[key]}) for key in sorted(items)]
    return [(item, item) for item in items]


def _origins(loop: ForEach, scope: Scope, items: list[tuple[Json, Json]]) -> list[Origin]:
    """An item of the XR's stays one when awaited data picks it, so that a mistyped field of it does not wait."""
    if not loop.reads & Reads.AWAITED:
        return [FINAL] * len(items)
    picked = loop.items.program.evaluate_lazily(scope) if isinstance(loop.items, Expression) else None
    if not isinstance(picked, list) or len(picked) != len(items):
        return [AWAITED] * len(items)
    return [each.origin() if isinstance(each, TrackedMap) else AWAITED for each in picked]


def _key(template: Template, loop: ForEach, scope: Scope, default: Json, name: str) -> str:
    key = evaluate(loop.key, scope, template.name) if loop.key else default
    if isinstance(key, str | int | float) and key != "":
        return plain_text(key)
    found = "empty" if key == "" else describe_result(key)
    if loop.key:
        raise failure(loop.key, template.name, f"a key is a string, number or boolean, and this is {found}.")
    if name:
        return name
    raise refusal(
        template, "forEach", f'item {scope["index"]} is {found}, so it needs a key, such as "key: item.name".'
    )


def _name(template: Template, scope: Scope) -> str:
    if template.resource_name is None:
        return ""
    name: str = Filler(scope, template.name).fill(template.resource_name)
    if not name:
        raise refusal(template, "resourceName", "it is empty.")
    return name


def refusal(template: Template, setting: str, message: str) -> FatalError:
    place = (*template.place, setting)
    return FatalError.at(place, f"resource {quote(template.name)}: {message}")
