"""Compares an XR's connection details: by value where a run gives one, and else by what the inputs declare."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from function.compose.runtime.resources.connection import given_details
from function.compose.runtime.state import KeptBecause
from function.kube.objects import TEMPLATE_ANNOTATION
from function.tools.diff.model import Action, Change
from function.tools.diff.side import Side
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import held_back, kept, waits
from function.tools.provenance.redaction import HIDDEN, Redactor
from function.tools.report.field_changes import ABSENT, FieldChange
from function.values import Json
from function.values.document import Document
from function.values.hints import quote


@dataclass(frozen=True)
class Details:
    """What one Composition publishes for one XR."""

    values: dict[str, bytes]
    sources: dict[str, list[object]]
    """By key, where its value is declared to come from."""
    is_complete: bool
    """False if a step may publish keys that it does not declare."""

    @classmethod
    def of(cls, side: Side, outcome: Outcome, *, has_live: bool) -> "Details":
        values = dict(outcome.steps[-1][1].response.desired.composite.connection_details) if outcome.steps else {}
        sources: dict[str, list[object]] = {}
        for template, key, source in _declared(side, outcome, has_live=has_live):
            sources.setdefault(key, []).append((template, source))
        keys = _published(side, outcome, {*values, *sources})
        return cls(
            {key: values[key] for key in keys & values.keys()},
            {key: sources[key] for key in keys & sources.keys()},
            side.is_closed,
        )

    def with_kept(self, old: "Details", outcome: Outcome) -> "Details":
        """What a protected resource gave stays published, which a run shows only if it was given the values."""
        protected = [name for name, because in kept(outcome).items() if because is KeptBecause.PROTECTED]
        resources = [Document(outcome.resources[name]) for name in protected if name in outcome.resources]
        keys = {key for each in resources for key in given_details(each)} - self.keys
        return replace(
            self,
            values=self.values | {key: old.values[key] for key in keys & old.values.keys()},
            sources=self.sources | {key: old.sources[key] for key in keys & old.sources.keys()},
        )

    @property
    def keys(self) -> set[str]:
        return {*self.values, *self.sources}


def detail_changes(old: Details, new: Details, secret: Change | None, redactor: Redactor) -> Iterator[Change]:
    """`secret` is what is reported of the composed Secret, which already shows the keys that have values."""

    def shown(details: Details, key: str) -> Json:
        return details.values[key].decode(errors="replace") if redactor.show and key in details.values else HIDDEN

    fields, unsure = [], []
    for key in sorted(old.keys | new.keys):
        path = ("connectionDetails", redactor.value(key))
        if key in old.values or key in new.values:
            if not secret and old.values.get(key) != new.values.get(key):
                fields.append(FieldChange(path, *(shown(e, key) if key in e.values else ABSENT for e in (old, new))))
        elif key not in new.keys and new.is_complete:
            fields.append(FieldChange(path, HIDDEN, ABSENT))
        elif key not in old.keys and old.is_complete:
            fields.append(FieldChange(path, ABSENT, HIDDEN))
        elif old.sources.get(key) != new.sources.get(key):
            unsure.append(quote(key))
    if fields:
        yield Change(Action.CHANGED, "", fields=tuple(fields))
    if unsure:
        detail = f"connection details whose source is edited, and is not given: {', '.join(unsure)}"
        yield Change(Action.UNSURE, "", detail=detail)


def is_legacy(outcome: Outcome) -> bool:
    return bool(outcome.xrd and outcome.xrd.legacy)


def _declared(side: Side, outcome: Outcome, *, has_live: bool) -> list[tuple[str, str, object]]:
    """The details of the templates that have a resource for this XR, or may have."""
    if not side.connection_details:
        return []
    names = {*outcome.resources, *held_back(outcome), *(wait["resource"] for wait in waits(outcome))}
    names |= {each["metadata"]["annotations"].get(TEMPLATE_ANNOTATION) for each in outcome.resources.values()}
    if not has_live:
        names |= {name for name, outline in side.outlines.items() if outline.may_appear}
    return [each for each in side.connection_details if each[0] in names]


def _published(side: Side, outcome: Outcome, keys: set[str]) -> set[str]:
    """Crossplane writes a legacy XR's keys only if it has a Secret, and only those that its XRD lists, if any."""
    if not (outcome.xrd and outcome.xrd.legacy):
        return keys
    if not (side.composition.secrets_namespace or (outcome.given.get("spec") or {}).get("writeConnectionSecretToRef")):
        return set()
    listed = {each.text() for each in outcome.xrd.document.at("spec", "connectionSecretKeys").items()}
    return keys & listed if listed else keys
