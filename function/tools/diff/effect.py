"""Runs one XR through OLD and NEW, and tells what becomes of each resource."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.errors import placed
from function.compose.objects import TEMPLATE_ANNOTATION, group_of
from function.tools.diff.blind_spots import Doubt, doubts, regated_from_outside, renamed
from function.tools.diff.fields import FieldChange
from function.tools.diff.model import Action, Change, Effect
from function.tools.diff.shown import Shown
from function.tools.diff.side import Live, Side, waits
from function.tools.files.documents import Document
from function.tools.pipeline.runner import Outcome
from function.tools.problems import FatalError, Problem, ToolError
from function.tools.redaction import Redactor
from function.values import Json

_UNTRACKED = "the old object would go on running, untracked"
_RENAMED = "a new object would get another name or namespace; one that exists keeps its own"
_OUTSIDE = "whether it exists depends on the environment or on required resources: pass -o, -e or --context-values"
_DOUBTS = {
    Action.MAYBE_DELETED: "whether it exists depends on live data that is not given",
    Action.UNSURE: "an edited part reads live data that is not given",
}


class Comparison:
    """Two Compositions. Build it once, and use it for any number of XRs."""

    def __init__(self, old: Side, new: Side, redactor: Redactor, *, outside_given: bool) -> None:
        """`outside_given` says whether any environment or required resources were passed."""
        self._old, self._new, self._redactor = old, new, redactor
        self._renamed = renamed(old.outlines, new.outlines)
        self._unknowable = [] if outside_given else regated_from_outside(old.outlines, new.outlines)

    def effect_on(self, xr: Document, given: Live) -> Effect:
        effect = Effect()
        old_errors: list[Problem] = []
        try:
            before, live = self._old.settle(xr, given)
        except ToolError as error:
            before, live = None, given
            old_errors = _errors(error)
        after = self._run_new(xr, live, effect)
        effect.warnings = _old_failure(old_errors, effect.errors)
        shown = Shown(
            self._redactor, [each for each in (before, after) if each], [each.value for each in given.values()]
        )
        if after:
            effect.changes += _fates(before, after, live, shown)
            effect.changes += self._late_arrivals(before, after)
        if after and before:
            effect.changes += _status(before, after, shown)
            effect.changes += self._blind_spots(before, after, given, effect.changes)
            effect.warnings += _new_warnings(before, after)
        elif after:
            action = Action.UNSURE if given else Action.MAYBE_DELETED
            detail = "OLD renders nothing to compare with" + ("" if given else ": pass what exists with -o")
            effect.changes.append(Change(action, "", detail=detail))
        effect.changes.sort(key=lambda change: (change.action.rank, not change.name, change.name))
        for problems in (effect.errors, effect.warnings):
            problems[:] = [replace(each, message=shown.text(each.message)) for each in problems]
        return effect

    def _run_new(self, xr: Document, live: Live, effect: Effect) -> Outcome | None:
        try:
            return self._new.run(xr, live)
        except ToolError as error:
            effect.errors = _errors(error)
            if not isinstance(error, FatalError):
                return None
        # If it is the kind guard that refuses, this shows what it stands in the way of.
        try:
            return self._new.run(xr, live, guarded=False)
        except ToolError:
            return None

    def _late_arrivals(self, before: Outcome | None, after: Outcome) -> Iterator[Change]:
        """What only NEW has, and holds back for now."""
        known = {wait["resource"] for wait in waits(before)} if before else set()
        awaited = {wait["resource"]: wait["for"] for wait in waits(after) if wait.get("held")}
        for name in dict.fromkeys([*self._new.held_back(after), *awaited]):
            if name not in known:
                yield Change(Action.CREATED, name, detail=f"waits for {awaited.get(name, 'a required field')}")

    @cached_property
    def _doubts(self) -> list[Doubt]:
        return doubts(self._old.outlines, self._new.outlines)

    def _blind_spots(self, before: Outcome, after: Outcome, given: Live, found: list[Change]) -> Iterator[Change]:
        yield from (Change(Action.CHANGED, name, detail=_RENAMED) for name in self._renamed)
        if not (self._doubts or self._unknowable):
            return
        rendered = before.resources | after.resources

        def template_of(name: str) -> str:
            annotations = rendered[name]["metadata"]["annotations"] if name in rendered else {}
            return str(annotations.get(TEMPLATE_ANNOTATION, name))

        waiting = {template_of(wait["resource"]) for outcome in (before, after) for wait in waits(outcome)}
        unseen = {template_of(name) for name in rendered if name not in given}
        told = {template_of(change.name) for change in found if change.action.loses}
        # With the live resources given, one that NEW lacks shows as deleted whatever the reason.
        for template in [] if given else self._unknowable:
            if template not in told:
                told.add(template)
                yield Change(Action.MAYBE_DELETED, template, detail=_OUTSIDE)
        for template, may_delete, if_waiting in self._doubts:
            blind = not given or template in unseen or (not template and bool(unseen))
            if template not in told and (template in waiting or (blind and not if_waiting)):
                told.add(template)
                action = Action.MAYBE_DELETED if may_delete else Action.UNSURE
                yield Change(action, template, detail=_DOUBTS[action])


def _errors(error: ToolError) -> list[Problem]:
    return [problem for problem in error.problems if problem.severity == "error"]


def _old_failure(old: list[Problem], new: list[Problem]) -> list[Problem]:
    if old and [each.message for each in old] == [each.message for each in new]:
        return [Problem(old[0].location, "OLD fails in the same way", "warning")]
    return [Problem(each.location, f"OLD fails: {each.message}", "warning") for each in old]


def _fates(before: Outcome | None, after: Outcome, live: Live, shown: Shown) -> Iterator[Change]:
    for name in after.deleted:
        stale = before and name in before.deleted
        yield Change(Action.DELETED, name, live[name].kind, "OLD does not desire it either" if stale else "")
    for name, new in after.resources.items():
        kind, version = new["kind"], new["apiVersion"]
        if name not in live:
            yield Change(Action.CREATED, name, kind, fields=shown.contents(new))
        elif (was := live[name].value)["kind"] != kind:
            yield Change(Action.KIND, name, f"{was['kind']} → {kind}", _UNTRACKED)
        elif group_of(was["apiVersion"]) != group_of(version):
            yield Change(Action.GROUP, name, f"{kind}, {was['apiVersion']} → {version}", _UNTRACKED)
        elif before and name not in before.resources:
            yield Change(Action.CHANGED, name, kind, "OLD would delete it, and NEW keeps it")
        elif before:
            fields = shown.changes(before.resources[name], new)
            if (ready := name not in after.unready) != (name not in before.unready):
                fields += (FieldChange(("(ready)",), not ready, ready),)
            if fields:
                yield Change(Action.CHANGED, name, kind, fields=fields)


def _status(before: Outcome, after: Outcome, shown: Shown) -> Iterator[Change]:
    def status(outcome: Outcome) -> dict[str, Json]:
        # Conditions only echo what happens to the resources.
        fields = outcome.composite["status"].items()
        return {"status": {key: value for key, value in fields if key not in ("conditions", "claimConditionTypes")}}

    if fields := shown.changes(status(before), status(after)):
        yield Change(Action.CHANGED, "", fields=fields)


def _new_warnings(before: Outcome, after: Outcome) -> list[Problem]:
    def warnings(outcome: Outcome) -> dict[str, Document]:
        return {
            notice.message.removeprefix(placed(notice.place, "")): step.document.at("input", *notice.place)
            for step, answer in outcome.steps
            for notice in answer.notices
            if notice.severity == fnv1.SEVERITY_WARNING
        }

    known = warnings(before)
    # The kind guard's warnings are shown as changes.
    return [
        part.warning(message)
        for message, part in warnings(after).items()
        if message not in known and not message.endswith("running and untracked.")
    ]
