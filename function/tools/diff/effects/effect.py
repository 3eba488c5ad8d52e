"""Runs one XR through OLD and NEW, and says what happens to each resource."""

from collections.abc import Iterator
from dataclasses import replace

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.compose.runtime.state import KeptBecause
from function.kube.objects import TEMPLATE_ANNOTATION
from function.step.notices import Code, placed
from function.tools.diff.effects.blind_spots import BlindSpots, Runs
from function.tools.diff.effects.connection import Details, detail_changes, is_legacy
from function.tools.diff.effects.later import later_outcomes, settled_outcome
from function.tools.diff.effects.resources import (
    AFTER_USAGES,
    is_usage,
    loss_of,
    new_waits,
    resource_changes,
    type_change,
)
from function.tools.diff.model import Action, Change, Effect
from function.tools.diff.side import Live, Side, own_conditions, own_status
from function.tools.files.documents import Document
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import WHY_KEPT, held_back, kept, waits
from function.tools.provenance.hiding import redactor_of
from function.tools.provenance.model import XR
from function.tools.provenance.redaction import Redactor
from function.tools.report.problems import FatalError, Location, Problem, ToolError
from function.tools.settling.settler import Settlement
from function.tools.settling.stand_in.given import Given

_SHOWN_AS_CHANGES = (Code.KIND_CHANGE, Code.GROUP_CHANGE, Code.EXTERNAL_NAME_CHANGE)
_LATER = "in a later reconcile, once NEW reads what it wrote"


class Comparison:
    """Two Compositions. Build it once, and use it for any number of XRs."""

    def __init__(self, old: Side, new: Side, redactor: Redactor, overlays: dict[str, list[Document]]) -> None:
        self._overlays = overlays
        """The short form of -o, which applies to every XR."""
        self._old, self._new, self._redactor = old, new, redactor
        self._blind_spots = BlindSpots(old.outlines, new.outlines)

    def effect_on(self, xr: Document, given: Live) -> Effect:
        effect = Effect()
        old_errors: list[Problem] = []
        rest: Settlement | None = None
        try:
            if self._old.settler:
                rest = self._old.settler.settle(xr, Given(list(given.values()), self._overlays))
                before, xr, live = rest.last.outcome(), rest.last.state.xr, rest.last.state.observed
                given = live
            else:
                before, live = self._old.fill_in(xr, given)
        except ToolError as error:
            before, live = None, given
            old_errors = _errors(error)
        # In the same reconcile, both draw the same random values and see the same time.
        if self._new.settler:
            after = settled_outcome(self._new.settler, xr, given, rest if before else None, effect)
        else:
            after = self._run_new(xr, live, before.reconcile if before else 1, effect)
        effect.warnings = _old_failure(old_errors, effect.errors)
        outcomes = [each for each in (before, after) if each]
        redactor = redactor_of(outcomes, given=[each.value for each in given.values()], shared=self._redactor)
        if after:
            effect.changes += resource_changes(before, after, given, live, redactor)
            effect.changes = [self._retyped(each, live, after) for each in effect.changes]
            effect.changes += self._created_later(before, after)
            effect.changes += _status(before, after, redactor) if before else ()
        if (
            after
            and (effect.changes or not before)
            and self._new.may_react
            and not self._new.settler
            and not effect.errors
        ):
            later = {each.name: each for each in self._later_changes(xr, live, before, after, effect)}
            effect.changes = [each for each in effect.changes if each.name not in later] + [*later.values()]
        if after and before:
            effect.changes += self._blind_spots.of(Runs(before, after, given, live, self._new.context), effect.changes)
            effect.changes += list(self._connection(before, after, given, effect.changes, redactor))
            effect.warnings += _new_warnings(before, after)
        elif after:
            action = Action.UNSURE if given else Action.MAYBE_DELETED
            detail = "OLD renders nothing to compare with" + ("" if given else ": pass what exists with -o")
            effect.changes.append(Change(action, "", detail=detail))
        self._new_version(xr, effect)
        effect.near_secrets = bool(effect.differs or effect.warnings) and redactor.knows_secrets
        effect.changes.sort(key=lambda change: (change.action.rank, not change.name, change.name))
        effect.changes = [self._without_secrets(each, redactor) for each in effect.changes]
        effect.errors, effect.warnings = redactor.problems(effect.errors), redactor.problems(effect.warnings)
        return effect

    def _connection(
        self, before: Outcome, after: Outcome, given: Live, found: list[Change], redactor: Redactor
    ) -> Iterator[Change]:
        old = Details.of(self._old, before, has_live=bool(given))
        new = Details.of(self._new, after, has_live=bool(given)).with_kept(old, after)
        name = f"{after.given['metadata']['name']}-connection-secret"
        secret = next((each for each in found if each.name == name), None)
        yield from detail_changes(old, new, secret, redactor)
        is_emptied = old.sources and new.is_complete and not new.keys
        if is_emptied and not (given or secret or is_legacy(after) or name in after.resources):
            yield Change(Action.MAYBE_DELETED, name, "Secret", "NEW has no connection details to put in it")

    def _without_secrets(self, change: Change, redactor: Redactor) -> Change:
        """A template's own name is public, even if a Secret has it as a value. A loop's key may not be."""
        is_written = change.name in self._old.outlines or change.name in self._new.outlines
        name = change.name if is_written else redactor.text(change.name)
        return replace(change, name=name, detail=redactor.text(change.detail))

    def _run_new(self, xr: Document, live: Live, reconcile: int, effect: Effect) -> Outcome | None:
        try:
            return self._new.run(xr, live, reconcile)
        except ToolError as error:
            effect.errors = _errors(error)
            if not isinstance(error, FatalError):
                return None
        # If a guard refused, running without it shows the change that it prevents.
        try:
            return self._new.run(xr, live, reconcile, guarded=False)
        except ToolError:
            return None

    def _retyped(self, change: Change, live: Live, after: Outcome) -> Change:
        """A new kind or group that a wait puts off is a loss all the same."""
        if change.action is not Action.KEPT or kept(after)[change.name] is not KeptBecause.FIELD_WAITS:
            return change
        was = live[change.name]
        outline = self._new.outlines.get(was.at("metadata", "annotations", TEMPLATE_ANNOTATION).text() or change.name)
        written = {key: str(outline.body.get(key, "${")) if outline else "${" for key in ("apiVersion", "kind")}
        if any("${" in each for each in written.values()) or written.items() <= was.value.items():
            return replace(change, action=Action.MAYBE_DELETED, detail="its type changes once it stops waiting")
        return type_change(change.name, was.value, written) or change

    def _created_later(self, before: Outcome | None, after: Outcome) -> Iterator[Change]:
        """What only NEW has, and holds back for now."""
        known = {wait["resource"] for wait in waits(before)} if before else set()
        awaited = {wait["resource"]: wait["for"] for wait in waits(after) if wait.get("held")}
        for name in dict.fromkeys([*held_back(after), *awaited]):
            if name not in known:
                yield Change(Action.CREATED, name, detail=f"waits for {awaited.get(name, 'a required field')}")

    def _later_changes(
        self, xr: Document, live: Live, before: Outcome | None, after: Outcome, effect: Effect
    ) -> Iterator[Change]:
        remaining = {name for name in live.keys() & after.resources.keys() if not is_usage(live[name].value)}
        remaining -= {each.name for each in effect.changes if each.action is Action.DELETED}
        last = after
        try:
            for last in later_outcomes(self._new, xr, live, before, after):
                still_kept = kept(last)
                for name in sorted(remaining):
                    old = {} if name in still_kept else after.resources[name]
                    if still_kept.get(name) is KeptBecause.IN_USE:
                        remaining.remove(name)
                        yield Change(Action.DELETED, name, live[name].kind, AFTER_USAGES)
                    elif loss := loss_of(name, live[name], old, last):
                        remaining.remove(name)
                        yield replace(loss, detail=_LATER)
        except ToolError as error:
            effect.errors = [replace(each, message=f"{_LATER}: {each.message}") for each in _errors(error)]
        remaining -= {each.name for each in effect.changes if each.action.loses or each.action is Action.KEPT}
        for name, because in kept(last).items():
            if name in remaining and name not in kept(after):
                yield Change(Action.KEPT, name, live[name].kind, f"{_LATER}: {WHY_KEPT[because]}")
        for name, awaited in new_waits(after, last, remaining).items():
            yield Change(Action.STUCK, name, live[name].kind, f"{_LATER}, it waits for {awaited}")

    def _new_version(self, xr: Document, effect: Effect) -> None:
        old, new = self._old.composition, self._new.composition
        if old.api_version == new.api_version:
            return
        if (given := xr.at("apiVersion").text()) == new.api_version:
            effect.changes.append(Change(Action.UNSURE, "", detail=f"OLD is for {old.api_version}, and ran on {given}"))
        else:
            message = f"NEW is for {new.api_version}, and the XR is given as {given}. Pass it in NEW's version."
            effect.errors += new.document.at("spec", "compositeTypeRef", "apiVersion").error(message).problems


