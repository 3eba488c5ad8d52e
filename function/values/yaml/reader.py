"""Builds JSON values from YAML or JSON text, within bounds, and on request notes where each part was written."""

import base64
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from function.values import Json
from function.values.hints import quote
from function.values.limits import MIB, NESTING
from function.values.work import spend
from function.values.yaml import events as yamlevents
from function.values.yaml.scalars import Scalar, read_plain, write_plain

# Aliases may add this much to a file. A value weighs its text plus _VALUE_BYTES.
ALIAS_BYTES = 8 * MIB
_VALUE_BYTES = 16
_EVENT_WORK = 10

_STRAY_BYTE = re.compile("[\ud800-\udfff]")
_TAG = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}
_USUAL_CAUSES = {
    "\t": "Indent with spaces, not tabs.",
    "\xa0": "Replace the no-break space (U+00A0) on this line or the one above with a plain one.",
    "```": "Remove the Markdown fence.",
}

# By the id of a list or map, the parser's mark of each of its items or keys.
Marks = dict[int, dict[str | int, Any]]


class YamlError(Exception):
    """The text cannot be read. The message may quote it. Lines and columns count from 1."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


@dataclass(slots=True)
class _Open:
    """A list or map whose end has not been read yet."""

    value: Any
    start: Any
    size_before: int
    height: int = 1
    key: str | None = None
    merging: bool = False
    written: dict[str | int, Any] = field(default_factory=dict)
    repeated: Any = None
    """The mark of `key`, if that was written before."""


class Builder:
    """Reads one file. Given `marks`, it fills them in, and aliases share their anchor's value and so its marks."""

    _last_key_wins = False

    def __init__(self, marks: Marks | None = None) -> None:
        self._marks = marks
        self._stack = [_Open([], None, 0)]
        self._anchors: dict[str, tuple[Json, int, int]] = {}
        self._size = 0
        self._aliased = 0

    def build(self, text: str) -> list[Json]:
        """Returns the file's documents."""
        # libyaml compares each %TAG directive with all those before it.
        spend(4 * _EVENT_WORK + len(text) // 16 + text.count("%TAG") * len(text) // 1024)
        try:
            for event in self._events(text):
                spend(_EVENT_WORK + len(getattr(event, "tag", None) or "") // 64)
                self._take(event)
        except yaml.MarkedYAMLError as error:
            raise self._error(error.problem_mark, _syntax_message(error, text)) from None
        except yaml.reader.ReaderError as error:
            message = f"the character U+{error.character:04X} is not allowed in YAML. Remove or escape it."
            raise YamlError(message, *position_after(text.encode()[: error.position])) from None
        except UnicodeDecodeError:
            raise YamlError("a tag is not valid UTF-8", 1, 1) from None
        documents: list[Json] = self._stack[0].value
        return documents

    def _events(self, text: str) -> Iterator[Any]:
        return yamlevents.parse(text)

    def _take(self, event: Any) -> None:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            size = _VALUE_BYTES + len(event.value)
            self._size += size
            value = self._scalar(event)
            if event.anchor:
                self._anchors[event.anchor] = (value, size, 0)
            self._add(value, event, 0)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            self._check_depth(1, event)
            self._stack.append(_Open({} if kind is yaml.MappingStartEvent else [], event, self._size))
            self._size += _VALUE_BYTES
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            done = self._stack.pop()
            if done.start.anchor:
                self._anchors[done.start.anchor] = (done.value, self._size - done.size_before, done.height)
            self._add(done.value, done.start, done.height)
        elif kind is yaml.AliasEvent:
            self._alias(event)
        elif kind is yaml.DocumentStartEvent:
            self._anchors.clear()

    def _scalar(self, event: Any) -> Scalar:
        text: str = event.value
        if event.tag is None:
            value = text if event.style else read_plain(text)
        else:
            value = self._tagged(event.tag.removeprefix(_TAG), text, event.start_mark)
        if type(value) is float and not math.isfinite(value):
            raise self._error(event.start_mark, f"Kubernetes has no number {text}. Quote it if it is a string.")
        return value

    def _tagged(self, tag: str, text: str, mark: Any) -> Scalar:
        if tag == "binary":
            try:
                return base64.b64decode("".join(text.split()), validate=True).decode(errors="replace")
            except ValueError:
                raise self._error(mark, "this !!binary value is not valid base64") from None
        if tag not in _TAGGED_TYPES:
            return text
        value = read_plain(text)
        if type(value) not in _TAGGED_TYPES[tag]:
            raise self._error(mark, f"{quote(text)} is not a valid !!{tag}")
        return value

    def _alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            message = f"*{event.anchor} needs an anchor &{event.anchor} that ends before it, in the same document"
            raise self._error(event.start_mark, message)
        value, size, height = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        if self._aliased > ALIAS_BYTES:
            raise self._error(event.start_mark, f"aliases expand this file by more than {ALIAS_BYTES // MIB} MiB")
        self._check_depth(height, event)
        spend(size // _VALUE_BYTES)
        self._add(_copy(value) if self._marks is None else value, event, height)

    def _add(self, value: Json, event: Any, height: int) -> None:
        parent = self._stack[-1]
        if height >= parent.height:
            parent.height = height + 1
        if type(parent.value) is list:
            self._note(parent.value, len(parent.value), event.start_mark)
            parent.value.append(value)
        elif parent.key is None:
            self._start_entry(parent, value, event)
        else:
            if parent.merging:
                self._merge(parent.value, value, event)
            else:
                if parent.repeated:
                    self._check_repeat(parent, parent.key, value)
                parent.value[parent.key] = value
            parent.key = None

    def _start_entry(self, parent: _Open, key: Json, event: Any) -> None:
        mark = event.start_mark
        if type(key) is not str:
            if key is None or isinstance(key, list | dict):
                raise self._error(mark, "a key must be a string. Quote it, or the {{ template }} that it is part of.")
            key = write_plain(key)
        parent.key = key
        parent.merging = key == "<<" and type(event) is yaml.ScalarEvent and not event.style
        if parent.merging:
            return
        if key in parent.written and not self._last_key_wins:
            parent.repeated = mark
        else:
            parent.written[key] = mark
        self._note(parent.value, key, mark)

    def _check_repeat(self, parent: _Open, key: str, value: Json) -> None:
        """kubectl takes the last value. That is surely what was meant only if both are the same."""
        # Unlike ==, JSON tells true from 1.
        before, now = (json.dumps(each, sort_keys=True) for each in (parent.value[key], value))
        spend(len(now) // _VALUE_BYTES)
        if before != now:
            message = f"the key {quote(key)} is already set on line {parent.written[key].line + 1}."
            raise self._error(parent.repeated, f"{message} Remove one of the two.")
        parent.repeated = None

    def _merge(self, target: dict[str, Json], merged: Json, event: Any) -> None:
        # Unlike the YAML specification, Kubernetes lets a merge overwrite the keys written above it.
        for source in reversed(merged) if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise self._error(event.start_mark, "<< takes a map or a list of maps")
            spend(len(source) // 8)
            target.update(source)
            if self._marks is not None:
                self._marks.setdefault(id(target), {}).update(self._marks.get(id(source), {}))

    def _note(self, container: Json, key: str | int, mark: Any) -> None:
        if self._marks is not None:
            self._marks.setdefault(id(container), {})[key] = mark

    def _check_depth(self, height: int, event: Any) -> None:
        if len(self._stack) - 1 + height > NESTING:
            raise self._error(event.start_mark, f"this is nested too deeply: the limit is {NESTING} levels")

    def _error(self, mark: Any, message: str) -> YamlError:
        return YamlError(message, mark.line + 1, mark.column + 1)


class GoBuilder(Builder):
    """Reads as go-yaml does, where a file that people write would be refused or read differently."""

    _last_key_wins = True

    def first(self, text: str) -> Json:
        """The first document. Whatever follows it is not read."""
        if stray := _STRAY_BYTE.search(text):
            raise YamlError(
                "invalid YAML: the text is not valid UTF-8", *position_after(text[: stray.start()].encode())
            )
        documents = self.build(text)
        return documents[0] if documents else None

    def _events(self, text: str) -> Iterator[Any]:
        event: Any
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            if isinstance(event, yaml.DocumentEndEvent):
                self._read_past(text, getattr(event.start_mark, "index", 0))
                return
            if getattr(event, "style", None) == '"' and "/" in event.value:
                written = text[event.start_mark.index : event.end_mark.index]
                if "\\/" in written.replace("\\\\", ""):
                    raise self._error(event.start_mark, 'invalid YAML: "\\/" is no escape. Write "/".')
            yield event

    def _read_past(self, text: str, end: int) -> None:
        """Called with the offset at which the first document ends."""


def position_after(before: bytes) -> tuple[int, int]:
    """The line and column."""
    lines = before.decode(errors="replace").split("\n")
    return len(lines), len(lines[-1]) + 1


def _syntax_message(error: Any, text: str) -> str:
    message = f"invalid YAML: {error.problem}"
    if error.context and error.context_mark.line != error.problem_mark.line:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    lines = [each.lstrip() for each in text.split("\n")[: error.problem_mark.line + 1]]
    if text.lstrip().startswith(("//", "/*", "{", "[")):
        for number, each in enumerate(lines, 1):
            if each.startswith(("//", "/*")):
                return f"{message}. JSON has no comments: remove the one on line {number}."
    # The parser often notices a slip only on the line after it.
    line = "".join(text.split("\n")[max(error.problem_mark.line - 1, 0) : error.problem_mark.line + 1])
    return message + next((f". {advice}" for sign, advice in _USUAL_CAUSES.items() if sign in line), "")


def _copy(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value
