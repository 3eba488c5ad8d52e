"""Which resources a template stands for: its conditions, `forEach` and `resourceName`.

Crossplane deletes what is left out, so this is where a passing absence is kept from deleting anything.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from function.compose.connection import secret_name
from function.compose.errors import FatalError, Place, placed
from function.compose.filling import Filler
from function.compose.formulas import Scope, describe_result, evaluate, failure, holds
from function.compose.nodes import Formula, Reads, Text
from function.compose.objects import ANNOTATIONS, KIND, MANIFEST, TEMPLATE_ANNOTATION, WRAPPED_KIND
from function.compose.plan import ForEach, Template
from function.compose.state import Run
from function.compose.tracked import Origin, shown, track
from function.expressions.model import PendingError
from function.values import Json, limits
from function.values.document import ABSENT
from function.values.fieldpath import FieldPath
from function.values.gofmt import plain_text
from function.values.hints import name_some, quote
from function.values.work import spend

_TEMPLATE = ANNOTATIONS.child(TEMPLATE_ANNOTATION)
_WRAPPED_TEMPLATE = FieldPath.of(*MANIFEST.segments, *_TEMPLATE.segments)


@dataclass(slots=True)
class Member:
    """One resource that a template desires."""

    name: str
    scope: Scope
    key: str = ""
    pending: PendingError | None = None
    """What its condition waits for."""
    kept_despite: Formula | None = None
    """The condition that is false, if it is desired only because it exists."""


@dataclass(slots=True)
class Roster:
    members: list[Member] = field(default_factory=list)
    switched_off: set[str] = field(default_factory=set)
    """Names that a condition rightly removes."""
    pending: PendingError | None = None
    """What the names wait for."""
    unknown: bool = False
    """Whether the names could not be worked out."""
    off: bool = False
    """Whether a condition rightly removes all of them."""
    passing: bool = False
    """Whether some may be left out on the word of data that is absent for a moment."""


@dataclass(slots=True)
class Verdict:
    """What the conditions say, together."""

    false: Formula | None = None
    pending: PendingError | None = None
    final: bool = False
    """Whether `false` may delete."""


def judge(conditions: list[Formula], scope: Scope, template: Template | None, earlier: Verdict) -> Verdict:
    verdict = Verdict(earlier.false, earlier.pending, earlier.final)
    for condition in conditions:
        try:
            if not holds(condition, scope, template.name if template else ""):
                reads = condition.reads
                if reads & Reads.ITEM and template and template.for_each:
                    reads |= template.for_each.reads
                verdict.false, verdict.final = condition, verdict.final or not reads & Reads.PASSING
        except PendingError as error:
            verdict.pending = verdict.pending or error
        except FatalError:
            # It may rely on a condition before it, which has not passed.
            if not (verdict.false or verdict.pending):
                raise
    return verdict


class Members:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.step = Verdict()
        """What the input's own condition says."""
        self.unmet: dict[str, PendingError | None] = {}
        """By template: what a resource that depends on it waits for."""
        self._rosters: dict[Place, Roster | None] = {}

    def roster(self, template: Template, *, afresh: bool = False) -> Roster:
        if afresh or template.place not in self._rosters:
            self._rosters[template.place] = None
            try:
                self._rosters[template.place] = self._list(template)
            except Exception:
                del self._rosters[template.place]
                raise
        if roster := self._rosters[template.place]:
            return roster
        message = f"which resources {quote(template.name)} stands for depends on those resources themselves."
        raise FatalError(template.place, placed(template.place, message))

    def desired(self, template: Template) -> list[Member]:
        """PendingError while that cannot be told."""
        roster = self.roster(template)
        for pending in [roster.pending, *(each.pending for each in roster.members if each.name not in self._run.live)]:
            if pending:
                raise pending
        return roster.members

    def _list(self, template: Template) -> Roster:
        own = [template.condition] if template.condition else []
        each_item = [condition for condition in own if condition.reads & Reads.ITEM]
        verdict = judge([] if each_item or self.step.final else own, self._run.scope, template, self.step)
        if verdict.false and _may_delete(template, verdict):
            return Roster(off=True, passing=not verdict.final)
        roster = Roster(passing=template.passing_names)
        try:
            candidates = list(self._candidates(template))
        except PendingError as error:
            return Roster(pending=None if verdict.false else verdict.pending or error, unknown=True)
        except FatalError:
            if not (verdict.false or verdict.pending):
                raise
            return Roster(pending=None if verdict.false else verdict.pending, unknown=True)
        for member in candidates:
            final = judge(each_item, member.scope, template, verdict) if each_item else verdict
            if final.false and (_may_delete(template, final) or member.name not in self._run.live):
                roster.switched_off.add(member.name)
                roster.passing |= not final.final
            else:
                member.pending, member.kept_despite = final.pending, final.false
                roster.members.append(member)
        return roster

    def _candidates(self, template: Template) -> Iterator[Member]:
        loop, scope = template.for_each, self._run.scope
        if loop is None:
            yield Member(_name(template, scope) or template.name, scope)
            return
        keys: dict[str, int] = {}
        for index, (default_key, item) in enumerate(_items(template, loop, scope)):
            spend(20)
            origin = Origin(waits=bool(loop.reads & Reads.WAITING))
            inner = {**scope, "item": track(item, ("item",), origin), "index": index}
            name = _name(template, inner)
            key = _key(template, loop, inner, default_key, name)
            if (first := keys.setdefault(key, index)) != index:
                told = shown(self._run, quote(key), passing=template.passing_names)
                raise _refusal(
                    template, "forEach", f"items {first} and {index} share the key {told}. Give each its own."
                )
            yield Member(name or f"{template.name}-{key}", inner, key)

    def refuse_accidental_deletion(self) -> None:
        """Call once every template has been rendered."""
        doubtful = [(each, self.roster(each)) for each in self._run.plan.templates if each.annotated]
        doubtful = [(template, roster) for template, roster in doubtful if _is_doubtful(template, roster)]
        for template, roster in doubtful:
            lost = [name for name in self.live_of(template, unnamed=roster.unknown) if name not in roster.switched_off]
            if not lost:
                continue
            setting = "forEach" if template.for_each else "resourceName"
            if roster.pending:
                problem = f"it waits for {roster.pending}, so it cannot tell whether {name_some(lost)} should stay."
                advice = "Nothing is changed until it can."
            else:
                problem = f"{name_some(lost)} would be deleted, on the word of data that may be absent for a moment."
                advice = 'If that is meant, write "allowDeletion: true".'
            raise _refusal(template, setting, f"{problem} {advice} If a later step makes them, move that step first.")

    def live_of(self, template: Template, *, unnamed: bool) -> list[str]:
        """The live resources that nothing desires, and that are the template's or may be about to become so.

        `unnamed` says that the template cannot name its resources at all.
        """
        run = self._run
        spend(10 * len(run.live))
        # The connection Secret is desired last, and belongs to no template.
        live = {name: each for name in sorted(run.live) if name != secret_name(run) and (each := run.observed(name))}
        owners = {name: each.text(_TEMPLATE) or each.text(_WRAPPED_TEMPLATE) for name, each in live.items()}
        taking_over = template.name not in owners.values()

        def is_own(name: str) -> bool:
            if template.kind not in (None, live[name].text(KIND), live[name].text(WRAPPED_KIND)):
                return owners[name] == template.name
            if owner := owners[name]:
                renamed = taking_over and template.resource_name is not None and owner not in run.plan.by_name
                return owner == template.name or (renamed and _could_name(template, name))
            return (unnamed and name not in run.plan.by_name) or (
                (unnamed or taking_over) and _could_name(template, name)
            )

        desired = run.response.desired.resources
        return [name for name in live if name not in run.composed and name not in desired and is_own(name)]


