"""A second way to compile a template, which records what it does. The closures of `compile` pay nothing for it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from function.gotemplate.compile import Compiler
from function.gotemplate.errors import CallError
from function.gotemplate.fields import read_field
from function.gotemplate.functions import Function
from function.gotemplate.kinds import Value
from function.gotemplate.locating import offset_in
from function.gotemplate.pipelines import Argument, field_error
from function.gotemplate.run import DOLLAR, NULL, RUN, WRITE, Evaluate, Execute, Frame
from function.gotemplate.syntax.tree import Action, Control, Fields, Name, Statement, Text
from function.values.go.strings import byte_length
from function.values.work import enter, spend

Path: TypeAlias = tuple[str | int, ...]
"""From the template's data, as in ("observed", "composite", "resource", "spec", "size")."""

CHANGES_A_MAP = ("set", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite")


@dataclass(frozen=True, slots=True)
class Read:
    path: Path
    found: bool


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of the output, and the text or action that wrote it. What `include` gives belongs to its action."""

    text: str
    node: Text | Action
    reads: tuple[Read, ...]
    """What the action read, also through variables, `.` and `include`."""


@dataclass(frozen=True, slots=True)
class Skip:
    """An `if`, `with` or `range` whose body did not run."""

    node: Control
    byte: int
    """Where in the output the body would have written."""
    reads: tuple[Read, ...]


@dataclass(slots=True)
class Recording:
    pieces: list[Piece] = field(default_factory=list)
    arms: set[tuple[int, bool]] = field(default_factory=set)
    """Those taken: a Control's offset, and True for its body or False for its else, written or not."""
    reads: set[Read] = field(default_factory=set)
    """All of them, those of conditions included."""
    stored: set[Read] = field(default_factory=set)
    """Those of the actions that changed a map."""
    skips: list[Skip] = field(default_factory=list)
    _starts: list[int] = field(default_factory=lambda: [0])

    def add(self, piece: Piece) -> None:
        if piece.text:
            self.pieces.append(piece)
            # In bytes, since two pieces may each hold half of a character.
            self._starts.append(self._starts[-1] + byte_length(piece.text))

    def skip(self, node: Control, reads: Iterable[Read]) -> None:
        self.skips.append(Skip(node, self._starts[-1], tuple(reads)))

    def offset_of(self, byte: int) -> int:
        """The offset in the template of what wrote that byte of the output."""
        if not self.pieces:
            return 0
        index = min(bisect_right(self._starts, byte), len(self.pieces)) - 1
        piece = self.pieces[index]
        return offset_in(piece.node, piece.text, byte - self._starts[index])

    def between(self, start: int, end: int) -> list[Piece]:
        """The pieces that wrote any of those bytes of the output."""
        return self.pieces[bisect_right(self._starts, start) - 1 : bisect_right(self._starts, end - 1)]


class Tracer:
    """What a traced run keeps as it goes. It knows a map or list of the data by its identity."""

    def __init__(self, data: Value, output: list[str]) -> None:
        self.recording = Recording()
        self.write = output.append
        self.current: dict[Read, None] = {}
        """What the action at hand has read so far."""
        self.decided_by: dict[Read, None] = {}
        """What the latest `if`, `with` or `range` read."""
        self._paths: dict[int, tuple[Path, Value]] = {id(data): ((), data)}

    def path_of(self, value: Value) -> Path | None:
        known = self._paths.get(id(value))
        return known and known[0]

    def found(self, path: Path, value: Value) -> None:
        """Note that the value was read at the path."""
        read = Read(path, value is not None)
        self.current[read] = None
        self.recording.reads.add(read)
        self._place(path, value, 1)

    def found_within(self, path: Path, keys: Iterable[str | int], value: Value) -> None:
        """As `found`, for a function that was handed all that is at the path, and took only this from it."""
        self.current.pop(Read(path, True), None)
        self.found((*path, *keys), value)

    def _place(self, path: Path, value: Value, depth: int) -> None:
        if isinstance(value, dict | list) and id(value) not in self._paths:
            self._paths[id(value)] = path, value
            # A list's items may be reached through any function, so they are placed at once.
            if isinstance(value, list):
                enter(depth, len(value))
                for index, item in enumerate(value):
                    self._place((*path, index), item, depth + 1)

    def follow(self, start: Value, keys: list[Value]) -> None:
        """Note what is at the end of the keys."""
        if (path := self.path_of(start)) is not None and all(isinstance(key, str | int) for key in keys):
            for key in keys:
                in_list = isinstance(start, list) and isinstance(key, int) and 0 <= key < len(start)
                start = start[key] if in_list else start.get(key) if isinstance(start, dict) else None
            self.found_within(path, keys, start)

    def place_entries(self, value: Value) -> None:
        if isinstance(value, dict) and (path := self.path_of(value)) is not None:
            for key, item in value.items():
                self._place((*path, key), item, 1)

    def scalar_reads(self, value: Value, reads: dict[Read, None]) -> Iterator[Read]:
        """What a variable's value stands for. A part of the data stands for itself."""
        spend(len(reads) // 8)
        path = self.path_of(value)
        return iter(reads) if path is None else iter((Read(path, True),))


class TracingCompiler(Compiler):
    """Each slot has a twin after it, with what was read to compute its value."""

    _joins_text = False

    def __init__(self) -> None:
        super().__init__()
        self.slots = 1  # The twin of `$`.

    def _new_slot(self) -> int:
        self.slots += 1
        return super()._new_slot() - 1

    def _storing(self, evaluate: Evaluate, slot: int) -> Evaluate:
        def store(frame: Frame) -> Value:
            tracer = frame[RUN].trace
            outer, tracer.current = tracer.current, {}
            frame[slot] = value = evaluate(frame)
            frame[slot + 1], tracer.current = tracer.current, outer
            spend(len(frame[slot + 1]) // 8)
            outer.update(frame[slot + 1])
            return value

        return store

    def _slot(self, slot: int, keep_null: bool) -> Evaluate:
        evaluate = super()._slot(slot, keep_null)

        def read(frame: Frame) -> Value:
            tracer = frame[RUN].trace
            twin = frame[slot + 1] if slot >= DOLLAR else None
            tracer.current.update(dict.fromkeys(tracer.scalar_reads(frame[slot], twin or {})))
            return evaluate(frame)

        return read

    def _fields(self, node: Fields, keep_null: bool) -> Evaluate:
        base = self._operand(node.base, keep_null=True)

        def read(frame: Frame) -> Value:
            run = frame[RUN]
            outer, run.trace.current = run.trace.current, {}
            value = base(frame)
            of_base, run.trace.current = run.trace.current, outer
            path = None
            for name in node.names:
                if (known := run.trace.path_of(value)) is not None:
                    path = known
                try:
                    value = read_field(run, value, name)
                except CallError as error:
                    raise field_error(node, error) from None
                path = None if path is None else (*path, name)
            if path is None:
                outer.update(of_base)
            else:
                run.trace.found(path, value)
            return None if value is NULL and not keep_null else value

        return read

    def _call(self, head: Name, function: Function, arguments: list[Argument]) -> Evaluate:
        if head.name in CHANGES_A_MAP:
            return _changing(super()._call(head, function, arguments))
        if head.name not in ("index", "get", "hasKey", "dig"):
            return super()._call(head, function, arguments)

        def call(run: Value, *values: Value) -> Value:
            start, keys = (values[-1], values[:-2]) if head.name == "dig" else (values[0], values[1:])
            run.trace.follow(start, list(keys))
            return function.call(*values)

        return super()._call(head, Function(call, function.parameters, function.rest, takes_run=True), arguments)

    def _statement(self, node: Statement) -> Execute:
        execute = super()._statement(node)
        if not isinstance(node, Text | Action):
            return execute

        def record(frame: Frame) -> None:
            tracer, write = frame[RUN].trace, frame[WRITE]
            if write is not tracer.write:
                execute(frame)
                return
            written: list[str] = []
            tracer.current, frame[WRITE] = {}, written.append
            execute(frame)
            frame[WRITE] = write
            for text in written:
                write(text)
                tracer.recording.add(Piece(text, node, tuple(tracer.current)))

        return record

    def _subject(self, node: Control, dot: int) -> Evaluate:
        evaluate = super()._subject(node, dot)

        def subject(frame: Frame) -> Value:
            tracer = frame[RUN].trace
            outer, tracer.current = tracer.current, {}
            value = evaluate(frame)
            tracer.decided_by, tracer.current = tracer.current, outer
            outer.update(tracer.decided_by)
            if node.keyword == "range":
                tracer.place_entries(value)
            return value

        return subject

    def _arm(self, node: Control, is_body: bool) -> Execute:
        execute = super()._arm(node, is_body)

        def take(frame: Frame) -> str | None:
            spend(1)
            tracer = frame[RUN].trace
            tracer.recording.arms.add((node.offset, is_body))
            if not is_body and frame[WRITE] is tracer.write:
                tracer.recording.skip(node, tracer.decided_by)
            return execute(frame) if execute else None

        return take


def _changing(evaluate: Evaluate) -> Evaluate:
    def change(frame: Frame) -> Value:
        value, tracer = evaluate(frame), frame[RUN].trace
        spend(len(tracer.current) // 8)
        tracer.recording.stored.update(tracer.current)
        return value

    return change
