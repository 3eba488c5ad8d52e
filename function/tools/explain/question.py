"""Answers what was asked: everything, one resource, or one field."""

from dataclasses import replace

from function.tools.pipeline.runner import Outcome
from function.tools.provenance.account import account_for
from function.tools.provenance.hiding import Hider
from function.tools.provenance.model import Note, Path, Subject, node_of, overlap, within
from function.tools.provenance.redaction import Redactor
from function.tools.report.problems import Problem, UnusableError
from function.values.fieldpath import format_path
from function.values.hints import did_you_mean, quote, suggest


def explain(outcome: Outcome, redactor: Redactor, *, resource: str | None = None, field: Path = ()) -> list[Subject]:
    """`outcome` must be traced. `resource` may name a template, which stands for all of its resources."""
    subjects = account_for(outcome)
    hider = Hider(redactor, subjects)
    if resource is not None:
        named = [each for each in subjects if resource == each.name or each.node == node_of(resource)]
        if not named:
            hint = suggest(resource, [redactor.text(each.name) for each in subjects])
            raise UnusableError(Problem(None, f"there is no resource {quote(resource)}.{hint}"))
        subjects = named
    if field:
        subjects = _at(subjects, field, named=resource is not None)
    return list(map(hider.subject, subjects))


def _at(subjects: list[Subject], path: Path, *, named: bool) -> list[Subject]:
    narrowed = [_narrowed(each, path) for each in subjects]
    if not named and (concerned := [each for each in narrowed if each.fields or any(n.path for n in each.notes)]):
        return concerned
    for subject, whole in zip(narrowed, subjects, strict=True):
        if not subject.fields and not subject.notes:
            subject.notes.append(Note("missing", _why_missing(whole, path), path))
    return narrowed


def _narrowed(subject: Subject, path: Path) -> Subject:
    # Whatever keeps a resource from being rendered is also why its fields are missing.
    absent = subject.state in ("held back", "switched off", "removed", "deleted")
    notes = [note for note in subject.notes if note.path is not None and overlap(note.path, path)]
    fields = [each for each in subject.fields if within(each.path, path)]
    if not fields:
        notes = notes or [note for note in subject.notes if absent or note.kind == "switched off"]
    return replace(subject, fields=fields, notes=notes)


def _why_missing(subject: Subject, path: Path) -> str:
    for depth in range(len(path) - 1, -1, -1):
        near = [each for each in subject.fields if within(each.path, path[:depth])]
        if leaf := next((each for each in near if len(each.path) == depth), None):
            return f"the {leaf.origin.cause} sets {format_path(leaf.path)}, which has nothing inside it"
        if near:
            keys = sorted({str(each.path[depth]) for each in near})
            return f"no base, template, patch or mutation writes it.{did_you_mean(str(path[depth]), keys)}"
    return "no base, template, patch or mutation writes it."