def _could_name(template: Template, name: str) -> bool:
    """Judging by the text that its names start with."""
    written = template.resource_name
    if written is None:
        return name.startswith(f"{template.name}-")
    start = written.parts[0] if isinstance(written, Text) else written.value
    return name == template.name or not isinstance(start, str) or name.startswith(start)


def _may_delete(template: Template, verdict: Verdict) -> bool:
    """A template with no base only patches, so switching it off deletes nothing."""
    return verdict.final or template.allow_deletion or not template.defines


def _is_doubtful(template: Template, roster: Roster) -> bool:
    return not roster.off and (roster.unknown or (template.passing_names and not template.allow_deletion))


def _items(template: Template, loop: ForEach, scope: Scope) -> list[tuple[Json, Json]]:
    """Each item, after the key that it has unless the template gives one."""
    items = Filler(scope, template.name).fill(loop.items)
    if items is ABSENT:
        return []
    if type(items) not in (list, dict):
        raise _refusal(template, "forEach", f"items must be a list or a map, and is {describe_result(items)}.")
    if len(items) > limits.LOOP_ITEMS:
        raise _refusal(template, "forEach", f"there are {len(items):,} items, and the limit is {limits.LOOP_ITEMS:,}.")
    if type(items) is dict:
        return [(key, {"key": key, "value": items[key]}) for key in sorted(items)]
    return [(item, item) for item in items]


def _key(template: Template, loop: ForEach, scope: Scope, default: Json, name: str) -> str:
    key = evaluate(loop.key, scope, template.name) if loop.key else default
    if isinstance(key, str | int | float) and key != "":
        return plain_text(key)
    found = "empty" if key == "" else describe_result(key)
    if loop.key:
        raise failure(loop.key, template.name, f"a key is a string, number or boolean, and this is {found}.")
    if name:
        return name
    raise _refusal(
        template, "forEach", f'item {scope["index"]} is {found}, so it needs a key, such as "key: item.name".'
    )


def _name(template: Template, scope: Scope) -> str:
    if template.resource_name is None:
        return ""
    name: str = Filler(scope, template.name).fill(template.resource_name)
    if not name:
        raise _refusal(template, "resourceName", "it is empty.")
    return name


def _refusal(template: Template, setting: str, message: str) -> FatalError:
    place = (*template.place, setting)
    return FatalError(place, placed(place, f"resource {quote(template.name)}: {message}"))
