"""An explanation as JSON, for programs."""

import json

from function.tools.provenance.model import Note, Origin, Reading, Subject
from function.tools.report.problems import Location
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import format_path
from function.values.go.json import whole_as_int


def as_json(subjects: list[Subject]) -> str:
    return json.dumps(list(map(_subject, subjects)), indent=2) + "\n"


def _subject(subject: Subject) -> Json:
    fields = [
        {"path": format_path(each.path), **_origin(each.origin), "overwrote": list(map(_origin, each.overwrote))}
        for each in subject.fields
    ]
    head = {"name": subject.name, "kind": subject.kind or None, "state": subject.state or None}
    return head | {"fields": fields, "notes": list(map(_note, subject.notes))}


def _origin(origin: Origin) -> dict[str, Json]:
    head = {"value": origin.value, "cause": origin.cause, "step": origin.step or None, "detail": origin.detail or None}
    return head | _grounds(origin.location, origin.readings)


def _note(note: Note) -> Json:
    path = None if note.path is None else format_path(note.path)
    return {"kind": note.kind, "path": path, "message": note.message} | _grounds(note.location, note.readings)


def _grounds(location: Location | None, readings: list[Reading]) -> dict[str, Json]:
    inputs = [
        {"role": each.role, "label": each.label}
        | ({} if each.value is ABSENT else {"value": whole_as_int(each.value)})
        | ({"source": each.placed_source} if each.source else {})
        for each in readings
        if each.role != "touches"
    ]
    return {key: location and getattr(location, key) for key in ("file", "line", "column")} | {"inputs": inputs}