def _errors(error: ToolError) -> list[Problem]:
    return [problem for problem in error.problems if problem.severity == "error"]


def _old_failure(old: list[Problem], new: list[Problem]) -> list[Problem]:
    if old and [each.message for each in old] == [each.message for each in new]:
        return [Problem(old[0].location, "OLD fails in the same way", "warning")]
    return [Problem(each.location, f"OLD fails: {each.message}", "warning") for each in old]


def _status(before: Outcome, after: Outcome, redactor: Redactor) -> Iterator[Change]:
    sides = [(own(before), own(after)) for own in (own_status, own_conditions)]
    if fields := tuple(each for old, new in sides for each in redactor.changes(XR, old, new)):
        yield Change(Action.CHANGED, "", fields=fields)


def _new_warnings(before: Outcome, after: Outcome) -> list[Problem]:
    """Those of a code and a resource that OLD has fewer of. Their words and places may differ with any edit."""
    known, problems = _warnings(before), []
    for key, raised in _warnings(after).items():
        old = known.get(key, {})
        # One warning lists every validation that fails.
        if len(raised) > len(old) or key[0] is Code.VALIDATION:
            problems += [
                Problem(location, message, "warning") for message, location in raised.items() if message not in old
            ]
    return problems


def _warnings(outcome: Outcome) -> dict[tuple[Code, str], dict[str, Location]]:
    found: dict[tuple[Code, str], dict[str, Location]] = {}
    for step, answer in outcome.steps:
        for notice in answer.notices:
            if notice.severity == fnv1.SEVERITY_WARNING and notice.code not in _SHOWN_AS_CHANGES:
                message = notice.message.removeprefix(placed(notice.place, ""))
                found.setdefault((notice.code, notice.resource), {})[message] = step.locate(notice.place, notice.offset)
    return found
