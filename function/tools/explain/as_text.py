"""An explanation laid out for reading, as lines of styled spans. The command line chooses the colours."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Literal, TypeAlias

from function.step.trace import Cause
from function.tools.provenance.model import CROSSPLANE, GIVEN, Field, Note, Origin, Reading, Subject
from function.tools.provenance.redaction import HIDDEN
from function.tools.report.problems import Location
from function.values import Json
from function.values.document import ABSENT
from function.values.fieldpath import format_path
from function.values.go.json import whole_as_int
from function.values.hints import printable, quote

Style: TypeAlias = Literal["", "title", "path", "value", "faint", "good", "warning", "bad"]
Line: TypeAlias = list[tuple[str, Style]]

_STATES: dict[str, Style] = {"ready": "good", "new": "good", "deleted": "bad", "switched off": "faint"}
_FOLDED = {
    Cause.BASE.value: "from the base",
    Cause.TEMPLATE.value: "fixed in the template",
    Cause.USAGE.value: "of the Usage",
    Cause.SECRET.value: "of the connection Secret",
    Cause.LIVE_NAME.value: "of metadata",
    Cause.METADATA.value: "of metadata",
    CROSSPLANE: "from Crossplane",
    GIVEN: "given",
}
_LABEL_WIDTH = 10
_ASIDE_COLUMN = 84
_WORD = re.compile(r" +|[^ ]+")


def as_text(subjects: list[Subject], *, width: int | None, everything: bool) -> list[Line]:
    """Without a `width` nothing is wrapped. Without `everything`, fixed fields and metadata are only counted."""
    layout = _Layout(width, everything)
    for subject in subjects:
        layout.subject(subject)
    return layout.lines[1:]


class _Layout:
    def __init__(self, width: int | None, everything: bool) -> None:
        self.lines: list[Line] = []
        self._width = width
        self._everything = everything

    def subject(self, subject: Subject) -> None:
        self.lines.append([])
        title: Line = [
            (subject.name, "title"),
            (subject.kind, ""),
            (subject.state, _STATES.get(subject.state, "warning")),
        ]
        self._add(0, [span for each in title if each[0] for span in (("  ", each[1]), each)][1:])
        folded: Counter[str] = Counter()
        shown = []
        for field in subject.fields:
            if self._everything or not _is_plain(field):
                shown.append(field)
            else:
                folded[_FOLDED[field.origin.cause]] += 1
        for _, group in groupby(shown, lambda field: field.overwrote or replace(field.origin, value=None)):
            self._fields(list(group))
        for note in subject.notes:
            self._note(note)
        if folded:
            counts = ", ".join(f"{count} {what}" for what, count in folded.items())
            self._add(2, [(f"+ {counts}", "faint")])

    def _fields(self, fields: list[Field]) -> None:
        """Fields that one write made are listed together."""
        for field in fields:
            self._add(2, [(format_path(field.path), "path"), (" = ", ""), (self._whole(field.origin.value), "value")])
        origin = fields[-1].origin
        if not origin.location:
            self._row(origin.cause, [(origin.detail, "faint")])
        elif origin.detail or not self._aside(f"{origin.cause}  {_at(origin.location)}"):
            self._row(origin.cause, [(_at(origin.location), "faint"), (origin.detail and f"  {origin.detail}", "")])
        self._readings(origin.readings)
        for earlier in fields[-1].overwrote:
            self._row("overwrote", [(_short(earlier.value), "warning"), (f"  {_credit(earlier)}", "faint")])

    def _note(self, note: Note) -> None:
        style: Style = "faint" if note.kind in ("skipped", "left out", "switched off") else "warning"
        if note.path:
            self._add(2, [(format_path(note.path), "")])
            self._row(note.kind, [(note.message, "")], style)
        else:
            self._add(2, [(note.kind, style), (" " if note.kind == "waiting" else ": ", style), (note.message, "")])
        if note.location and not self._aside(_at(note.location)):
            self._row("at", [(_at(note.location), "faint")])
        self._readings(note.readings)

    def _readings(self, readings: list[Reading]) -> None:
        told = set()
        for each in readings:
            if each.role == "touches" or each.label == "as text" or (each.role != "transform" and each.label in told):
                continue
            told.add(each.label)
            sign = " = " if each.role in ("from", "reads") else " → "
            result: Line = [(" is absent", "")] if each.value is ABSENT else [(sign, "faint"), (_short(each.value), "")]
            result += [(f"  ({each.placed_source})", "faint")] if each.source else []
            self._row(
                {"transform": "then", "expression": "computes"}.get(each.role, each.role), [(each.label, ""), *result]
            )

    def _row(self, label: str, spans: Line, style: Style = "faint") -> None:
        self._add(4, [(f"{label} ".ljust(_LABEL_WIDTH), style), *spans], hang=4 + _LABEL_WIDTH)

    def _aside(self, text: str) -> bool:
        """Sets the text beside the last line, if the terminal is wide enough."""
        used, text = sum(len(each) for each, _ in self.lines[-1]), printable(text)
        column = max(used + 2, _ASIDE_COLUMN)
        if self._width is None or column + len(text) > self._width:
            return False
        self.lines[-1] += [(" " * (column - used), ""), (text, "faint")]
        return True

    def _add(self, indent: int, spans: Line, hang: int | None = None) -> None:
        """Breaks lines only at spaces, so that a path or a location can be copied whole."""
        hang = indent + 4 if hang is None else hang
        line: Line = [(" " * indent, "")]
        used, gap = indent, ""
        for word, style in _words(spans):
            if word.isspace():
                gap += word
                continue
            if gap and self._width and used + len(gap) + len(word) > self._width and used > hang:
                self.lines.append(line)
                margin = max(indent, min(hang, self._width - len(word)))
                line, used, gap = [(" " * margin, "")], margin, ""
            line += [(gap, ""), (word, style)]
            used, gap = used + len(gap) + len(word), ""
        self.lines.append(line)

    def _whole(self, value: Json) -> str:
        return json.dumps(value, ensure_ascii=False) if self._everything and value != HIDDEN else _short(value)


def _words(spans: Line) -> Iterator[tuple[str, Style]]:
    for text, style in spans:
        for word in _WORD.findall(printable(text)):
            yield word, style


def _is_plain(field: Field) -> bool:
    origin = field.origin
    return origin.cause in _FOLDED and not origin.readings and not field.overwrote


def _short(value: Json) -> str:
    return HIDDEN if value == HIDDEN else quote(whole_as_int(value))


def _at(location: Location) -> str:
    return f"{location.file}:{location.line}" if location.line else location.file


def _credit(origin: Origin) -> str:
    return f"{origin.cause} {_at(origin.location)}" if origin.location else origin.cause
