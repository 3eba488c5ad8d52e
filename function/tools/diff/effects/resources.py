"""What one reconcile of NEW does to each resource."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from function.compose.runtime.state import KeptBecause
from function.kube import usages
from function.kube.objects import PROTECTED, TEMPLATE_ANNOTATION, group_of
from function.kube.wrapping import inside
from function.tools.diff.effects.created import fields_of
from function.tools.diff.effects.external_names import external_name_change
from function.tools.diff.model import Action, Change
from function.tools.diff.side import Live
from function.tools.files.documents import Document
from function.tools.pipeline.objects.cluster import as_stored
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import WHY_KEPT, kept, waits
from function.tools.provenance.redaction import Redactor
from function.tools.report.field_changes import ABSENT, FieldChange, changes, same
from function.values import Json
from function.values.document import Document as Fields
from function.values.proto.structs import from_struct

AFTER_USAGES = "in a later reconcile, once its Usages are gone"

_USAGE_GOES = "the Usage is removed, so it no longer orders deletion"
_USAGE_STAYS = "the Usage stays only until the deletion that it orders"
_UNTRACKED = "the old object would go on running, untracked"


def resource_changes(
    before: Outcome | None, after: Outcome, given: Live, live: Live, redactor: Redactor
) -> Iterator[Change]:
    olds, was_kept, now_kept = before.resources if before else {}, kept(before) if before else {}, kept(after)
    yield from _leaving(before, after, live)
    for name, new in after.resources.items():
        kind, old = new["kind"], olds.get(name, {})
        if name not in live:
            yield Change(Action.CREATED, name, kind, fields=fields_of(redactor.resource(new, name)))
            continue
        if now_kept.get(name) is KeptBecause.IN_USE:
            continue
        fields = redactor.changes(name, old, new) if old else ()
        if name in now_kept and fields:
            fields = _written_over(live[name], old, new, fields)
        if before and old and (ready := name not in after.unready) != (name not in before.unready):
            fields += (FieldChange(("(ready)",), not ready, ready),) * (name not in now_kept)
        # Without managedFields, what is kept may lack an external name that a cluster would keep.
        if loss := loss_of(name, live[name], {} if name in now_kept else old, after, is_given=name in given):
            yield replace(loss, fields=fields) if loss.action is Action.EXTERNAL_NAME else loss
        elif name in now_kept and now_kept[name] is not was_kept.get(name):
            yield Change(Action.KEPT, name, kind, WHY_KEPT[now_kept[name]], fields)
        elif before and not old:
            yield Change(Action.CHANGED, name, kind, "OLD would delete it, and NEW keeps it")
        elif name in was_kept and name not in now_kept:
            yield Change(Action.CHANGED, name, kind, "OLD only keeps it, and NEW renders it", fields)
        elif fields:
            exposed = name not in now_kept and is_protected(old) and not is_protected(new)
            yield Change(Action.CHANGED, name, kind, "it is no longer protected" if exposed else "", fields)
    # With no live resources, nearly everything waits.
    existing = (given.keys() & after.resources.keys()) - now_kept.keys()
    for name, awaited in new_waits(before, after, existing).items() if before else ():
        yield Change(Action.WAITS, name, live[name].kind, f"it waits for {awaited}, and under OLD it does not wait")


def _leaving(before: Outcome | None, after: Outcome, live: Live) -> Iterator[Change]:
    """A deletion that Usages put off is still one."""
    gone_already = {*before.deleted, *_put_off(before)} if before else set()
    for name in (*after.deleted, *_put_off(after)):
        kind, is_now = live[name].kind, name in after.deleted
        if not is_usage(live[name].value):
            yield Change(Action.DELETED, name, kind, _why_deleted(name, live[name], before) if is_now else AFTER_USAGES)
        elif name not in gone_already:
            yield Change(Action.CHANGED, name, kind, _USAGE_GOES if is_now else _USAGE_STAYS)


def _put_off(outcome: Outcome) -> list[str]:
    return [name for name, because in kept(outcome).items() if because is KeptBecause.IN_USE]


def loss_of(name: str, live: Document, old: Json, outcome: Outcome, *, is_given: bool = True) -> Change | None:
    """`old` is what was desired until now, or empty."""
    if name not in outcome.resources:
        return Change(Action.DELETED, name, live.kind)
    was, new = live.value, outcome.resources[name]
    if change := type_change(name, was, new):
        return change
    if detail := external_name_change(was, old, new, is_given=is_given):
        return Change(Action.EXTERNAL_NAME, name, new["kind"], detail)
    return None


def type_change(name: str, was: Json, new: Json) -> Change | None:
    if was["kind"] != new["kind"]:
        return Change(Action.KIND, name, f"{was['kind']} → {new['kind']}", _UNTRACKED)
    if group_of(was["apiVersion"]) != group_of(new["apiVersion"]):
        return Change(Action.GROUP, name, f"{new['kind']}, {was['apiVersion']} → {new['apiVersion']}", _UNTRACKED)
    return None


def new_waits(earlier: Outcome, later: Outcome, names: Collection[str]) -> dict[str, str]:
    """What each of these resources, or its template, waits for only in the later outcome."""
    awaited = {wait["resource"]: wait["for"] for wait in waits(later)}
    if not awaited:
        return {}
    known, found = {wait["resource"] for wait in waits(earlier)}, {}
    for name in sorted(names):
        template = later.resources[name]["metadata"]["annotations"].get(TEMPLATE_ANNOTATION)
        if known.isdisjoint((name, template)) and (what := awaited.get(name) or awaited.get(template)):
            found[name] = what
    return found


def is_usage(resource: Json) -> bool:
    """One that `usages: true` made. It stands for nothing outside the cluster."""
    return bool(Fields(resource).text(usages.BY))


def is_protected(resource: Json) -> bool:
    return "true" in map(Fields(resource).text, (PROTECTED, inside(PROTECTED)))


def _why_deleted(name: str, live: Document, before: Outcome | None) -> str:
    if before and name in before.deleted:
        return "OLD does not desire it either"
    if before and is_protected(before.resources.get(name, {})) and not is_protected(live.value):
        return "OLD protects it, but the observed object lacks the annotation: apply OLD first"
    return ""


def _written_over(live: Document, old: Json, new: Json, shown: tuple[FieldChange, ...]) -> tuple[FieldChange, ...]:
    """The changes to a kept resource that mutations and patches make. The rest is how the live one differs from OLD."""
    stored = replace(live, value=from_struct(as_stored(live)))
    pairs = zip(changes(old, new), shown, strict=True)
    return tuple(
        each for real, each in pairs if real.new is not ABSENT and not same(stored.at(*real.path).value, real.new)
    )
