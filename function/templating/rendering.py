"""Running the template, and tracing its output back to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from function.gotemplate.errors import TemplateError
from function.gotemplate.kinds import Value
from function.gotemplate.run import World
from function.gotemplate.template import Template
from function.gotemplate.tracing import Piece, Recording
from function.step.kind import Host
from function.step.notices import FatalError
from function.step.state import StepRun
from function.templating.data import template_data
from function.templating.documents import OutputDocument
from function.templating.source import Position, Source
from function.values import Json
from function.values.fieldpath import Segment
from function.values.go.options import MISSING_KEY_OPTIONS
from function.values.go.strings import byte_length, valid_utf8
from function.values.limits import WORK
from function.values.work import Budget
from function.values.yaml.reader import Marks

T = TypeVar("T")

_TRACING_COST = 4


class _Replayable:
    """The host's randomness and clock, kept so that a second run can write the same."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._drawn: list[bytes] = []
        self._again: Iterator[bytes] | None = None
        self._now: int | None = None

    def rewind(self) -> None:
        self._again = iter(self._drawn)

    def random_bytes(self, count: int) -> bytes:
        if self._again:
            return next(self._again)
        self._drawn.append(self._host.random_bytes(count))
        return self._drawn[-1]

    def now(self) -> int:
        if self._now is None:
            self._now = self._host.now()
        return self._now


@dataclass(frozen=True, slots=True)
class Origin:
    """What wrote one field of the output."""

    position: Position
    """Of its key, or of its item."""
    pieces: list[Piece]
    """All that wrote from there to the next key or item. Each has what it read."""


class Rendering:
    """`recording` and `position_of` run the template a second time, so only an error and the tools pay for it."""

    def __init__(self, source: Source, template: Template, options: list[str], run: StepRun, host: Host) -> None:
        self.source, self.template = source, template
        self._request, self._world, self._is_traced = run.request, _Replayable(host), host.tracing
        self._missing_key = MISSING_KEY_OPTIONS[options[-1]] if options else "default"
        try:
            self.output = template.render(template_data(run.request), self._world, self._missing_key)
        except TemplateError as error:
            quoted = error.quoted or ""
            if quoted:
                quoted = run.secrets().show(
                    quoted, derived=error.after_decoding and quoted not in source.text, text=str
                )
            raise self._failure(error, quoted) from None

    def _failure(self, error: TemplateError, quoted: str) -> FatalError:
        return self.source.position(error.offset).fatal(f"{error}{valid_utf8(quoted)}")

    @cached_property
    def recording(self) -> Recording:
        return self._again(self.template.trace, _TRACING_COST * WORK)[1]

    def _again(self, render: Callable[[Value, World, str], T], work: int) -> T:
        self._world.rewind()
        with Budget(work):
            try:
                return render(template_data(self._request), self._world, self._missing_key)
            except TemplateError as error:
                raise self._failure(error, "") from None

    def position_of(self, offset: int) -> Position:
        """Of what wrote that character of the output."""
        byte = self._byte(offset)
        if self._is_traced:
            return self.source.position(self.recording.offset_of(byte))
        # The server asks once, and a recording may cost many times what the run did.
        return self.source.position(self._again(partial(self.template.locate, byte), WORK))

    def origins(self, document: OutputDocument) -> dict[tuple[Segment, ...], Origin]:
        """For each key and item of the document, by its path."""
        starts = sorted(_starts(*document.with_marks(), ()), key=lambda each: each[0])
        ends = [*(start for start, _ in starts[1:]), len(document.text)]
        origins = {}
        for (start, path), end in zip(starts, ends, strict=True):
            first, last = (self._byte(document.start + each) for each in (start, max(end, start + 1)))
            origins[path] = Origin(self.position_of(document.start + start), self.recording.between(first, last))
        return origins

    def bytes_of(self, document: OutputDocument) -> tuple[int, int]:
        """Where it starts and ends, as the recording counts."""
        return self._byte(document.start), self._byte(document.start + len(document.text))

    def _byte(self, offset: int) -> int:
        return offset if self.output.isascii() else byte_length(self.output[:offset])


def _starts(value: Json, marks: Marks, path: tuple[Segment, ...]) -> Iterator[tuple[int, tuple[Segment, ...]]]:
    for key, mark in marks.get(id(value), {}).items() if isinstance(value, dict | list) else ():
        yield mark.index, (*path, key)
        yield from _starts(value[key], marks, (*path, key))
